/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A struct or union as a compiler sees it: its members with the alignment that each needs, and
 * the ABI's rule for placing them. DWARF gives only explicit alignments, and does not say `packed`;
 * the rest is worked out from the members' types and checked against their real offsets.
 */
#pragma once

#include "types/type.h"

struct abi_member {
	struct dt_member *member;
	struct dt_type *owner, *type;
	u64 start, width; /* in bits */
	u64 alignment;
	bool is_implicit;    /* a base class or vtable pointer, which the source does not declare */
	bool has_no_address; /* it is empty, and shares its bytes */
	bool is_aligned_by_hand;
	bool has_packed_type; /* which shows only in where the member is */
};

struct abi_layout {
	struct dt_type *body;
	DT_VEC(struct abi_member) members;
	u64 size, alignment;
	bool is_packed, is_aligned_by_hand;
	bool has_end_byte; /* Go puts one after a last member of no size */
};

/* `alignments` remembers those of the types met so far. */
void abi_layout__read(struct abi_layout *abi, struct dt_map *alignments, struct dt_type *type);
void abi_layout__pack(struct abi_layout *abi);
/* Makes each `[[no_unique_address]]` member a marker of no size before the next. */
void abi_layout__fold_empty_members(struct abi_layout *abi);
/* Puts each member of no size before the one that has its offset. rustc lists them either way. */
void abi_layout__order_empty_members(struct abi_layout *abi);
void abi_layout__free(struct abi_layout *abi);
u64 type_alignment(struct dt_map *alignments, struct dt_type *type);

/* Whether it is, or ends with, an array that may be longer than declared. */
bool abi_member__is_open(const struct abi_member *member);

static inline u64 abi_member__end(const struct abi_member *member)
{
	return member->start + member->width;
}

/* The size that a compiler gives the struct, if its members end at this byte. */
static inline u64 abi_layout__size_for(const struct abi_layout *abi, u64 end)
{
	return dt_align(end + abi->has_end_byte, abi->alignment);
}

/* The first offset that shares no line with the bytes before `end`, wherever such an object starts.
 */
static inline u64 first_offset_apart(u64 end, u64 alignment, u64 line_size)
{
	u64 step = DT_MIN(alignment, line_size);

	return dt_align(end, step) + line_size - step;
}

/* The bit at which a compiler puts the member, if the one before ends at bit `after`. */
static inline u64 abi_member__place(const struct abi_member *m, u64 after)
{
	u64 unit = m->alignment * 8;

	if (m->member->bits && !m->is_aligned_by_hand &&
	    after % unit + m->width <= dt_type__size(m->type) * 8)
		return after;
	return dt_align(after, unit);
}
