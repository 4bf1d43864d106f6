// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/nulls.h"

/* How many tests on the way to a block are read. More finds a few more NULLs, at a cost for each
 * look-up. */
#define MAX_GUARDS 3

/* What the conditional instruction goes by. */
static struct dt_ref find_tested(const struct dt_function *fn, u32 insn)
{
	u32 first = dt_function__block_of(fn, insn)->first;

	while (fn->program.insns.at[insn].tested == DT_NO_REG) {
		if (insn == first || fn->program.insns.at[--insn].condition == DT_COND_OTHER)
			return DT_NO_REF;
	}
	return fn->refs[insn].tested;
}

static struct dt_ref null_on_edge(const struct dt_function *fn, u32 from, u32 to)
{
	u32 last = fn->blocks.at[from].end - 1, first = fn->blocks.at[to].first;
	const struct dt_insn *branch = &fn->program.insns.at[last];
	bool is_taken = branch->target == fn->program.insns.at[first].address;

	if (branch->flow != DT_FLOW_BRANCH || is_taken == (first == last + 1) ||
	    branch->condition != (is_taken ? DT_COND_IF_ZERO : DT_COND_IF_NONZERO))
		return DT_NO_REF;
	return fn->refs[last].tested;
}

void dt_function__find_nulls(struct dt_function *fn)
{
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		if (fn->program.insns.at[i].condition >= DT_COND_IF_ZERO)
			fn->refs[i].tested = find_tested(fn, i);
	}
	dt_vec_for_each(block, &fn->blocks)
		block->guarded = DT_NONE;
	dt_vec_for_each(index, &fn->order) {
		struct dt_block *block = &fn->blocks.at[*index];

		if (block->nr_preds == 1 && !block->is_root)
			block->null = null_on_edge(fn, fn->preds[block->first_pred], *index);
		if (block->null.node)
			block->guarded = *index;
		else if (block->dominator != DT_NONE)
			block->guarded = fn->blocks.at[block->dominator].guarded;
	}
}

static struct dt_ref given(struct dt_ref value, struct dt_ref null)
{
	return value.node == null.node && null.node > DT_NODE_CFA ?
		       (struct dt_ref){ DT_NODE_ZERO,
					(s32)((u32)value.offset - (u32)null.offset) } :
		       value;
}

static struct dt_ref value_in_block(const struct dt_function *fn, struct dt_ref value, u32 index)
{
	for (int i = 0; i < MAX_GUARDS && index != DT_NONE; i++) {
		index = fn->blocks.at[index].guarded;
		if (index == DT_NONE)
			break;
		value = given(value, fn->blocks.at[index].null);
		index = fn->blocks.at[index].dominator;
	}
	return value;
}

struct dt_ref dt_function__value_at(const struct dt_function *fn, struct dt_ref value, u32 insn)
{
	return value_in_block(fn, value, fn->refs[insn].block);
}

struct dt_ref dt_function__value_on_edge(const struct dt_function *fn, struct dt_ref value,
					 u32 from_block, u32 to_block)
{
	return value_in_block(fn, given(value, null_on_edge(fn, from_block, to_block)), from_block);
}

struct dt_ref dt_function__value_if_selected(const struct dt_function *fn,
					     const struct dt_node *select, u32 nth)
{
	u8 condition = fn->program.insns.at[select->where].condition;

	return condition == (nth ? DT_COND_IF_ZERO : DT_COND_IF_NONZERO) ?
		       given(select->inputs[nth], fn->refs[select->where].tested) :
		       select->inputs[nth];
}
