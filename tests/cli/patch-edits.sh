#!/bin/bash
# patch prefetches and asks for huge pages where the causes call for it, and each change applies alone
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "it is written for x86-64"
need gcc g++ patch objdump
grep -q libclang "$BUILD/flags" || skip "it was built without libclang"

cat >original.txt <<'END'
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) double gather(const double *values, const int *index, long n)
{
	double sum = 0;
	for (long i = 0; i < n; i++) {
		sum += values[index[i]];
	}
	return sum;
}

__attribute__((noipa)) long walk(const long *next, long n)
{
	long at = 0;
	while (n--)
		at = next[at];
	return at;
}

int main(int argc, char **argv)
{
	long n = 1000000L * argc + !argv;
	double *values = malloc(n * sizeof(*values));
	long *next = calloc(n, sizeof(*next));
	int *index = malloc(100 * sizeof(*index));

	for (int i = 0; i < 100; i++)
		values[index[i] = i * 7] = next[i] = i + 1;
	printf("%g %ld\n", gather(values, index, 100), walk(next, 50));
	free(values), free(next), free(index);
}
END

build() {
	gcc -O2 -g -Wall -Wextra -Werror -fno-tree-vectorize -fcf-protection=none "$@" -o p p.c
}

# misses FUNCTION PATTERN: timer samples on the first instruction that matches, all over 64 MiB.
misses() {
	objdump -d --no-show-raw-insn --disassemble="$1" p | python3 -c "import random, re, sys
places = re.findall(r'^ +([0-9a-f]+):\t(.*)', sys.stdin.read(), re.M)
offset = next(int(at, 16) for at, text in places if re.search(r'$2', text)) - int(places[0][0], 16)
for i in range(1000):
    print('$1+%d:beside,addr=%d' % (offset, 2**28 + random.Random(i).getrandbits(23) * 8))"
}

# prepare SED-SCRIPT FLAG...
prepare() {
	sed "$1" original.txt >p.c
	build "${@:2}"
	{ misses gather addsd && misses walk 'mov +[(]'; } >samples
	synthesize --memory --beside cpu-clock --step 400000 --caches "$PWD/p" @samples
}

# The diff must apply, build, read only what it may, and print the same.
check_diff() {
	mkdir copy && cp p.c copy
	(cd copy && patch -s -p1 <../out && build -fsanitize=address "$@" && ./p >printed) || fail "'$last' breaks it: $(cat out)"
	has '^5050 50$' copy/printed
	rm -r copy
}

# patch_lines PROGRAM ARGUMENT...: for lines that the arguments name, so any sample will do.
patch_lines() {
	synthesize "$PWD/$1" 'main+0'
	run patch "${@:2}"
}

# edits_only NAMES: of the functions that return a long, and are each on one line.
edits_only() {
	[ "$(sed -En 's/^-long ([a-z]+).*/\1/p' out | xargs)" = "$1" ] || fail "'$last' gives $(cat out err)"
}

prepare ''
run patch --skid=off
has '^perf-data-type: 1\. p.c:7: Prefetch .* 50% of the time' err
has '^perf-data-type: p.c:17: No patch' err
has '^perf-data-type: 2\. p.c:2[45]: Ask for huge pages' err
has '^\+		if \(n - i > 64\)$'
has '^\+			__builtin_prefetch\(values \+ index\[i \+ 64\]\);$'
has '^\+	long \*next = huge_calloc\(n, '
lacks '^\+.*\*index = '
check_diff
run patch --skid=off --only 1 --distance 7
has 'index\[i \+ 7\]'
lacks huge
check_diff
run patch --skid=off --only 2
has MADV_HUGEPAGE
lacks prefetch
check_diff
refuse 'no change 3, only 2' patch --skid=off --only 3
refuse 'at most 4096' patch --distance 5000
refuse "'absent.c:3' is not FILE:LINE" patch absent.c:3
run layout --patch --skid=off
lacks .
run patch --skid=off --json
python3 -c 'import json; print([(i["kind"], i.get("number")) for i in json.load(open("out"))["patch"]["items"]])' >listed
has "^\[\('prefetch', 1\), \('prefetch', None\), \('huge_pages', 2\)\]$" listed

# Work gets no edit.
synthesize --beside cpu-clock "$PWD/p" 'main+0*1000:beside'
run patch
lacks .
has 'nothing to patch' err

prepare 's/sum += values.*/& if (sum < 0) break;/'
run patch --skid=off
lacks __builtin_prefetch
has 'p.c:8: No patch: .*may leave the loop' err

# A pointer that is given by its member's name is no atomic operation.
prepare 's/sum += values.*/& (void)(struct { const int *at; }){ .at = index };/'
run patch --skid=off
has __builtin_prefetch
check_diff

