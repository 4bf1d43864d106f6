// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/ref.h"

#define ZERO ((struct dt_ref){ DT_NODE_ZERO, 0 })

struct dt_ref dt_ref__intern(struct dt_function *fn, struct dt_node_key key)
{
	struct dt_node *node = dt_table__findnew(&fn->nodes, &key);

	return (struct dt_ref){ (u32)(node - dt_function__node(fn, 0)), 0 };
}

void dt_function__add_fixed_nodes(struct dt_function *fn)
{
	for (u32 kind = DT_NODE_NONE; kind <= DT_NODE_CFA; kind++)
		dt_ref__intern(fn, (struct dt_node_key){ .kind = kind });
}

u32 dt_ref__slot(const struct dt_function *fn, struct dt_ref address)
{
	size_t at = dt_vec__count_up_to(&fn->slots, dt_slot_key(address));

	return at && fn->slots.at[at - 1].key == dt_slot_key(address) ? DT_REGS + (u32)at - 1 :
									DT_NONE;
}

static struct dt_ref constant(struct dt_function *fn, enum dt_node_kind kind, s64 value)
{
	s64 high = dt_sub(value, (s32)value);
	struct dt_ref ref = ZERO;

	if (high || kind == DT_NODE_ADDRESS)
		ref = dt_ref__intern(fn, (struct dt_node_key){ .kind = kind, .imm = high });
	ref.offset = (s32)value;
	return ref;
}

struct dt_ref dt_ref__number(struct dt_function *fn, s64 value)
{
	return constant(fn, DT_NODE_CONST, value);
}

struct dt_ref dt_ref__address(struct dt_function *fn, u64 address)
{
	return constant(fn, fn->object->is_fixed ? DT_NODE_CONST : DT_NODE_ADDRESS, (s64)address);
}

struct dt_ref dt_ref__entry(struct dt_function *fn, u8 reg)
{
	return dt_ref__intern(fn, (struct dt_node_key){ DT_NODE_OPAQUE, DT_NONE, reg, 0, 0 });
}

static struct dt_ref find(const struct dt_function *fn, struct dt_node_key key)
{
	const struct dt_node *node = dt_table__find(&fn->nodes, &key);

	return node ? (struct dt_ref){ (u32)dt_table__index(&fn->nodes, node), 0 } : DT_NO_REF;
}

struct dt_ref dt_ref__find_entry(const struct dt_function *fn, u8 reg)
{
	return find(fn, (struct dt_node_key){ DT_NODE_OPAQUE, DT_NONE, reg, 0, 0 });
}

struct dt_ref dt_ref__find_result(const struct dt_function *fn, u32 call)
{
	return find(fn,
		    (struct dt_node_key){ DT_NODE_RESULT, fn->calls.at[call].insn, call, 0, 0 });
}

static struct dt_ref sum_node(struct dt_function *fn, u32 a, u32 b, s64 scale)
{
	if (!scale)
		return (struct dt_ref){ a, 0 };
	if (scale == 1 && a == DT_NODE_ZERO)
		return (struct dt_ref){ b, 0 };
	if (scale == 1 && a > b)
		return dt_ref__intern(fn, (struct dt_node_key){ DT_NODE_SUM, 0, b, a, scale });
	return dt_ref__intern(fn, (struct dt_node_key){ DT_NODE_SUM, 0, a, b, scale });
}

struct dt_ref dt_ref__offset(struct dt_function *fn, struct dt_ref ref, s64 offset)
{
	s64 total = dt_add(ref.offset, offset), value;
	struct dt_ref rest;

	if (ref.node == DT_NODE_NONE)
		return ref;
	if (total == (s32)total)
		return (struct dt_ref){ ref.node, (s32)total };
	if (dt_ref__constant(fn, ref, &value))
		return constant(fn,
				dt_ref__kind(fn, ref) == DT_NODE_ADDRESS ? DT_NODE_ADDRESS :
									   DT_NODE_CONST,
				dt_add(value, offset));
	rest = dt_ref__number(fn, total);
	return (struct dt_ref){ sum_node(fn, ref.node, rest.node, 1).node, rest.offset };
}

/* Sees `node` as `*scale` times another. */
static u32 unscale(const struct dt_function *fn, u32 index, s64 *scale)
{
	const struct dt_node *node = dt_function__node(fn, index);
	bool is_product = node->kind == DT_NODE_SUM && node->a == DT_NODE_ZERO;

	*scale = is_product ? node->imm : 1;
	return is_product ? node->b : index;
}

struct dt_ref dt_ref__sum(struct dt_function *fn, struct dt_ref base, struct dt_ref index,
			  s64 scale)
{
	s64 offset = dt_add(base.offset, dt_mul(index.offset, scale)), base_scale, index_scale,
	    value;
	u32 a, b;

	if (base.node == DT_NODE_NONE || index.node == DT_NODE_NONE)
		return DT_NO_REF;
	if (dt_ref__constant(fn, index, &value) && dt_ref__kind(fn, index) != DT_NODE_ADDRESS)
		return dt_ref__offset(fn, base, dt_mul(value, scale));
	if (scale == 1 && dt_ref__constant(fn, base, &value) &&
	    dt_ref__kind(fn, base) != DT_NODE_ADDRESS)
		return dt_ref__offset(fn, index, value);
	a = unscale(fn, base.node, &base_scale);
	b = unscale(fn, index.node, &index_scale);
	scale = dt_mul(scale, index_scale);
	if (a == b)
		base = sum_node(fn, DT_NODE_ZERO, a, dt_add(base_scale, scale));
	else if (scale == 1 && base_scale != 1)
		base = sum_node(fn, b, a, base_scale);
	else
		base = sum_node(fn, base.node, b, scale);
	return dt_ref__offset(fn, base, offset);
}

struct dt_ref dt_ref__narrow(struct dt_function *fn, struct dt_ref ref)
{
	s64 value;

	if (dt_ref__constant(fn, ref, &value))
		return dt_ref__number(fn, (s32)value);
	if (ref.node == DT_NODE_NONE || (dt_ref__kind(fn, ref) == DT_NODE_NARROW && !ref.offset))
		return ref;
	return dt_ref__intern(fn,
			      (struct dt_node_key){ DT_NODE_NARROW, 0, ref.node, 0, ref.offset });
}

struct dt_ref dt_ref__result(struct dt_function *fn, u32 call, s64 offset)
{
	return dt_ref__intern(fn, (struct dt_node_key){ DT_NODE_RESULT, fn->calls.at[call].insn,
							call, 0, offset });
}
