#!/bin/bash
# each cause is told from its evidence and from no other, and gets the cure that fits its code
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
need objdump
cat >kinds.c <<'END'
struct body { double mass; char history[248]; };
struct spread { long a; char cold[120]; long b; char colder[120]; long c; };
struct holey { char tag; long value; char flag; long more; char last; };
struct entry { struct entry *next; long *key; };
struct cache { struct entry **buckets; };
struct reply { void *owner; int length; char bytes[1012]; };
struct image { long width, height; short *pixels; };
struct matrix { int *columns; double *values; };
struct cursor { int line, column, offset, depth; };
struct shared { long ref_count, visits; };
double sweep(struct body *all, long n) { double sum = 0; for (long i = 0; i < n; i++) sum += all[i].mass; return sum; }
double divide(struct body *all, long n) { double v = 1; for (long i = 0; i < n; i++) v /= all[i].mass; return v; }
long three(struct spread *s) { return s->a + s->b + s->c; }
long values(struct holey *h, long n) { long sum = 0; for (long i = 0; i < n; i++) sum += h[i].value ^ h[i].more; return sum; }
long look_up(struct cache *c, long i) { return *c->buckets[i]->key; }
long length(struct entry *e)
{
	long n = 0;
	for (; e; e = e->next)
		n++;
	return n;
}
double gather(struct matrix *m, long n)
{
	double sum = 0;
	for (long i = 0; i < n; i++) {
		int column = m->columns[i] >> 1;
		sum += m->values[column];
	}
	return sum;
}
long columns(struct image *p) { long sum = 0; for (long x = 0; x < p->width; x++) for (long y = 0; y < p->height; y++) sum += p->pixels[y * p->width + x]; return sum; }
short pixel(struct image *p, long i) { return p->pixels[i]; }
void advance(struct cursor *c) { c->line++; }
void save(struct cursor *to, struct cursor *from) { *to = *from; }
void hold(struct shared *s) { __atomic_fetch_add(&s->ref_count, 1, 0); }
void visit(struct shared *s) { __atomic_fetch_add(&s->visits, 1, 0); }
void reset(struct reply *r) { char *at = (char *)&r->length; long n = 127; __asm__ volatile("rep stosq" : "+D"(at), "+c"(n) : "a"(0L) : "memory"); }
void transpose(float *to, const float *from, long n) { for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) to[j * n + i] = *from++; }
long again(const int *pair, long n) { return pair[0] > n ? pair[1] : 7; }
long held(struct shared *s, long *other) { __atomic_fetch_add(&s->visits, 1, 5); return *other; }
double product(double (*a)[900], double (*b)[900]) { double sum = 0; for (int j = 0; j < 900; j++) for (int k = 0; k < 900; k++) sum += a[j][k] * b[k][j]; return sum; }
long wide(long (*p)[64], long k) { return ((((((*p)[0] * k + (*p)[8]) * k + (*p)[16]) * k + (*p)[24]) * k + (*p)[32]) * k + (*p)[40]) * k; }
long multiply(long a, long b) { return a * b; }
int main(void) { return 0; }
END
gcc -O2 -g -fno-tree-vectorize -fcf-protection=none -o kinds kinds.c

# at FUNCTION PATTERN [N]: the Nth instruction that matches.
at() {
	objdump -d --no-show-raw-insn --disassemble="$1" kinds | awk -v pattern="$2" -v n="${3:-1}" '
		/>:$/ { print "0x" $1 } /:\t/ && $0 ~ pattern && !--n { sub(":", "", $1); print "0x" $1 }' |
		{ read -r start && read -r place && echo "$1+$((place - start))"; }
}

# over FILE SAMPLE OFFSET [COUNT]: timer samples whose addresses are an expression of their number i and a random number r.
over() {
	python3 -c "import random
for i in range(${4:-1000}):
    r = random.Random(i).getrandbits(40)
    print('$2:beside,addr=%d' % (0x10000000 + $3))" >"$1"
}

summarize() {
	synthesize --memory --beside cpu-clock --step 400000 --caches "$PWD/kinds" "$@"
	run summary --skid=off
	tr -s '\n ' ' ' <out >joined
}

# causes ROWS: what `report` gives for the timer.
causes() {
	run report -q -s cause --skid=off --event cpu-clock
	[ "$(tr -s '\n ' ' ' <out)" = " $1 " ] || fail "the causes are not '$1': $(cat out)"
}