# A function that is inline and not static may call no static one.
prepare 's/= calloc(/= get(/;3a inline void *get(size_t n, size_t size) { return calloc(n, size); } extern void *get(size_t, size_t);'
run patch --skid=off
lacks huge_calloc
check_diff

# In the body of a loop, text must mean what it meant where it was written.
cat >ranges.cc <<'END'
#include <stddef.h>
#include <vector>
struct edge { int to, weight; };
using rows = std::vector<std::vector<int>>;
long *values;
int *order;
static void add(long &sum, long i) { sum += values[order[i]]; }
long plain(rows &all, int at) { long sum = 0; for (int k : all[at]) { sum += values[k]; } return sum; }
long stepped(rows &all, int at) { long sum = 0; for (int k : all[at++]) { sum += values[k]; } return sum + at; }
long hidden(rows &all, int at) { long sum = 0; for (int at : all[at]) { sum += values[at]; } return sum; }
long bound(std::vector<edge> *all, int to) { long sum = 0; for (auto [to, weight] : all[to]) { sum += values[to]; } return sum; }
long global(long n) { long sum = 0; for (long i = 0; i < n; i++) { add(sum, i); } return sum; }
long local(long n, int *order) { long sum = *order; for (long i = 0; i < n; i++) { add(sum, i); } return sum; }
int main() {}
END
g++ -std=c++17 -O2 -g -o ranges ranges.cc
patch_lines ranges ranges.cc:{7..13}
edits_only 'plain global'
rm ranges*

# A file need not declare size_t.
cat >ranges.cc <<'END'
long values[1000];
int order[1000];
int main() {
	long sum = 0;
	for (int k : order)
		sum += values[k];
	return sum;
}
END
g++ -O2 -g -o ranges ranges.cc
patch_lines ranges ranges.cc:6
has '^\+.*__builtin_prefetch\(values \+ order\['
sed -i 's/1000/SIZE/' ranges.cc
g++ -std=c++20 -O2 -g -DSIZE=1000 -o ranges ranges.cc
patch_lines ranges ranges.cc:6
has 'does not parse .*; install a newer libclang.*, or give its flags' err
rm ranges*

# What the loop guards against must not happen ahead of it, and an index must fit its array.
cat >guards.c <<'END'
#include <limits.h>
struct map { int id, base; char name[9]; };
struct context { struct map *map; int n, few[32], more[100]; };
long values[100][100];
long a(struct context *c, long *v, int *b, int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (c->map) sum += v[c->map->base + k]; } return sum; }
long b(struct map **p, int n) { long sum = 0; for (int i = 0; i < n; i++) { if (p[i]) sum += p[i]->name[1]; } return sum; }
long c(long *v, int *b, int n) { long sum = 0; for (int i = 0; i < n; i++) { if (b[i] != INT_MAX) sum += v[b[i] * 4]; } return sum; }
long d(int *b, int n) { long sum = 0; for (int i = 0; i < n; i++) { if (b[i] < 100) sum += values[b[i]][3]; } return sum; }
long e(struct context *c, long *v) { long sum = 0; for (int i = 0; i < c->n; i++) { sum += v[c->few[i]]; } return sum; }
long f(struct context *c, long *v) { long sum = 0; for (int i = 0; i < c->n; i++) { sum += v[c->more[i]]; } return sum; }
int main(void)
{
	static struct context context;
	static struct map *none[500];
	int far[500];

	for (int i = 0; i < 500; i++)
		far[i] = INT_MAX;
	return a(&context, 0, far, 500) + b(none, 500) + c(0, far, 500) + d(far, 500) + e(&context, 0) + f(&context, 0);
}
END
gcc -O2 -g -o guards guards.c
patch_lines guards --distance 192 guards.c:{5..10}
edits_only 'b c f'
has 'prefetch\(v \+ c->more\[i \+ 25\]\)'
has 'prefetch\(\(void \*\)\(\(unsigned long\)v \+ \(unsigned long\)b\[i \+ 192\] \* 4 \* sizeof'
has 'guards.c:9 is too short' err
patch -s -p1 <out
gcc -O2 -Wall -Werror -o guards guards.c
gcc -fsanitize=undefined -fno-sanitize-recover -o guards guards.c
./guards || fail "'$last' breaks it: $(cat out)"
rm guards*

