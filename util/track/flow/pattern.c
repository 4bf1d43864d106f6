// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/pattern.h"

#include "track/flow/values.h"

/* How many definitions are looked at for one question. A walk of a tree needs about ten. */
#define BUDGET 48
/* In instructions. */
#define SHORT_LOOP 32

/* Whether the value comes from `origin`, through a load if `needs_load`. */
static bool comes_from(const struct dt_function *fn, u32 index, u32 origin, bool needs_load,
		       int *budget)
{
	const struct dt_node *node = dt_function__node(fn, index);

	if (index == origin || --*budget < 0 || node->kind == DT_NODE_RESULT)
		return index == origin && !needs_load;
	if (node->kind == DT_NODE_LOAD)
		return comes_from(fn, node->inputs[0].node, origin, false, budget);
	for (u32 i = 0; i < dt_node__count_operands(fn, node); i++) {
		if (comes_from(fn, dt_node__operand(fn, node, i), origin, needs_load, budget))
			return true;
	}
	return false;
}

static enum dt_pattern pattern_of(const struct dt_function *fn, u32 index, int *budget);

static enum dt_pattern pattern_of_merge(const struct dt_function *fn, u32 index, int *budget)
{
	const struct dt_node *node = dt_function__node(fn, index);
	u32 count = DT_MIN(dt_node__count_inputs(fn, node), BUDGET), at;
	enum dt_pattern pattern = DT_PATTERN_FIXED, other;
	bool steps = false;

	for (u32 i = 0; i < count; i++) {
		struct dt_ref input = dt_node__input(fn, node, i, &at);
		int own_budget = BUDGET;

		if (comes_from(fn, input.node, index, true, &own_budget))
			return DT_PATTERN_CHASED;
		steps |= input.node == index && input.offset;
	}
	for (u32 i = 0; !steps && i < count; i++) {
		other = pattern_of(fn, dt_node__input(fn, node, i, &at).node, budget);
		pattern = DT_MAX(pattern, other);
	}
	return steps ? DT_PATTERN_SWEPT : pattern;
}

static enum dt_pattern pattern_of(const struct dt_function *fn, u32 index, int *budget)
{
	const struct dt_node *node = dt_function__node(fn, index);
	enum dt_pattern a, b;

	if (--*budget < 0)
		return DT_PATTERN_FIXED;
	if (dt_node__is_merge(node))
		return pattern_of_merge(fn, index, budget);
	if (node->kind == DT_NODE_LOAD)
		return DT_PATTERN_LOADED;
	if (node->kind == DT_NODE_NARROW)
		return pattern_of(fn, node->a, budget);
	if (node->kind != DT_NODE_SUM)
		return DT_PATTERN_FIXED;
	if (node->a == DT_NODE_CPU || node->a == DT_NODE_THREAD)
		return pattern_of(fn, node->b, budget);
	a = pattern_of(fn, node->a, budget);
	b = pattern_of(fn, node->b, budget);
	return DT_MAX(DT_MAX(a, b), DT_PATTERN_INDEXED);
}

u16 dt_function__distance_to_latch(const struct dt_function *fn, u32 insn)
{
	const struct dt_insn *insns = fn->program.insns.at;

	for (u32 i = insn; i < DT_MIN(insn + SHORT_LOOP, fn->program.insns.count); i++) {
		if (insns[i].flow == DT_FLOW_BRANCH && insns[i].target <= insns[insn].address &&
		    insns[i].address - insns[insn].address < UINT16_MAX)
			return (u16)(insns[i].address + insns[i].length - 1 - insns[insn].address);
	}
	return 0;
}

enum dt_pattern dt_function__pattern(const struct dt_function *fn, u32 insn)
{
	int budget = BUDGET;

	if (fn->refs[insn].is_table)
		return DT_PATTERN_SWITCH;
	if (fn->program.insns.at[insn].flags & DT_REPEATS)
		return DT_PATTERN_SWEPT;
	return pattern_of(fn, fn->refs[insn].address.node, &budget);
}

static void add_address_loads(const struct dt_function *fn, u32 index, u32 insn, s16 *loads,
			      int *budget)
{
	const struct dt_node *node = dt_function__node(fn, index);
	s64 distance;
	int at = 0;

	if (--*budget < 0 || node->kind == DT_NODE_RESULT)
		return;
	if (node->kind != DT_NODE_LOAD) {
		for (u32 i = 0; i < DT_MIN(dt_node__count_operands(fn, node), BUDGET); i++) {
			if (dt_node__operand(fn, node, i) != index)
				add_address_loads(fn, dt_node__operand(fn, node, i), insn, loads,
						  budget);
		}
		return;
	}
	distance = (s64)(fn->program.insns.at[node->where].address -
			 fn->program.insns.at[insn].address);
	while (at < DT_MAX_ADDRESS_LOADS && loads[at] && loads[at] != distance)
		at++;
	if (at < DT_MAX_ADDRESS_LOADS && distance == (s16)distance)
		loads[at] = (s16)distance;
}

void dt_function__find_address_loads(const struct dt_function *fn, u32 insn, s16 *loads)
{
	int budget = BUDGET;

	add_address_loads(fn, fn->refs[insn].address.node, insn, loads, &budget);
}
