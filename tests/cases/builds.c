// SPDX-License-Identifier: GPL-2.0-or-later
// The plain idioms, under each way of building and of storing debug info.
// build: gcc -O2
// build: gcc -O0
// build: gcc -Og -fno-omit-frame-pointer
// build: gcc -O3 -fstack-protector-all
// build: gcc -Os -no-pie -fno-pie
// build: gcc -O2 -flto
// build: gcc -O2 -fPIC -shared
// build: gcc -O2 -fPIC -shared -mtls-dialect=gnu2
// build: gcc -O2 -fPIC -shared -ftls-model=initial-exec
// build: gcc -O2 -gdwarf-4 -fdebug-types-section
// build: gcc -O2 -gdwarf-5 -fdebug-types-section
// build: gcc -O2 -gsplit-dwarf
// build: gcc -O2 -gz -fuse-ld=gold
// build: gcc -O2 -Wl,--compress-debug-sections=zstd
// build: clang -O2
// build: clang -O0
// build: aarch64-linux-gnu-gcc -O2
// build: aarch64-linux-gnu-gcc -O0 -fPIC -shared
// build: powerpc64le-linux-gnu-gcc -O2
// build: powerpc64le-linux-gnu-gcc -O0
// build: clang -O2 -flto -fuse-ld=lld
// build: clang -O2 -fPIC -shared -fuse-ld=lld
#include "expect.h"

struct leaf {
	long id, count;
};
struct branch {
	long id;
	struct leaf *leaf;
};
struct tree {
	long id;
	struct branch *branch;
	struct leaf leaves[8];
};
typedef struct {
	long x, y, z;
} point_t;
typedef struct leaf *leaf_ref;

volatile struct totals {
	long hits, misses;
} totals;
volatile struct leaf table[32], *volatile current;
volatile long numbers[64];
__thread volatile struct usage {
	long calls, bytes;
} usage;

CASE void escape(void *pointer)
{
	HIDE(pointer);
}
CASE struct leaf *find(struct tree *tree)
{
	return HIDE(tree->branch->leaf);
}

CASE long argument(leaf_ref leaf)
{
	return HIDE(leaf->count); // => struct leaf +0x8 (count)
}

CASE long chain(struct tree *tree)
{
	return HIDE(tree->branch->leaf->count); // => struct leaf +0x8 (count)
}

CASE long globals(long i)
{
	totals.misses = 1; // => struct totals +0x8 (misses)
	current->count = 1; // => struct leaf +0x8 (count)
	numbers[3] = 1; // => ~[] +0x18 (no field)
	return HIDE(table[i].count); // => struct leaf +0x8 (count)
}

CASE long static_local(void)
{
	static volatile struct totals mine;

	return HIDE(mine.misses); // => struct totals +0x8 (misses)
}

CASE long thread_local_data(void)
{
	return HIDE(usage.bytes); // => struct usage +0x8 (bytes)
}

CASE long indexed(struct tree *tree, point_t *points, long i)
{
	HIDE(tree->leaves[i].count); // => struct tree +0x18 (leaves[].count)
	return HIDE(points[i].z); // => point_t +0x10 (z)
}

CASE long call_result(struct tree *tree)
{
	return HIDE(find(tree)->count); // => struct leaf +0x8 (count)
}

CASE long on_the_stack(void)
{
	point_t point;

	escape(&point);
	return HIDE(point.y); // => point_t +0x8 (y)
}

CASE long beside_an_array_of_varying_size(long n)
{
	struct totals fixed;
	char varying[n];

	escape(varying);
	escape(&fixed);
	return HIDE(fixed.misses); // => struct totals +0x8 (misses)
}

int main(void)
{
	return 0;
}
