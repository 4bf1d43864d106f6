/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arithmetic on "node + constant". Equal expressions give equal refs. */
#pragma once

#include "track/flow/function.h"

#define DT_NO_REF ((struct dt_ref){ DT_NODE_NONE, 0 })
/* Nothing is mapped below it, so a smaller constant is no address. */
#define DT_LOWEST_ADDRESS 0x10000

static inline bool dt_ref__equal(struct dt_ref a, struct dt_ref b)
{
	return a.node == b.node && a.offset == b.offset;
}

static inline enum dt_node_kind dt_ref__kind(const struct dt_function *fn, struct dt_ref ref)
{
	return dt_function__node(fn, ref.node)->kind;
}

static inline bool dt_ref__is_frame(const struct dt_function *fn, struct dt_ref ref)
{
	return ref.node == DT_NODE_CFA || dt_ref__kind(fn, ref) == DT_NODE_FRAME;
}

static inline bool dt_ref__constant(const struct dt_function *fn, struct dt_ref ref, s64 *value)
{
	const struct dt_node *node = dt_function__node(fn, ref.node);

	*value = dt_add(node->imm, ref.offset);
	return node->kind == DT_NODE_ZERO || node->kind == DT_NODE_CONST ||
	       node->kind == DT_NODE_ADDRESS;
}

/* Orders the slots of one frame by address. */
static inline u64 dt_slot_key(struct dt_ref address)
{
	return (u64)address.node << 32 | ((u32)address.offset ^ 0x80000000);
}

/* The index in a state of the slot at this address, or DT_NONE. */
u32 dt_ref__slot(const struct dt_function *fn, struct dt_ref address);

void dt_function__add_fixed_nodes(struct dt_function *fn);
struct dt_ref dt_ref__intern(struct dt_function *fn, struct dt_node_key key);
struct dt_ref dt_ref__number(struct dt_function *fn, s64 value);
struct dt_ref dt_ref__address(struct dt_function *fn, u64 address);
/* What a register held when the function was entered. */
struct dt_ref dt_ref__entry(struct dt_function *fn, u8 reg);
/* In a frozen function, the value that a register with an argument had on entry. */
struct dt_ref dt_ref__find_entry(const struct dt_function *fn, u8 reg);

/* The word at this offset of a call's result. */
struct dt_ref dt_ref__result(struct dt_function *fn, u32 call, s64 offset);

/* In a frozen function, the first word of a call's result. */
struct dt_ref dt_ref__find_result(const struct dt_function *fn, u32 call);
/* Each of these gives DT_NO_REF if an operand is. */
struct dt_ref dt_ref__offset(struct dt_function *fn, struct dt_ref ref, s64 offset);
struct dt_ref dt_ref__sum(struct dt_function *fn, struct dt_ref base, struct dt_ref index,
			  s64 scale);
struct dt_ref dt_ref__narrow(struct dt_function *fn, struct dt_ref ref);

/* A stride must fit a node's number. */
static inline u32 dt_common_stride(u64 a, u64 b)
{
	u64 divisor = dt_gcd(a, b);

	return divisor <= INT32_MAX ? (u32)divisor : 1;
}
