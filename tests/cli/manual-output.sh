#!/bin/bash
# each output that the docs show is what the command prints, but for its numbers
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
need objdump python3

# at PROGRAM FUNCTION PATTERN: the first instruction that matches.
at() {
	objdump -d --no-show-raw-insn --disassemble="$2" "$1" | awk -v pattern="$3" '
		/>:$/ { print "0x" $1 } /:\t/ && $0 ~ pattern { sub(":", "", $1); print "0x" $1; exit }' |
		{ read -r start && read -r place && echo "$2+$((place - start))"; }
}

# scatter SAMPLE COUNT OBJECTS SIZE OFFSET: timer samples on random objects of an array.
scatter() {
	python3 -c "import random
for i in range($2): print('$1:beside,addr=%d' % (0x10000000 + random.Random('$1%d' % i).randrange($3) * $4 + $5))"
}

timed() {
	synthesize --memory --beside cpu-clock --step 400000 --caches "$@"
}

cp "$workloads"/{orders.c,particles.c,particle.h,fields.c,queue-stats.[ch]} .
for program in orders particles fields queue-stats; do
	gcc -O2 -g -fcf-protection=none -pthread -o $program $program.c
done

scatter "$(at orders count_orders 'mov +.%rdi')" 1000 '2**20' 64 0 >samples
timed "$PWD/orders" @samples
run summary --skid=off
sed -i 's/ --skid off//' out
is_shown perf-data-type-summary.txt 'Cache miss'
run layout --skid=off
is_shown paths.txt 'Seen:'
run explain "$(at orders settle lock)"
is_shown perf-data-type-explain.txt '^\tsettle'

synthesize "$PWD/fields" 'set_total+0*3' 'set_owner+0*2'
run annotate
sed -i "s,$PWD,/tmp," out
is_shown perf-data-type-annotate.txt 'Annotate type'

cat >examples.c <<'END'
struct config { long limit; char kind; long hits; };
struct conn { char *inbox; int fd; };
long limit(struct config *c) { return c->limit; }
void hit(struct config *c) { c->hits++; }
int fd(struct conn *c) { return c->fd; }
int first(struct conn *c) { return *c->inbox; }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o examples examples.c
synthesize "$PWD/examples" 'limit+0*30' 'hit+0*10'
run layout
is_shown perf-data-type-layout.txt '^\tstruct config'
synthesize "$PWD/examples" "$(at examples first movsbl)*5" fd+0
run report -s path
is_shown paths.txt '%  struct'

synthesize --memory --beside cpu-clock --comm stats --step 125001 --repeat 500 "$PWD/queue-stats" \
	"$(at queue-stats produce lock):beside,tid=4000,cpu=0,addr=0x10000" "$(at queue-stats consume lock):beside,tid=4001,cpu=1,addr=0x10008"
run sharing --skid=off
sed -i 's/::4001/:stats/' out
is_shown perf-data-type-sharing.txt 'False sharing:'

# The tutorial's second program. x gets most samples, then energy and mass.
while read -r instruction offset count; do
	scatter "$(at particles step "$instruction")" "$count" '2**15' 512 "$offset"
done >samples <<'END'
movsd.+[(]%rdi 0 400
addsd.+0x180 384 300
cvtss2sd 256 250
addsd.+0x40 64 200
movsd.+0x80 128 200
addsd.+0xc0 192 200
add.+0x140 320 200
END
timed "$PWD/particles" @samples "$(at particles step mulsd)*30:beside"
run summary --skid=off
sed -i 's/ --skid off//' out
is_shown tutorial.txt '^\t9[0-9]% of the time'
run layout particle --skid=off
is_shown tutorial.txt '^\tstruct particle'

# try.sh checks the rest of what `try` prints. These lines need a real program to gain from.
last='the names of trials'
strings "$BUILD/perf-data-type" | sed -E 's/%(d|u|zu)/0/g' | mask_numbers >out
for words in 'Prefetch in all N loops' ', N ahead' 'Huge pages in all N files' 'Prefetch in the loop at ' 'Huge pages at '; do
	has "$words"
	mask_numbers <"$lib/../../../Documentation/tutorial.txt" >page
	has "$words" page
done
