// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/skid.h"

/* Jumps that are passed on the way back. Each more is a weaker guess at what stalled. */
#define MAX_JUMPS_BACK 3

static bool is_adjacent(const struct dt_function *fn, u32 insn)
{
	const struct dt_insn *insns = fn->program.insns.at;

	return insn && insns[insn - 1].address + insns[insn - 1].length == insns[insn].address;
}

u32 dt_function__unfuse(const struct dt_function *fn, u32 insn)
{
	const struct dt_insn *insns = fn->program.insns.at;

	if (insns[insn].flow == DT_FLOW_BRANCH && is_adjacent(fn, insn) &&
	    insn > dt_function__block_of(fn, insn)->first && insns[insn - 1].flags & DT_FUSES &&
	    dt_insn__touches_memory(&insns[insn - 1]))
		return insn - 1;
	return insn;
}

/* The ways into a block that a loop takes count before the one that enters the loop. */
static u32 last_before_block(const struct dt_function *fn, const struct dt_block *block,
			     enum dt_verdict *otherwise)
{
	u32 chosen = DT_NONE, touching = 0;
	bool is_loop = false;

	for (u32 i = 0; i < block->nr_preds; i++)
		is_loop |= dt_block__dominates(block,
					       &fn->blocks.at[fn->preds[block->first_pred + i]]);
	for (u32 i = 0; i < block->nr_preds; i++) {
		const struct dt_block *pred = &fn->blocks.at[fn->preds[block->first_pred + i]];
		u32 last = dt_function__unfuse(fn, pred->end - 1);
		bool touches = dt_insn__touches_memory(&fn->program.insns.at[last]);

		if (is_loop && !dt_block__dominates(block, pred))
			continue;
		if (touches || chosen == DT_NONE)
			chosen = last;
		touching += touches;
	}
	*otherwise = DT_SKID_UNKNOWN;
	return touching > 1 ? DT_NONE : chosen;
}

u32 dt_function__patched_at(const struct dt_function *fn, u64 address, enum dt_verdict *otherwise)
{
	u32 index = dt_function__insn_from(fn, address) - 1;
	const struct dt_insn *insn = index == DT_NONE ? NULL : &fn->program.insns.at[index];

	*otherwise = DT_NO_INSN;
	if (!insn || !(insn->flags & DT_PATCHED) || address - insn->address >= insn->length)
		return DT_NONE;
	*otherwise = DT_SKID_UNKNOWN;
	return insn->flags & DT_UNMASKS ? DT_NONE : index;
}

u32 dt_function__stalled(const struct dt_function *fn, u32 insn, enum dt_verdict *otherwise)
{
	const struct dt_block *block = dt_function__block_of(fn, insn);
	const struct dt_insn *insns = fn->program.insns.at;
	enum dt_verdict transfer = fn->arch->entry_cfa ? DT_STACK_OPERATION : DT_NO_MEM_OPS;
	u32 before;

	if (insns[insn].flags & DT_REPEATS)
		return insn;
	*otherwise = transfer; /* the call that came here */
	if (insns[insn].address == fn->entry && !block->nr_preds)
		return DT_NONE;
	before = insn > block->first ? insn - 1 : last_before_block(fn, block, otherwise);
	if (before == DT_NONE)
		return DT_NONE;
	if (insns[before].flags & DT_UNMASKS) {
		*otherwise = DT_SKID_UNKNOWN;
		return DT_NONE;
	}
	/* After sti, one more instruction runs before an interrupt can come. */
	if (is_adjacent(fn, before) && insns[before - 1].flags & DT_DELAYS) {
		*otherwise = DT_SKID_UNKNOWN;
		return DT_NONE;
	}
	if (insns[before].flow == DT_FLOW_CALL && !(insns[before].flags & DT_PATCHED)) {
		*otherwise = transfer; /* the callee's return */
		return DT_NONE;
	}
	return dt_function__unfuse(fn, before);
}
