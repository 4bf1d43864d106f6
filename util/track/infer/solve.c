// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/solve.h"

#include "track/flow/fixed-point.h"
#include "track/flow/strides.h"
#include "track/flow/values.h"
#include "track/infer/arrays.h"
#include "track/infer/derive.h"
#include "track/infer/facts.h"
#include "track/infer/meet.h"

/* How many types one value may have. Unions of many pointers have more, and are too vague to use.
 */
#define MAX_DERIVED 12

static void need(struct dt_function *fn, u32 index, dt_indexes *needed)
{
	if (!dt_function__node(fn, index)->is_needed)
		dt_vec__add(needed, index);
	dt_function__node(fn, index)->is_needed = true;
}

struct position {
	u64 key;
	u32 node;
};

/* The nodes with a definition that some address depends on, in the order of the code. */
static void find_needed(struct dt_function *fn, dt_indexes *needed)
{
	DT_SCOPED DT_VEC(struct position) positions = { 0 };

	for (u32 i = 0; i < fn->program.insns.count; i++) {
		need(fn, fn->refs[i].address.node, needed);
		need(fn, fn->refs[i].source.node, needed);
	}
	dt_vec_for_each(call, &fn->calls) {
		need(fn, call->target.node, needed);
		for (u32 i = 0; fn->wants_arguments && i < DT_MAX_STACKED; i++)
			need(fn, call->stacked[i].node, needed);
		if (fn->wants_arguments)
			need(fn, dt_ref__find_result(fn, fn->refs[call->insn].call).node, needed);
		for (u32 i = 0; (fn->wants_arguments || call->is_vague) && i < DT_ARG_REGISTERS;
		     i++)
			need(fn, call->args[i].node, needed);
	}
	for (u32 i = 0; fn->is_summarised && i < fn->program.insns.count; i++) {
		if (fn->program.insns.at[i].flow == DT_FLOW_RETURN)
			need(fn, fn->refs[i].stored.node, needed);
	}
	for (size_t i = 0; i < needed->count; i++) {
		const struct dt_node *node = dt_function__node(fn, needed->at[i]);
		u64 step = node->kind == DT_NODE_PHI	? 0 :
			   node->kind == DT_NODE_RESULT ? 15 :
							  1 + DT_MIN(node->a, 13);

		for (u32 n = 0; n < dt_node__count_operands(fn, node); n++)
			need(fn, dt_node__operand(fn, node, n), needed);
		if (node->kind >= DT_NODE_AND)
			dt_vec__add(
				&positions,
				(struct position){ (u64)dt_function__block_of(fn, node->where)->rank
								   << 28 |
							   (u64)node->where << 4 | step,
						   needed->at[i] });
	}
	dt_vec__sort_by_key(&positions);
	needed->count = 0;
	dt_vec_for_each(position, &positions)
		dt_vec__add(needed, position->node);
}

static bool is_unchanged(const struct dt_node *node, const struct dt_pointers *derived)
{
	for (u32 i = 0; i < derived->count && i < node->nr_pointers; i++) {
		const struct dt_pointer *a = &node->pointers[i], *b = &derived->at[i];

		if (a->type != b->type || a->offset != b->offset || a->stride != b->stride ||
		    a->rank != b->rank || a->flags != b->flags || a->vtable_of != b->vtable_of)
			return false;
	}
	return node->progress.solved_at && derived->count == node->nr_pointers;
}

static bool solve_node(void *function, u32 index)
{
	struct dt_function *fn = function;
	struct dt_node *node = dt_function__node(fn, index);
	struct dt_pointers derived;
	bool changed;

	if (!dt_function__derive(fn, index, &derived))
		return false;
	derived.count = DT_MIN(derived.count, MAX_DERIVED);
	changed = !is_unchanged(node, &derived);
	node->progress.solved_at = ++fn->clock;
	node->is_void |= derived.is_void;
	for (u32 i = 0; !changed && i < derived.count; i++)
		node->pointers[i].rules = derived.at[i].rules;
	if (!changed)
		return false;
	if (++node->progress.changes > DT_MAX_CHANGES)
		derived.count = 0;
	node->progress.changed_at = ++fn->clock;
	node->nr_pointers = (u8)derived.count;
	node->pointers = derived.count ? dt_arena__copy(&fn->arena, derived.at, derived.count,
							sizeof(*derived.at)) :
					 NULL;
	return true;
}

void dt_function__solve(struct dt_function *fn)
{
	dt_vec_for_each(index, &fn->solved) {
		struct dt_node *node = dt_function__node(fn, *index);

		node->progress.changes = 0;
		/* A loop that settled on "unknown" would keep itself there. */
		if (!node->nr_pointers)
			node->progress.solved_at = 0;
	}
	dt_problem__solve(dt_problem__of_types(fn), solve_node, fn);
}

/* A value that a variable holds after a merge was meant to have its type before. */
static void add_flow_facts(struct dt_function *fn, u32 index)
{
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_pointers found;
	u32 at;

	if (!dt_node__is_merge(node) || !node->facts)
		return;
	dt_function__gather(fn, (struct dt_ref){ index, 0 },
			    node->where + (node->kind == DT_NODE_SELECT &&
					   node->where + 1 < fn->program.insns.count),
			    &found);
	for (u32 i = 0; i < found.count; i++) {
		const struct dt_pointer *pointer = &found.at[i];

		if (pointer->rank < DT_RANK_AFTER || pointer->flags ||
		    !dt_type__is_aggregate(pointer->type))
			continue;
		for (u32 n = 0; n < dt_node__count_inputs(fn, node); n++) {
			struct dt_ref input = dt_node__input(fn, node, n, &at);
			struct dt_fact fact = dt_fact__at(at, DT_FROM_FLOW, pointer->type,
							  pointer->rules | DT_BY(FLOWS));

			fact.offset = pointer->offset;
			if (input.node != index && dt_ref__kind(fn, input) > DT_NODE_FRAME)
				dt_function__add_fact(fn, input, fact);
		}
	}
}

void dt_function__add_use_facts(struct dt_function *fn)
{
	struct dt_pointers pointees;

	for (u32 i = 0; i < fn->program.insns.count; i++) {
		const struct dt_insn_refs *refs = &fn->refs[i];
		const struct dt_node *stored = dt_function__node(fn, refs->stored.node);

		if (!refs->address.node || !stored->is_needed ||
		    (stored->kind < DT_NODE_OPAQUE && dt_function__knows_variables(fn)))
			continue;
		dt_function__pointees(fn, refs->address, i, &pointees);
		if (pointees.count == 1 && pointees.at[0].rank > DT_RANK_ASIDE &&
		    !pointees.at[0].flags)
			dt_function__add_fact(fn, refs->stored,
					      dt_fact__at(i, DT_FROM_STORING, pointees.at[0].type,
							  pointees.at[0].rules | DT_BY(STORED)));
	}
	dt_vec_for_each(call, &fn->calls) {
		struct dt_type *callee = call->callee ? NULL : dt_function__callee(fn, call);

		if (callee)
			dt_function__add_argument_facts(fn, call, callee);
	}
}

void dt_function__start_solving(struct dt_function *fn)
{
	find_needed(fn, &fn->solved);
	dt_function__solve_numbers(fn, &fn->solved);
	for (u32 i = (u32)fn->nodes.count; i--;)
		add_flow_facts(fn, i);
	dt_function__find_declared_arrays(fn);
}
