// SPDX-License-Identifier: GPL-2.0-or-later
#include "abi/passing.h"

#include "types/class.h"
#include "types/member-chain.h"

#define WORD 8
#define TWO_WORDS 16
/* No convention passes more than 8 vectors in registers. */
#define MAX_LEAVES 16
#define MAX_VISITS 256

/* The scalars, pointers and vectors that a value is made of. */
struct leaves {
	struct leaf {
		struct dt_type *body;
		u64 offset;
		bool is_bits;
	} at[MAX_LEAVES];
	u32 count, visits;
	bool has_more, has_array;
};

static void list_leaves(struct leaves *all, struct dt_type *type, u64 offset, bool is_bits)
{
	struct dt_type *body = dt_type__body(dt_type__complete(type));
	struct dt_member *members = dt_type__members(body);

	all->has_more |= ++all->visits > MAX_VISITS;
	if (all->has_more)
		return;
	if (dt_type__is_aggregate(body)) {
		for (u32 i = 0; i < body->nr_members; i++)
			list_leaves(all, dt_member__type(body, &members[i]),
				    offset + members[i].offset, members[i].bits);
	} else if (body->kind == DT_TYPE_ARRAY && body->flavour != DT_VECTOR) {
		all->has_array |= body->count > 1;
		for (u64 i = 0; i < body->count && !all->has_more; i++)
			list_leaves(all, dt_type__target(body),
				    offset + i * dt_type__size(dt_type__target(body)), false);
	} else if (all->count == MAX_LEAVES) {
		all->has_more = true;
	} else {
		all->at[all->count++] = (struct leaf){ body, offset, is_bits };
	}
}

static bool is_float_or_vector(const struct leaf *leaf)
{
	return leaf->body->is_float || leaf->body->flavour == DT_VECTOR;
}

static u64 part_size(const struct leaf *leaf)
{
	return dt_type__size(leaf->body) / (leaf->body->flavour == DT_COMPLEX ? 2 : 1);
}

/* Whether it is made of at most that many floats, or vectors, of one size and nothing else. */
static bool is_homogeneous(const struct leaves *all, u64 size, u64 most)
{
	for (const struct leaf *leaf = all->at; leaf < all->at + all->count; leaf++) {
		if (!is_float_or_vector(leaf) || part_size(leaf) != part_size(all->at) ||
		    leaf->body->is_float != all->at->body->is_float)
			return false;
	}
	return all->count && !all->has_more && size <= most * part_size(all->at);
}

static bool has_wide_leaf(const struct leaves *all)
{
	for (u32 i = 0; i < all->count; i++) {
		if (part_size(&all->at[i]) == TWO_WORDS)
			return true;
	}
	return false;
}

static void add_word(struct dt_passed *passed, struct dt_type *pointee)
{
	if (passed->count < DT_MAX_ARGS)
		passed->pointees[passed->count++] = pointee;
}

static void add_words(struct dt_passed *passed, struct dt_type *type)
{
	for (u64 at = 0; at < DT_MIN(dt_type__size(type), (u64)DT_MAX_ARGS * WORD); at += WORD)
		add_word(passed, dt_type__pointee_at(type, (s64)at));
}

/* Each word goes by what is in it. A large or misaligned value is copied to the stack. */
static void pass_sysv(struct dt_passed *passed, struct dt_type *type, const struct leaves *all,
		      bool is_result)
{
	bool in_memory = dt_type__size(type) > TWO_WORDS &&
			 !(all->count == 1 && is_float_or_vector(all->at));
	bool has_integer[2] = { false, false };

	for (const struct leaf *leaf = all->at; leaf < all->at + all->count && !in_memory; leaf++) {
		u64 size = part_size(leaf);

		in_memory = !leaf->is_bits && size && leaf->offset % size;
		has_integer[leaf->offset >= WORD] |= !is_float_or_vector(leaf);
		has_integer[1] |= !is_float_or_vector(leaf) && size > WORD;
	}
	passed->by_address = in_memory && is_result;
	for (s64 i = 0; i < 2 && !in_memory; i++) {
		if (has_integer[i])
			add_word(passed, dt_type__pointee_at(type, i * WORD));
	}
}

static void pass_aapcs(struct dt_passed *passed, struct dt_type *type, const struct leaves *all)
{
	if (is_homogeneous(all, dt_type__size(type), 4))
		return;
	passed->by_address = dt_type__size(type) > TWO_WORDS;
	passed->starts_even = !passed->by_address && has_wide_leaf(all);
	if (!passed->by_address)
		add_words(passed, type);
}

/* Every argument has its words in a list whose first eight are the registers, even a float. */
static void pass_elfv2(struct dt_passed *passed, struct dt_type *type, const struct leaves *all,
		       bool is_result)
{
	u64 size = dt_type__size(type);
	bool is_floats = is_homogeneous(all, size, 8);

	passed->by_address = is_result && size > TWO_WORDS && !is_floats;
	passed->starts_even = has_wide_leaf(all) && (dt_type__is_aggregate(type) || is_floats);
	/* Whether these are aligned depends on the compiler's options. */
	passed->is_known = is_result || !all->count || !all->at->body->is_float ||
			   (!has_wide_leaf(all) && all->at->body->flavour != DT_COMPLEX);
	add_words(passed, type);
}

/* Each field has a register of its own. A value with an array in it goes on the stack. */
static void pass_go(struct dt_passed *passed, const struct leaves *all)
{
	passed->is_known = !all->has_more || all->has_array;
	for (u32 i = 0; i < all->count && !all->has_array; i++) {
		if (!all->at[i].body->is_float)
			add_word(passed, dt_type__pointee_at(all->at[i].body, 0));
	}
}

struct dt_passed dt_convention__pass(const struct dt_convention *convention, struct dt_type *type,
				     bool is_result)
{
	struct dt_passed passed = { .is_known = true };
	struct leaves all = { .count = 0 };

	if (dt_type__is(type, DT_TYPE_POINTER)) {
		add_word(&passed, dt_type__pointee_at(type, 0));
		return passed;
	}
	type = dt_type__complete(type);
	if (!dt_type__size(type))
		return (struct dt_passed){ .is_known =
						   is_result && dt_type__is(type, DT_TYPE_VOID) };
	if (dt_class__needs_address(type))
		return (struct dt_passed){ .is_known = true, .by_address = true };
	list_leaves(&all, type, 0, false);
	/* Compilers differ on an empty class. */
	if (!all.count && !is_result)
		return (struct dt_passed){ 0 };
	if (convention->rules == DT_ABI_SYSV)
		pass_sysv(&passed, type, &all, is_result);
	else if (convention->rules == DT_ABI_AAPCS)
		pass_aapcs(&passed, type, &all);
	else if (convention->rules == DT_ABI_ELFV2)
		pass_elfv2(&passed, type, &all, is_result);
	else
		pass_go(&passed, &all);
	return passed;
}
