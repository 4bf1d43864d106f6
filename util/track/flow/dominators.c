// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts blocks in reverse post-order, and finds dominators as Cooper, Harvey and Kennedy do. */
#include "track/flow/function.h"

#define VISITED (DT_NONE - 1)

/* Adds to fn->order, in post-order, the blocks that the root reaches and none before it did. */
static void visit_from(struct dt_function *fn, u32 root, u32 *next_succ)
{
	DT_SCOPED dt_indexes stack = { 0 };

	fn->blocks.at[root].is_root = true;
	fn->blocks.at[root].rank = VISITED;
	dt_vec__add(&stack, root);
	while (stack.count) {
		u32 top = *dt_vec__last(&stack), next;
		const struct dt_block *block = &fn->blocks.at[top];

		if (next_succ[top] == block->nr_succs) {
			dt_vec__add(&fn->order, top);
			stack.count--;
			continue;
		}
		next = fn->succs[block->first_succ + next_succ[top]++];
		if (fn->blocks.at[next].rank == DT_NONE) {
			fn->blocks.at[next].rank = VISITED;
			dt_vec__add(&stack, next);
		}
	}
}

static bool is_filler(const struct dt_function *fn, const struct dt_block *block)
{
	return !block->nr_preds && !block->nr_succs &&
	       fn->program.insns.at[block->first].flags & DT_PADDING;
}

static void rank_blocks(struct dt_function *fn)
{
	u32 *next_succ = dt_arena__alloc(&fn->arena, fn->blocks.count, sizeof(*next_succ));
	size_t count;

	visit_from(fn, fn->refs[dt_function__insn_at(fn, fn->entry)].block, next_succ);
	/* Then blocks with no way in, and last any loop that only reaches itself. */
	for (u32 pass = 0; pass < 2; pass++) {
		for (u32 i = 0; i < fn->blocks.count; i++) {
			const struct dt_block *block = &fn->blocks.at[i];

			if (block->rank == DT_NONE && (pass || !block->nr_preds) &&
			    !is_filler(fn, block))
				visit_from(fn, i, next_succ);
		}
	}
	count = fn->order.count;
	for (u32 i = 0; i < count; i++)
		fn->blocks.at[fn->order.at[i]].rank = (u32)count - 1 - i;
	for (u32 i = 0; i < fn->blocks.count; i++) {
		if (fn->blocks.at[i].rank != DT_NONE)
			fn->order.at[fn->blocks.at[i].rank] = i;
	}
}

/* DT_NONE stands for a block above all roots. */
static u32 common_dominator(const struct dt_function *fn, u32 a, u32 b)
{
	while (a != b && a != DT_NONE && b != DT_NONE) {
		if (fn->blocks.at[a].rank > fn->blocks.at[b].rank)
			a = fn->blocks.at[a].dominator;
		else
			b = fn->blocks.at[b].dominator;
	}
	return a == b ? a : DT_NONE;
}

static bool refine_dominators(struct dt_function *fn, bool is_first_pass)
{
	bool changed = is_first_pass;

	dt_vec_for_each(index, &fn->order) {
		struct dt_block *block = &fn->blocks.at[*index];
		u32 dominator = block->is_root ? DT_NONE : VISITED;

		for (u32 i = 0; i < block->nr_preds; i++) {
			u32 pred = fn->preds[block->first_pred + i];

			if (!is_first_pass || fn->blocks.at[pred].rank < block->rank)
				dominator = dominator == VISITED ?
						    pred :
						    common_dominator(fn, dominator, pred);
		}
		changed |= block->dominator != dominator;
		block->dominator = dominator;
	}
	return changed;
}

/* A dominator comes before the blocks under it, so two sweeps lay the tree out as intervals. */
static void number_tree(struct dt_function *fn)
{
	u32 *sizes = dt_arena__alloc(&fn->arena, fn->blocks.count, sizeof(*sizes)), next_root = 1;

	for (size_t i = fn->order.count; i--;) {
		u32 index = fn->order.at[i], parent = fn->blocks.at[index].dominator;

		sizes[index]++;
		if (parent != DT_NONE)
			sizes[parent] += sizes[index];
	}
	dt_vec_for_each(index, &fn->order) {
		struct dt_block *block = &fn->blocks.at[*index];
		u32 *next = block->dominator == DT_NONE ? &next_root :
							  &fn->blocks.at[block->dominator].leave;

		block->enter = *next;
		block->leave = block->enter + 1;
		*next += sizes[*index];
	}
}

void dt_function__order_blocks(struct dt_function *fn)
{
	rank_blocks(fn);
	for (bool is_first_pass = true; refine_dominators(fn, is_first_pass);)
		is_first_pass = false;
	number_tree(fn);
}
