#!/bin/bash
# page faults, the allocator and a list with no addresses get their causes from a real recording
# It runs alone, so that perf loses no sample.
# shellcheck source=../shell/lib/data-type.sh
. "$(dirname "$0")/../shell/lib/data-type.sh"

[ "$(uname -m)" = x86_64 ] || skip "its cases are for x86-64"
need gcc go
record_faults true

cat >loads.c <<'END'
#include <stdlib.h>
#include <sys/mman.h>
#define APART __attribute__((noipa))
struct batch { long count, *rows; };
struct node { struct node *next; long rest[7]; };
APART void fill(struct batch *batch) { for (long i = 0; i < batch->count; i += 512) batch->rows[i] = i; }
APART void *xmalloc(size_t size) { return malloc(size) ?: (abort(), NULL); }
APART void churn(void) { for (int i = 0; i < 6000000; i++) free(xmalloc(2000 + i % 64)); }
APART struct node *walk(struct node *node, long steps) { while (steps--) node = node->next; return node; }
int main(int count, char **words)
{
	long nodes = atol(words[count - 1]);
	struct node *all = calloc(nodes + 1, sizeof(*all));

	for (int i = 0; *words[1] == 'f' && i < 10; i++) {
		struct batch batch = { 8 << 20, mmap(0, 64 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) };

		madvise(batch.rows, 64 << 20, MADV_NOHUGEPAGE);
		fill(&batch);
		munmap(batch.rows, 64 << 20);
	}
	if (*words[1] == 'a')
		churn();
	for (long i = 0; i < nodes; i++)
		all[i].next = all + (i * 1664525 + 1013904223) % nodes;
	if (nodes)
		walk(all, nodes > 1000 ? 4000000 : 200000000);
}
END
gcc -O2 -g -o loads loads.c

summarize() {
	"$DT" record -q -N "$@" || fail "cannot record $*"
	run summary
	tr -s '\n ' ' ' <out >joined
}

summarize -- ./loads allocate
has '%  Allocator: for churn$'
has 'in churn at loads.c:8'
lacks 'malloc_chunk.*Prefetch' joined
run report --pprof causes.pb.gz
go tool pprof -tags causes.pb.gz >out
has ': allocator$'

summarize -- ./loads 1048576
has 'Cache miss: struct node.next in walk.* (about|spread over) (3[2-9]|[4-9][0-9]|1[0-2][0-9]) MiB' joined
summarize -- ./loads 128
has 'struct node.next \(working\)' joined

summarize -e cpu-clock:u -- ./loads fault
has 'leaves out the kernel, which had over [5-8][0-9]% of the CPU time' joined

summarize -- ./loads fault
run report -s dso
grep -q kernel out || skip "this user cannot sample the kernel; the rest passed"
has 'Page fault: struct batch.rows\[\] in fill at loads.c:6.*Keep the buffer' joined
