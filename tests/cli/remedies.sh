#!/bin/bash
# summary tells the kinds of trouble apart, and gives each its remedy and the most that it could save
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
need objdump
cat >kinds.c <<'END'
struct body { double mass; char history[248]; };
struct spread { long a; char cold[120]; long b; };
struct holey { char tag; long value; char flag; long more; char last; };
struct entry { struct entry *next; long *key; };
struct cache { struct entry **buckets; };
struct reply { void *owner; int length; char bytes[1012]; };
double sweep(struct body *all, long n) { double sum = 0; for (long i = 0; i < n; i++) sum += all[i].mass; return sum; }
long both(struct spread *s) { return s->a + s->b; }
long value(struct holey *h) { return h->value; }
long look_up(struct cache *c, long i) { return *c->buckets[i]->key; }
void reset(struct reply *r) { char *at = (char *)&r->length; long n = 127; __asm__ volatile("rep stosq" : "+D"(at), "+c"(n) : "a"(0L) : "memory"); }
long divide(long a, long b) { return a * b; }
int main(void) { return 0; }
END
gcc -O2 -g -fno-unroll-loops -fcf-protection=none -o kinds kinds.c

# at FUNCTION PATTERN [N]: the Nth instruction that matches.
at() {
	objdump -d --no-show-raw-insn --disassemble="$1" kinds | awk -v pattern="$2" -v n="${3:-1}" '
		/>:$/ { print "0x" $1 } /:\t/ && $0 ~ pattern && !--n { sub(":", "", $1); print "0x" $1 }' |
		{ read -r start && read -r place && echo "$1+$((place - start))"; }
}

# over STRIDE COUNT SAMPLE: 200 samples on that many objects.
over() {
	for ((i = 0; i < 200; i++)); do
		echo "$3:pebs-l1,addr=$((0x100008 + i % $2 * $1))"
	done
}

summarize() {
	synthesize --memory --name cycles:pp --caches "$PWD/kinds" "$@"
	run summary
	tr -s '\n ' ' ' <out >joined
}

summarize "$(at sweep addsd)*100"
has 'body.mass.*The loop uses 8 of each element.s 256 bytes.*array of their own' joined
summarize 'both+0*60' 'divide+0*40'
has 'lie in 2.0 lines of an object. Reorder them into 1.0. That saves at most 30%. . perf data-type layout --patch spread' joined
run layout --suggest spread
has 'at kinds.c:8: The members'
over 40000 200 value+0 >far
summarize @far
has 'shrink each from 40 bytes to 24' joined
over 40 4 value+0 >near
summarize @near
has 'fits in the first cache, so no layout will help' joined
summarize "$(at look_up mov 2)*30" "$(at look_up mov 3)*30" "$(at look_up mov 4)*20" 'divide+0*20'
has 'before: struct cache.buckets\[\] -> struct entry.key -> struct entry.key\[\]\..*prefetch.*key or its hash in the node.*at most 80%' joined
[ "$(grep -c 'Its cause and cure are above' out)" = 2 ] || fail "one chain is not told once: $(cat out)"
summarize 'divide+0*90' 'value+0*10'
has 'Most of the time is not spent on data'

summarize "$(at reset stos)*100" # that is no write to `length` alone
run layout --suggest reply
has 'cache lines that a loop or function touches +16$'

need g++
cat >empty.cc <<'END'
struct Heap {};
struct Arena { [[no_unique_address]] Heap source; long used; char spare[300]; long blocks; };
extern "C" long both(Arena *a) { return a->used + a->blocks; }
int main() { return 0; }
END
g++ -std=c++20 -O2 -g -fcf-protection=none -o kinds empty.cc
summarize 'both+0*60'
run layout --suggest Arena
has '\[\[no_unique_address\]\] .*Heap source;'
has 'cache lines that a loop or function touches +2 +1$'
has 'without seeing the source'