# Nothing is read through a value that the loop has yet to put right, or that only a guard makes valid.
cat >hazards.cc <<'END'
#include <climits>
#include <vector>
struct item { long *data; };
union slot { long offset; item *at; struct { int low, high; } half; };
struct edge { int from, to; };
struct head { int kind; };
struct tagged { int kind; long *v; };
struct wrapped { head h; long *v; };
struct derived : head { long *v; };
struct counts { long all[9]; };
long *v; int *b, *m; slot *t; edge *e; std::vector<long> h;
long bytes(long *v, int *b, int *m, int n) { long sum = 0; for (int i = 0; i < n; i++) { ((unsigned char *)b)[4 * i + 3] = 0; sum += v[m[b[i]]]; } return sum; }
long moved(slot *t, int n) { long sum = 0; for (int i = 0; i < n; i++) { t[i].offset += n; sum += *t[i].at->data; } return sum; }
long halved(long *v, slot *t, int *m, int n) { long sum = 0; for (int i = 0; i < n; i++) { t[i].half.high = 0; sum += v[m[t[i].offset]]; } return sum; }
long bound(long *v, edge *e, int *m, int n) { long sum = 0; for (int i = 0; i < n; i++) { auto &[from, to] = e[i]; from = to; sum += v[m[e[i].from]]; } return sum; }
long tag(tagged *d, int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (d->kind) sum += d->v[k]; } return sum; }
long first(wrapped *d, int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (d->h.kind) sum += d->v[k]; } return sum; }
long base(derived *d, int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (d->kind) sum += d->v[k]; } return sum; }
long front(int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (h.empty()) continue; long *w = &h[0]; sum += w[k]; } return sum; }
long member(counts *c, int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (c) sum += c->all[k]; } return sum; }
long shift(int bits, int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (bits) sum += v[k >> (32 - bits)]; } return sum; }
long least(int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (k != INT_MIN) sum += v[k - 1]; } return sum; }
long taken(int n) { long sum = 0; for (int i = 0; i < n; i++) { int k = b[i]; if (k < 0) continue; edge *at = &e[k]; sum += at->to; } return sum; }
int main() {}
END
g++ -std=c++17 -O2 -g -o hazards hazards.cc
patch_lines hazards hazards.cc:{12..23}
edits_only 'bytes moved halved bound least taken'
lacks 'm\[[bte]\[i \+ 64|64\].at->' # the first level may still be fetched
has 'static_cast<unsigned long>\(b\[i \+ 64\]\) - 1'
has 'reinterpret_cast<unsigned long>\(e\) \+ b\[i \+ 64\] \* sizeof'
rm hazards*

# A pragma stays just before its loop, and one that demands vectors rules a prefetch out.
cat >pragmas.cc <<'END'
#include <vector>
#define PARALLEL _Pragma("omp parallel for")
void copy(std::vector<int> &b, long *from, long *to, int n)
{
#pragma omp parallel for
	// all of them
	for (int k : b) { to[k] = from[k]; }
	PARALLEL
	for (int k : b) { to[k] = from[k]; }
#pragma omp simd simdlen(4)
	for (int i = 0; i < n; i++) { to[i] = from[b[i]]; }
#pragma omp parallel for
	for (int j = 0; j < n; j++) { to[j] = from[b[j]]; }
}
int main() {}
END
g++ -O2 -g -fopenmp -o pragmas pragmas.cc
patch_lines pragmas pragmas.cc:{7,9,11,13}
[ "$(grep -c 'has a directive that needs it' err) $(grep -c 'prefetch(from + b.j + 64' out)" = '3 1' ] || fail "'$last' gives $(cat out err)"
rm pragmas*

# The headers for huge pages must not change what a macro of the program does.
printf '#define _GNU_SOURCE\n#define GET(n, size) calloc(n, size)\n' >config.h
prepare 's/= calloc(/= GET(/;1i #include "config.h"'
run patch --skid=off
has 'No patch: .*before a macro such as _GNU_SOURCE' err
lacks config.h
prepare '3a #define MAP_TYPE 2'
run patch --skid=off
has 'No patch: .*<sys/mman.h> has too' err
lacks huge

prepare '1i /* Generated by a script. */'
run patch --skid=off
lacks .
has 'generated' err

prepare 's/$/\r/'
run patch --skid=off
has $'__builtin_prefetch.*;\r$'
grep '^+' out | grep -v '^+++' >added
lacks $'[^\r]$' added
check_diff

prepare '' -std=c99
run patch --skid=off
has 'huge pages need madvise' err
check_diff -std=c99

# Code under an #ifdef that the debug info cannot show is read too.
prepare '4i #ifdef _OPENMP
11a #endif' -fopenmp
run patch --skid=off
has __builtin_prefetch

# A header that has no types is found by its name.
mkdir -p some/where
echo '#define NOTHING' >some/where/macros.h
prepare '2a #include "macros.h"' -Isome/where
run patch --skid=off
has __builtin_prefetch

PERF_DATA_TYPE_LIBCLANG=$PWD/absent.so refuse 'absent.so' patch --skid=off
