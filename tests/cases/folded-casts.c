// SPDX-License-Identifier: GPL-2.0-or-later
// Casts in inlined calls that made no code. clang keeps nothing of such a call.
// build: gcc -O2
#include "expect.h"

#include <stdint.h>

struct cons {
	uint64_t car, cdr;
};
struct branch {
	uint8_t height, count;
	struct branch *below[2];
};
struct tip {
	uint8_t colour, size;
};

static inline struct cons *to_cons(uint64_t word)
{
	return (struct cons *)(word - 5);
}

static inline struct tip *to_tip(struct branch *branch)
{
	return (struct tip *)((uintptr_t)branch - 1);
}

CASE long folded_tag(uint64_t word)
{
	return to_cons(word)->cdr; // => struct cons +0x8 (cdr) by decoded
}

CASE long folded_cast(struct branch *branch)
{
	return to_tip(branch)->size; // => ambiguous
}

int main(void)
{
	return 0;
}
