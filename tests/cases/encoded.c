// SPDX-License-Identifier: GPL-2.0-or-later
// Pointers that are kept as numbers, and casts that leave no variable.
// build: gcc -O2
// build: clang -O2
#include "expect.h"

#include <stdint.h>

struct cons {
	uint64_t car, cdr;
};
struct symbol {
	uint32_t flags, hash;
	uint64_t value;
};
struct arena {
	long used;
	char *bytes;
};
struct branch {
	uint8_t height, count;
	struct branch *below[2];
};
struct event {
	int kind, spare;
};
struct key_event {
	int kind, code;
};

static inline struct cons *to_cons(uint64_t word)
{
	return (struct cons *)(word - 5);
}

static inline struct symbol *to_symbol(uint64_t word)
{
	return (struct symbol *)(word & 0x7fffffffffff);
}

static inline struct symbol *symbol_at(const struct arena *arena, uint32_t place)
{
	return (struct symbol *)(arena->bytes + place);
}

CASE long in_nan(uint64_t word)
{
	return to_symbol(word)->value; // => struct symbol +0x8 (value) by decoded
}

CASE long compressed(const struct arena *arena, uint32_t place)
{
	return symbol_at(arena, place)->hash; // => struct symbol +0x4 (hash) by decoded
}

CASE long tagged_variable(uint64_t word)
{
	struct cons *cell = to_cons(word);

	return cell->cdr; // => struct cons +0x8 (cdr)
}

CASE long own_tag(struct cons *cell)
{
	return ((struct cons *)((uintptr_t)cell - 1))->cdr; // => struct cons +0x8 (cdr) by tag-bits
}

/* In a tree, a tag mostly marks another kind of node. */
CASE long other_tag(struct branch *branch)
{
	return ((struct cons *)((uintptr_t)branch - 1))->cdr; // => bad_offset
}

CASE int sibling(struct event *event)
{
	return ((struct key_event *)event)->code; // => ambiguous
}

CASE int common_head(struct event *event)
{
	return event->kind; // => struct event +0 (kind)
}

int main(void)
{
	return 0;
}
