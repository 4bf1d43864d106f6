// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/conditions.h"

/* Instructions from a comparison back to its load, and blocks from an access back to its guard. */
#define MAX_LOOK_BACK 32
#define MAX_GUARDS 24

static const struct dt_block *sole_predecessor(const struct dt_function *fn,
					       const struct dt_block *block)
{
	return block->nr_preds == 1 && !block->is_root ?
		       &fn->blocks.at[fn->preds[block->first_pred]] :
		       NULL;
}

/* Also of a pair, whose address may first be put in the scratch register. */
static bool is_first_of_load(const struct dt_function *fn, u32 insn, const struct dt_op *op)
{
	return op->kind == DT_OP_LOAD && fn->program.insns.at[insn].flags & DT_READS &&
	       op->sum.offset ==
		       (op->sum.base == DT_SCRATCH ? 0 : fn->program.insns.at[insn].memory.offset);
}

struct dt_origin dt_function__trace(const struct dt_function *fn, u32 insn, u8 reg)
{
	struct dt_origin origin = { .insn = insn };

	if (reg == DT_IN_MEMORY)
		return (struct dt_origin){ .kind = DT_ORIGIN_LOAD, .insn = insn };
	for (int steps = 0; steps < MAX_LOOK_BACK && reg < DT_SCRATCH; steps++) {
		const struct dt_block *block = dt_function__block_of(fn, insn);
		const struct dt_op *op;

		origin.reg = reg;
		if (fn->program.insns.at[insn].address == fn->entry) {
			origin.kind = DT_ORIGIN_ENTRY;
			break;
		}
		if (insn == block->first && !(block = sole_predecessor(fn, block)))
			break;
		origin.insn = insn =
			insn == dt_function__block_of(fn, insn)->first ? block->end - 1 : insn - 1;
		if (fn->refs[insn].call != DT_NONE &&
		    fn->calls.at[fn->refs[insn].call].clobbers >> reg & 1) {
			origin.kind = DT_ORIGIN_CALL;
			break;
		}
		if (!(op = dt_function__write_of(fn, insn, reg)))
			continue;
		if (op->kind > DT_OP_NARROW || op->sum.index != DT_NO_REG) {
			struct dt_bit_op bits = dt_function__bit_op(fn, insn);

			if (is_first_of_load(fn, insn, op) ||
			    (bits.kind == DT_BITS_MASK && bits.source == DT_IN_MEMORY &&
			     bits.other == DT_NO_REG))
				origin.kind = DT_ORIGIN_LOAD;
			break;
		}
		origin.number = dt_add(origin.number, op->sum.offset);
		reg = op->sum.base;
		if (reg == DT_NO_REG && op->sum.special <= DT_SPECIAL_IMAGE)
			origin.kind = DT_ORIGIN_CONSTANT;
	}
	return origin;
}

/* A jump through a table, where just one entry leads to the block. */
static bool condition_by_table(const struct dt_function *fn, const struct dt_block *block,
			       struct dt_branch_condition *condition)
{
	u8 index = fn->program.insns.at[block->table_load - 1].memory.index;

	condition->word = dt_function__trace(fn, block->table_load - 1, index);
	condition->value = (u64)dt_sub(block->table_entry - 1, condition->word.number);
	condition->is_equal = true;
	return condition->word.kind > DT_ORIGIN_CONSTANT;
}

/* rustc tells two variants apart by the lowest bit alone. */
static bool is_test_of_two(struct dt_bit_op op)
{
	return op.kind == DT_BITS_MASK && op.target == DT_NO_REG && op.number == 1;
}

bool dt_function__condition(const struct dt_function *fn, const struct dt_block *block,
			    struct dt_branch_condition *condition)
{
	const struct dt_block *pred = sole_predecessor(fn, block);
	const struct dt_insn *insns = fn->program.insns.at, *branch;
	struct dt_origin other, swapped;
	struct dt_bit_op op;
	u32 at;

