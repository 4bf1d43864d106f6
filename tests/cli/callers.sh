#!/bin/bash
# the data of memcpy, locks and void * helpers is named by their callers, and never by a wrong one
# It runs alone, so that perf loses no sample.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

# named COUNT PATH
named() {
	has "^ +[0-9.]+% +$1 +$2 *\$"
}

record_faults true # skips where this machine cannot record
mkdir -p "nothing$PWD"
for flags in '' '-fno-plt' '-O0'; do
	# shellcheck disable=SC2086
	compile callers callers -pthread $flags
	"$DT" record -q -N -m 512 -e page-faults:u -c 1 -o perf.data -- ./callers 2>err || fail "$(cat err)"
	run report -n -s path
	named 110 'struct conn.inbox\[\]'
	named 120 'struct conn.outbox\[\]'
	named 130 'struct conn.name\[\]'
	named 140 'struct conn.tail\[\]'
	named 150 'struct conn.wrapped\[\]'
	has '% +(160|320) +struct account.guard'
done
run report -n -s caller --path 'struct conn.wrapped[]'
named 150 wrap
run report -n -s srcline --path 'struct conn.tail[]'
named 140 "callers.c:$(grep -n 'bytes).at. = 1' "$workloads/callers.c" | cut -d: -f1)"

# The C library as it is without its debug package.
libc=$(ldd callers | awk '/libc\.so/ { print $3 }' | xargs readlink -f)
cp callers "nothing$PWD"
cp --parents "$libc" nothing
run report -n -s path --symfs nothing
named 110 'struct conn.inbox\[\]'
named 120 'struct conn.outbox\[\]'

compile callers callers -pthread -fno-omit-frame-pointer
record_faults -g ./callers # memset has no frame, so the chain lacks its caller
run report -n -s path -g none --no-children
named 150 'struct conn.wrapped\[\]'
lacks '% +[0-9]{3,} +struct conn.(inbox|outbox).* or '

record_faults ./callers
run report -n -s path
lacks 'struct conn.(inbox|outbox|name|wrapped)'
has '\(unknown: caller not known\)'
has "perf data-type record" err

cat >calls.c <<'END'
struct pair { char *left, *right; };
#define APART __attribute__((noipa))
APART void poke(void *bytes) { *(char *)bytes = 1; }
APART void other(void *bytes) { ((char *)bytes)[1] = 1; }
APART int use_left(struct pair *p) { poke(p->left); return 1; }
APART int use_right(struct pair *p) { poke(p->right); return 1; }
APART int use_other(struct pair *p) { other(p->right); return 1; }
APART int use_both(struct pair *p) { poke(p->left); poke(p->right); return 1; }
struct tally { char hits, misses; } tally;
APART int count_both(struct tally *t) { poke(&t->hits); poke(&t->misses); return 1; }
struct pair spare;
APART void on_done(void *bytes) { poke(spare.right); }
APART void handle(void *bytes) { ((char *)bytes)[2] = 1; }
APART void pass_on(void *bytes) { handle(bytes); }
APART int call_back(struct pair *p, void (*hook)(void *)) { hook(p->left); return 1; }
APART long *own_or_spare(long *own) { return *own ? own : (long *)spare.left; }
APART long read_either(struct pair *p) { return own_or_spare((long *)p->right)[5]; }
int main(void) { return 0; }
END

# call_in FUNCTION [1]: the offset of its call, or with 1 that of the next instruction.
call_in() {
	"$objdump" -d --no-show-raw-insn --disassemble="$1" calls | awk -v skip="${2:-0}" '
		/>:$/ { print "0x" $1 } /\t(call|bl)/ { at = NR + skip } NR == at { sub(":", "", $1); print "0x" $1 }' |
		{ read -r start && read -r at && echo "$1+$((at - start))"; }
}

paths() {
	synthesize "$PWD/calls" "$@"
	run report -n -s path -g none --no-children
}

need objdump
[ "$(uname -m)" = x86_64 ] || skip "the rest is written for x86-64"
objdump=objdump
gcc -O2 -g -fcf-protection=none -o calls calls.c
for key in stack calls; do
	after=$([ $key = calls ] || echo 1)
	paths "poke+0*3,$key=$(call_in use_left "$after")" "poke+0*2,$key=$(call_in use_right "$after")"
	named 3 'struct pair.left\[\]'
	named 2 'struct pair.right\[\]'
	# Stale words: a call of another function, the middle of an instruction, and no code at all.
	paths "poke+0,$key=$(call_in use_other "$after")" "poke+0,$key=use_left+2" "poke+0,$key="{0,1,-1,0x7ffc00000000,}
	lacks 'struct pair'
	named 7 'poke\(\):bytes\[\]'
done

# A call through a pointer may have gone to a function that jumped on with another argument.
paths "poke+0*3,stack=$(call_in call_back 1)" "handle+0*2,stack=$(call_in call_back 1)"
named 3 'poke\(\):bytes\[\]'
named 2 'struct pair.left\[\]'

# A function returns its argument, or something else.
paths "$(call_in read_either 1)*3"
named 3 'struct pair.left\[\] or struct pair.right\[\]'

# perf's `--call-graph fp,defer` has the frames in a later record.
paths --defer "poke+0*3,chain=$(call_in use_left 1)" "poke+0*2,chain=$(call_in use_right 1)"
named 3 'struct pair.left\[\]'
named 2 'struct pair.right\[\]'
run report -s sym
lacks '\[H\]'

# A word that points to no code is data, and no frame.
for key in stack chain; do
	paths "poke+0,chain=,$key=0x3736353433323130"
	run report -g -s sym
	lacks 373635343332
done

# A precise sample's stack may be of the next call. A timer's is of its own.
paths "poke+0*3,stack=$(call_in use_both 1)"
named 3 'poke\(\):bytes\[\]'
paths --event timer "poke+3*3,stack=$(call_in use_both 1)"
named 3 'struct pair.left\[\]'
tally=$((0x555555400000 + 0x$(nm calls | awk '/ tally$/ { print $1 }')))
paths --memory "poke+0*3:pebs-l1,addr=$tally,stack=$(call_in count_both 1)" "poke+0*2:pebs-l1,addr=$((tally + 1)),stack=$(call_in count_both 1)"
named 3 'struct tally.hits'
named 2 'poke\(\):bytes\[\]'
paths "poke+0,stack=$(call_in use_other 1)"
run report -s caller
lacks use_other

need aarch64-linux-gnu-gcc aarch64-linux-gnu-objdump
objdump=aarch64-linux-gnu-objdump
aarch64-linux-gnu-gcc -O2 -g -o calls calls.c
store=poke+4 # after it has made the 1
paths "$store*3,r30=$(call_in use_left 1),stack=0/0" "$store*2,r30=$(call_in use_other 1),stack=0/0"
named 3 'struct pair.left\[\]'
lacks 'pair.right'
paths "$store*3,r30=$(call_in use_left 1),chain=main+4,stack=" # a leaf's caller is only in the link register
named 3 'struct pair.left\[\]'
aarch64-linux-gnu-gcc -O2 -g -no-pie -o calls calls.c
after=$(call_in use_left 1)
paths "$store*3,r30=use_left+$((0x2a << 39 | ${after#*+})),stack=0/0"
named 3 'struct pair.left\[\]' # under a signature, from a kernel with addresses of 39 bits
