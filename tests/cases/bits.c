// SPDX-License-Identifier: GPL-2.0-or-later
// Bit-fields that share a word, and memory that is cast or is no variable's.
// build: gcc -O2
// build: clang -O2
// build: aarch64-linux-gnu-gcc -O2
#include "expect.h"

struct entry {
	long key;
	unsigned colour : 1, is_dirty : 1, level : 5, is_last : 1, age : 11, owner : 13;
};
struct directory {
	unsigned short count, limit;
};

CASE long level_of(struct entry *entry)
{
	return entry->level; // => struct entry +0x8 (level:5)
}

CASE long owner_of(struct entry *entry)
{
	return entry->owner; // => ~(owner:13)
}

CASE void mark(struct entry *entry)
{
	entry->is_dirty = 1; // => struct entry +0x8 (is_dirty:1)
}

CASE void set_level(struct entry *entry, unsigned int level)
{
	entry->level = level; // => struct entry +0x8 (level:5)
}

CASE long if_dirty(struct entry *entry)
{
	if (entry->is_dirty) // => struct entry +0x8 (is_dirty:1)
		return level_of(entry) + 7;
	return 0;
}

CASE long same_size_after(unsigned int *table, long i)
{
	struct directory *directory = (void *)table;

	return directory->limit + ((volatile unsigned short *)(directory + 1))[2 * i]; // => ambiguous
}

#ifdef __x86_64__
CASE void choose(long kind)
{
	CODE(I("lea 1f(%%rip),%%rdx") AT("movslq (%%rdx,%%rdi,4),%%rax", "jump table +0 (no field)")
	     I("add %%rdx,%%rax") I("jmp *%%rax")
	     I(".pushsection .rodata") I("1: .long 2f - 1b, 3f - 1b") I(".popsection") I("2: nop") I("3: nop"));
}

CASE void slot_after(struct directory *directory, long i)
{
	CODE(AT("movzbl 6(%%rdi,%%rsi,4),%%eax", "bad_offset"));
}

CASE void gather(struct entry *entries)
{
	CODE(AT("vpgatherdq %%ymm1,(%%rdi,%%xmm0,8),%%ymm2", "struct entry +0 (key)"));
}
#endif

int main(void)
{
	return 0;
}