	if (!pred)
		return false;
	if (block->table_entry)
		return condition_by_table(fn, block, condition);
	at = pred->end - 1;
	branch = &insns[at];
	if (branch->flow != DT_FLOW_BRANCH || branch->condition < DT_COND_IF_ZERO ||
	    (branch->target == insns[block->first].address) == (block->first == pred->end))
		return false;
	op = dt_function__bit_op(fn, at);
	while (op.kind != DT_BITS_COMPARE && !is_test_of_two(op)) {
		if (at == pred->first ||
		    (at + 1 < pred->end && insns[at].condition != DT_COND_KEPT &&
		     !(insns[at].flags & DT_PADDING)))
			return false;
		op = dt_function__bit_op(fn, --at);
	}
	op.number = op.kind == DT_BITS_COMPARE ? op.number : 0;
	condition->word = dt_function__trace(fn, at, op.source);
	other = op.other == DT_NO_REG ?
			(struct dt_origin){ .kind = DT_ORIGIN_CONSTANT, .number = (s64)op.number } :
			dt_function__trace(fn, at, op.other);
	if (condition->word.kind == DT_ORIGIN_CONSTANT) {
		swapped = condition->word;
		condition->word = other;
		other = swapped;
	}
	condition->value = (u64)dt_sub(other.number, condition->word.number);
	condition->is_equal = (branch->condition == DT_COND_IF_ZERO) != (block->first == pred->end);
	return other.kind == DT_ORIGIN_CONSTANT && condition->word.kind > DT_ORIGIN_CONSTANT;
}

static const struct dt_member *member_in_role(struct dt_type *body, u8 role, u64 value, u64 mask)
{
	for (const struct dt_member *m = body->members; m < body->members + body->nr_members; m++) {
		if (m->role == role && !((m->case_value ^ value) & mask))
			return m;
	}
	return NULL;
}

static bool rules_out(const struct dt_function *fn, const struct dt_branch_condition *condition,
		      struct dt_type *body, const struct dt_member *variant)
{
	/* A comparison may look at only the low half of what was loaded. */
	u64 mask = dt_low_bits((u64)8 * DT_MIN(fn->program.insns.at[condition->word.insn].size, 4));
	const struct dt_member *named = member_in_role(body, DT_VARIANT, condition->value, mask);

	if (!condition->is_equal)
		return named == variant;
	return named ? named != variant : variant->role == DT_VARIANT;
}

static bool allows_variant(const struct dt_function *fn, u32 insn, struct dt_ref object,
			   struct dt_type *body, const struct dt_member *variant)
{
	const struct dt_member *tag = member_in_role(body, DT_DISCRIMINANT, 0, 0);
	u32 index = fn->refs[insn].block;
	struct dt_branch_condition condition;

	for (int i = 0; tag && i < MAX_GUARDS && index != DT_NONE; i++) {
		const struct dt_block *block = &fn->blocks.at[index];

		if (dt_function__condition(fn, block, &condition) &&
		    condition.word.kind == DT_ORIGIN_LOAD &&
		    fn->refs[condition.word.insn].address.node == object.node &&
		    fn->refs[condition.word.insn].address.offset ==
			    object.offset + (s64)tag->offset &&
		    rules_out(fn, &condition, body, variant))
			return false;
		index = block->dominator;
	}
	return true;
}

bool dt_function__allows(const struct dt_function *fn, u32 insn, struct dt_ref address,
			 const struct dt_member_chain *chain)
{
	for (const struct dt_step *step = chain->steps + 1; step < chain->steps + chain->depth;
	     step++) {
		struct dt_ref object = { address.node,
					 (s32)(address.offset - (chain->offset - step[-1].start)) };

		if (step->member && step->member->role >= DT_VARIANT &&
		    !allows_variant(fn, insn, object, dt_type__body(step[-1].type), step->member))
			return false;
	}
	return true;
}