# A miss needs both a stall and addresses that seldom repeat.
gather=$(at gather addsd)
over far "$gather" 'r % 2**23 * 8'
summarize @far "$(at gather sar)*10:beside"
has '^99% of the time waits for memory' joined
has 'Cache miss: struct matrix.values\[\] in gather at kinds.c:28.* spread over 6[0-9] MiB' joined
has 'The loop at kinds.c:26 can read later addresses as it does at kinds.c:27' joined
lacks 'at most|huge pages may help too.*huge pages may help too' joined
has 'huge pages may help too' joined
has "Next: 'perf data-type try " joined
run explain --skid=off "$gather"
has 'cause: cache miss\. This access stalls'
run summary --skid=off --json
python3 -c 'import json; d = json.load(open("out")); one, = d["diagnoses"]; print(one["cause"], one["remedy"]["kind"], one["site"]["line"], d["waiting"]["samples"])' >listed
has '^cache miss prefetch 28 1000$' listed
mv perf.data missing.data
summarize @far "$(at gather sar)*1500:beside" "$(at gather 'add ')*1500:beside"
causes '100.00% (working)'
over near "$gather" 'r % 2**10 * 8'
summarize @near
has '^0% of the time waits.*little to gain.*struct matrix.values\[\] \(working\).*stay in L1' joined
lacks 'data-type try' joined
run diff -s cause --skid=off missing.data perf.data
has '99.01% +0.00% .* gone +cache miss'
# One cache line is one, in whichever order its bytes come.
over one "$gather" '56 - i % 8 * 8'
summarize @one
causes '100.00% (working)'
summarize "$gather*1000:beside"
causes '100.00% (cause not known)'

# Chains.
over buckets "$(at look_up mov 2)" 'r % 2**22 * 8' 300
over entries "$(at look_up mov 3)" '2**30 + r % 2**22 * 16' 300
over keys "$(at look_up mov 4)" '2**31 + r % 2**22 * 8' 200
summarize @buckets @entries @keys 'multiply+0*200:beside'
has '80.0% Cache miss: struct cache.buckets\[\] -> struct entry.key -> struct entry.key\[\] .*No loop here can look ahead.*beside its pointer' joined
[ "$(grep -c 'Cache miss' out)" = 1 ] || fail "one chain is not one finding: $(cat out)"
over list "$(at length 'mov +[(]%rdi')" 'r % 2**22 * 16'
summarize @list
has 'loop at kinds.c:19 needs the last, so a walk has nothing to look ahead to' joined
over pages "$(at length 'mov +[(]%rdi')" 'r % 6000 * 4160' 3000
summarize @pages
has 'TLB miss: struct entry.next.* about [34][0-9][0-9] KiB.*MADV_HUGEPAGE' joined

# A sweep's samples gather where pages start. That neither shrinks it, nor is a conflict.
over swept "$(at sweep addsd)" '(i * 1000 + r % 50) % 2**16 * 4096'
summarize @swept
has 'Bandwidth: struct body.mass.* through 2[0-9][0-9] MiB at 10.[0-9] GB/s.*uses 8 of each element.s 256 bytes.*array of their own' joined
sed "s/^[^:]*/$(at divide divsd)/" swept >divided
summarize @divided
has 'body.mass \(working\).*A division' joined
over holes "$(at values 'mov +[(]%rdi')" '(i * 10**5 + r % 999) * 8 % 10**7 * 40 + 8'
summarize @holes
has 'shrink each from 40 bytes to 24' joined
over even "$(at pixel movz)" 'i * 50000 + r % 999 * 2'
summarize @even
causes '100.00% (working)'

# Columns, by the code and by the addresses alone.
over down "$(at columns movsw)" 'r % 12000 * 6000 + i * 10 % 3000 * 2'
summarize @down
has 'Cache miss: struct image.pixels.*down a column, in steps of 6000 bytes. Swap the loops' joined
over product "$(at product mulsd)" 'r % 810000 * 8' 200
summarize @product "$(at product addsd)*800:beside"
has '20.0% Cache miss.*in steps of 7200 bytes. Swap the loops' joined
sed "s/^[^:]*/$(at pixel movz)/" down >called
summarize @called
has 'in steps of 6000 bytes. Swap the loops' joined
over headers "$(at pixel movz)" 'r % 12000 * 6000 + r // 12000 % 100 * 2'
summarize @headers
lacks column
over set "$(at pixel movz)" 'r % 48 * 4096 + i % 32 * 2'
summarize @set
has "Set conflict: struct image.pixels.*48 cache lines conflict: they fall in 1 of L1's 64 sets.*4096 bytes apart. Pad" joined
over skewed "$(at pixel movz)" '(r % 48 if i % 3 == 0 else 7) * 4096'
summarize @skewed
causes '100.00% set conflict'
over sets  "$(at pixel movz)" 'r % 48 * 4160'
summarize @sets
causes '100.00% (working)'

