#!/bin/bash
# with a timer's registers, sharing tells contention from private and handed-over data, and gives its cure
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
cat >lines.c <<'END'
struct pair { long a, b, rest[14]; };
struct cell { long n; };
struct wide { long first, rest[6], last; };
long left, right;
#define SAMPLED(name, type, code, place) \
	void name(type *p) { __asm__ volatile(code "\n" #name "_done:" : "+m"(place) :: "rax"); }
SAMPLED(write_a, struct pair, "incq %0", p->a)
SAMPLED(read_a, struct pair, "mov %0,%%rax", p->a)
SAMPLED(read_b, struct pair, "mov %0,%%rax", p->b)
SAMPLED(write_n, struct cell, "incq %0", p->n)
SAMPLED(write_first, struct wide, "incq %0", p->first)
SAMPLED(write_last, struct wide, "incq %0", p->last)
SAMPLED(write_left, void, "incq %0", left)
SAMPLED(read_right, void, "mov %0,%%rax", right)
void add_n(struct cell *p) { __asm__ volatile("mov %0,%%rax\nadd_n_done: imul %%rax,%%rax; mov %%rax,%0" : "+m"(p->n) :: "rax"); }
int main(void) { return 0; }
END
gcc -O2 -g -fcf-protection=none -o lines lines.c

# by THREAD FUNCTION OBJECT [CPU]
by() {
	echo "$2_done+0,tid=$1,cpu=${4:-$1},r5=$3"
}

# turns SAMPLE...: again and again, at a timer's pace.
turns() {
	synthesize --event timer --step 125000 --repeat 100 "$PWD/lines" "$@"
	run sharing --json
	cures=$(python3 -c 'import json; print(*(f["kind"] + " " + f["cure"] for f in json.load(open("out"))["findings"]))')
	run sharing
}

finds() {
	[ "$cures" = "$1" ] || fail "it finds '$cures', not '$1':"$'\n'"$(cat out)"
}

turns "$(by 1 write_a 0x10000)" "$(by 2 read_b 0x10000)"
finds 'false part'
has '^False sharing: 100.00%'
has 'struct pair.*\ba\b'
has 'lines.c:9'
run summary
has 'False sharing'
turns "$(by 1 write_n 0x10000)" "$(by 2 write_n 0x10008)" "$(by 3 write_n 0x10040)" "$(by 4 write_n 0x10048)"
finds 'false pad' # one cause, in two lines
run layout --suggest cell
has 'aligned\(64\)'
turns "$(by 1 add_n 0x10000)" "$(by 2 add_n 0x10008)" # the sample is on the load
finds 'false pad'
turns "$(by 1 write_last 0x10010)" "$(by 2 write_first 0x10050)"
finds 'false align'
turns "$(by 1 write_left 0)" "$(by 2 read_right 0)"
finds 'false separate'
has 'left'
turns "$(by 1 write_a 0x10000)" "$(by 2 write_a 0x10000)"
finds 'true split'
has '^True sharing'

turns "$(by 1 write_a 0x10000)" "$(by 2 read_b 0x10080)" # each has its own
finds ''
turns "$(by 1 read_a 0x10000)" "$(by 2 read_b 0x10000)"
finds ''
turns "$(by 1 write_a 0x10000 0)" "$(by 2 read_b 0x10000 0)" # on one CPU
finds ''
for ((i = 0; i < 100; i++)); do
	by $((1 + i / 50)) write_a 0x10000
done >handed-over
synthesize --event timer --step 125000 "$PWD/lines" @handed-over
run sharing
has '^No false sharing and no true sharing'

for ((i = 0; i < 400; i++)); do
	by 1 write_a $((0x10010 + i % 200 * 384))
done >objects
synthesize --event timer --step 125000 "$PWD/lines" @objects
run layout pair
tr -s '\n *#/' ' ' <out >joined
has 'Seen: 200 objects in 200 cache lines.* multiple of 384 bytes apart. They start at byte 16 of a cache line' joined

# More samples than are kept. The finding stays.
synthesize --event timer --step 125000 --repeat 100 "$PWD/lines" "$(by 1 write_a 0x10000)" "$(by 2 read_b 0x10000)" \
	'write_n_done+0*5500,tid=3,cpu=3,r5=0x90000'
run sharing --percent-limit 0
has '^False sharing'
cat out err >both
has 'judged from slices of its time' both
