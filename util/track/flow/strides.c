// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/strides.h"

#include "track/flow/values.h"

/* These bound the time to find what an index is a multiple of. Beyond them the factor is smaller.
 */
#define MAX_DEPTH 6
#define MAX_PASSES 8

static const struct dt_number anything = { 0, 1 };

static struct dt_number number_at_depth(const struct dt_function *fn, u32 index, int depth)
{
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_number a, b;

	if (node->has_number || depth == MAX_DEPTH)
		return node->has_number ? node->number : anything;
	switch (node->kind) {
	case DT_NODE_ZERO:
	case DT_NODE_CONST:
		return (struct dt_number){ node->imm, 0 };
	case DT_NODE_SUM:
		a = number_at_depth(fn, node->a, depth + 1);
		b = number_at_depth(fn, node->b, depth + 1);
		return (struct dt_number){ dt_add(a.offset, dt_mul(b.offset, node->imm)),
					   dt_common_stride(a.stride,
							    dt_abs(dt_mul(b.stride, node->imm))) };
	case DT_NODE_NARROW:
		/* A constant added in 32 bits is the program's own, as in a[i - 1], not a member's
		 * offset. */
		a = number_at_depth(fn, node->a, depth + 1);
		a.offset = dt_add(a.offset, node->imm);
		if (a.stride)
			a.offset = (a.offset % a.stride + a.stride) % a.stride;
		return a;
	case DT_NODE_AND:
		return (struct dt_number){
			0, node->imm ? dt_common_stride((u64)node->imm & -(u64)node->imm, 0) : 1
		};
	default:
		return anything;
	}
}

struct dt_number dt_function__number(const struct dt_function *fn, u32 node)
{
	return number_at_depth(fn, node, 0);
}

static struct dt_number merge_inputs(struct dt_function *fn, const struct dt_node *node,
				     bool is_first_pass)
{
	u32 rank = dt_function__block_of(fn, node->where)->rank, at;
	struct dt_number merged = node->has_number ? node->number : anything;
	bool has_any = node->has_number;

	for (u32 i = 0; i < dt_node__count_inputs(fn, node); i++) {
		struct dt_ref input = dt_node__input(fn, node, i, &at);
		struct dt_number number = dt_function__number(fn, input.node);

		if (is_first_pass && node->kind == DT_NODE_PHI &&
		    dt_function__block_of(fn, at)->rank >= rank)
			continue;
		number.offset = dt_add(number.offset, input.offset);
		if (has_any)
			merged.stride =
				dt_common_stride(dt_common_stride(merged.stride, number.stride),
						 dt_abs(dt_sub(merged.offset, number.offset)));
		else
			merged = number;
		/* Only a loop's start is a place to count from. */
		if (has_any && is_first_pass && merged.stride &&
		    dt_abs(number.offset) < dt_abs(merged.offset))
			merged.offset = number.offset;
		has_any = true;
	}
	return merged;
}

void dt_function__solve_numbers(struct dt_function *fn, const dt_indexes *nodes)
{
	bool changed = true;

	for (int pass = 0; changed; pass++) {
		changed = !pass;
		dt_vec_for_each(index, nodes) {
			struct dt_node *node = dt_function__node(fn, *index);
			struct dt_number number;

			if (!dt_node__is_merge(node) ||
			    (node->has_number && node->number.stride == 1))
				continue;
			number = pass < MAX_PASSES ? merge_inputs(fn, node, !pass) : anything;
			changed |= number.stride != node->number.stride;
			node->number = number;
			node->has_number = true;
		}
	}
}