# Time shows at a load that is held up by a store, or by an atomic.
over loads "$(at transpose movss)" 'i * 64000' 900
over stores "$(at transpose movss 2)" '2**30 + r % 1000 * 4000 + i * 4' 20
summarize @loads @stores
has '100.0% Cache miss: transpose\(\):to\[\].*Swap the loops' joined
summarize "$(at held lock)*60:beside,addr=0x9008" "$(at held 'mov +[(]')*40:beside,addr=0x8000"
causes '100.00% atomic'
# A load has just fetched this cache line, so the time is that of the branch.
over second "$(at again '0x4[(]')" 'r % 2**22 * 8 + 4'
summarize @second
causes '100.00% (working)'

# All that a loop touches must fit: 300 objects do, but not three cache lines of each.
over spread three+0 'r % 300 * 320 + 128'
summarize @spread
has 'fit L2 but not L1.*lie in 3.0 cache lines of an object. Reorder them into 1.0. . perf data-type layout --patch .*spread' joined
run layout --suggest spread --skid=off
has 'Cache miss on struct spread.[abc] at kinds.c:13: The members'

# The misses on the cache lines of one object overlap, so that none of them stands out alone.
for n in 1 2 3 4 5 6; do
	over "line$n" "$(at wide '[(]%rdi' $n)" "r * $n % 30011 * 512 + 64 * ($n - 1)" 150
done
for pair in '240:79' '400:0'; do
	summarize @line{1..6} "$(at wide imul 3)*${pair%:*}:beside"
	has "^${pair#*:}% of the time" joined
	lacks 'little to gain' joined
done
summarize @line{1..6} "$(at wide imul 3)*900:beside"
causes '100.00% (working)'
has 'little to gain' joined
# A few samples show no finding, whether there is one or not.
summarize 'multiply+0*50:beside'
has '100% is work' joined
lacks 'little to gain' joined

# Stalls on cached data.
over split three+0 4092
summarize @split
has 'Split access: .*8 bytes lie across two pages.*Align it to 8' joined
over saved save+0 0
summarize @saved
causes '100.00% (working)'
summarize @saved 'advance+0*20:beside,addr=0x10000000'
has 'Store forwarding: struct cursor.\*.*load of 16 bytes.*stores, of 4 bytes' joined
summarize 'hold+0*60:beside,addr=0x9000' 'visit+0*40:beside,addr=0x9008'
has 'Atomic: struct shared.ref_count.*by reference.*Atomic: struct shared.visits.*batch' joined

# Where there is a PMU, it decides.
for pair in 'pebs-ram:cache miss' 'pebs-walk:TLB miss' 'pebs-l1:(working)' 'pebs-blocked:store forwarding'; do
	summarize "$gather*1000:beside" "$gather*50:${pair%:*},addr=0x9000"
	causes "100.00% ${pair#*:}"
done
synthesize --beside cache-misses "$PWD/kinds" 'three+0*9' 'three+0*9:beside'
run report -s cause --event cache-misses
has '100.00% +cache miss'

summarize @set @split 'multiply+0*9000:beside'
has 'No finding has a tenth of the time' joined

# Phases, and a screen that is full of findings.
for ((i = 0; i < 1000; i++)); do echo 'multiply+0:beside'; done >work
summarize @work @far
has 'Phases: until 0.4. s in multiply \(0% waits\); until 0.80 s in gather \(9[0-9]% waits\)|until 0.80 s in gather \(100% waits' joined
paste -d '\n' work far >mixed
summarize @mixed
lacks Phases
summarize @far @buckets @list @swept @down @set @split @saved 'advance+0*20:beside' 'multiply+0*900:beside'
(($(grep -cE '^ *[0-9.]+%  [A-Z]' out) >= 6 && $(wc -l <out) <= 38)) || fail "six findings do not fit a screen: $(cat out)"
has 'no memory access\)  \(working\)'

synthesize "$PWD/kinds" "$(at reset stos)*100" # that is no write to `length` alone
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
synthesize "$PWD/kinds" 'both+0*60'
run layout --suggest Arena
has '\[\[no_unique_address\]\] .*Heap source;'
has 'cache lines that a loop or function touches +2 +1$'
has 'without seeing the source'
