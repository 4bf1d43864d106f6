// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/address-expr.h"

#include "track/flow/values.h"

/* How many instructions are undone to recover an overwritten register. */
#define MAX_DEPTH 4
/* In instructions, from a load to the store that makes it an update. */
#define UPDATE_SPAN 24

struct builder {
	const struct dt_function *fn;
	const struct dt_ref *state; /* after the instruction */
	u32 insn;
	struct dt_address_expr expr;
};

static bool add_term(struct dt_address_expr *expr, struct dt_address_term term)
{
	if (expr->count == DT_MAX_ADDRESS_TERMS)
		return false;
	expr->terms[expr->count++] = term;
	return true;
}

static bool add_register(struct dt_address_expr *expr, u8 reg, s64 scale, bool is_narrow)
{
	return add_term(expr, (struct dt_address_term){ .scale = scale,
							.mask = is_narrow ? UINT32_MAX : UINT64_MAX,
							.reg = reg,
							.may_be_narrow = is_narrow });
}

/* Code that is not optimised loads a variable anew for each use, and its word still holds it. */
static bool is_still_in_frame(const struct builder *c, const struct dt_node *node)
{
	const struct dt_function *fn = c->fn;

	if (node->kind != DT_NODE_LOAD || node->inputs[0].node != c->state[fn->arch->sp].node ||
	    fn->refs[node->where].block != fn->refs[c->insn].block || node->where > c->insn)
		return false;
	for (u32 i = node->where; i <= c->insn; i++) {
		const struct dt_insn *insn = &fn->program.insns.at[i];
		struct dt_ref address = fn->refs[i].address;

		if (insn->flags & DT_STACK || insn->flow == DT_FLOW_CALL ||
		    (insn->flags & DT_WRITES && address.node == node->inputs[0].node &&
		     (!insn->size ||
		      (u64)(node->inputs[0].offset - address.offset + DT_POINTER_SIZE - 1) <
			      insn->size + DT_POINTER_SIZE - 1u)))
			return false;
	}
	return true;
}

/* A register or a word of the stack that holds the node, plus some constant. */
static bool find_holder(const struct builder *c, u32 index, struct dt_address_term *found)
{
	const struct dt_function *fn = c->fn;
	struct dt_ref sp = c->state[fn->arch->sp];

	for (u8 reg = 0; reg < fn->arch->nr_sampled; reg++) {
		if (c->state[reg].node == index && !(reg && reg == fn->arch->toc)) {
			*found = (struct dt_address_term){ .addend = -(s64)c->state[reg].offset,
							   .reg = reg };
			return true;
		}
	}
	*found = (struct dt_address_term){ .reg = DT_NO_REG };
	for (u32 i = 0; i < fn->slots.count; i++) {
		const struct dt_stack_slot *slot = &fn->slots.at[i];

		if (c->state[DT_REGS + i].node == index && !slot->has_escaped &&
		    slot->key >> 32 == sp.node) {
			found->addend = -(s64)c->state[DT_REGS + i].offset;
			found->stack_offset = (s32)(slot->key - dt_slot_key(sp));
			return true;
		}
	}
	found->stack_offset =
		(s32)dt_sub(dt_function__node(fn, index)->inputs[0].offset, sp.offset);
	return is_still_in_frame(c, dt_function__node(fn, index));
}

static bool add_part_of(struct builder *c, struct dt_ref whole, u64 mask, s64 scale)
{
	struct dt_address_term term;

	if (dt_ref__kind(c->fn, whole) <= DT_NODE_FRAME || !find_holder(c, whole.node, &term))
		return false;
	term.scale = scale;
	term.addend = dt_add(term.addend, whole.offset);
	term.mask = mask;
	term.may_be_narrow = true;
	return add_term(&c->expr, term);
}

static bool add_node(struct builder *c, u32 index, s64 scale, int depth)
{
	const struct dt_node *node = dt_function__node(c->fn, index);

	if (node->kind == DT_NODE_ZERO || node->kind == DT_NODE_CONST ||
	    node->kind == DT_NODE_ADDRESS) {
		if (node->kind == DT_NODE_ADDRESS && (scale != 1 || c->expr.is_in_object))
			return false;
		c->expr.is_in_object |= node->kind == DT_NODE_ADDRESS;
		c->expr.constant = dt_add(c->expr.constant, dt_mul(node->imm, scale));
		return true;
	}
	/* One node stands for any CPU's offset. */
	if (node->kind == DT_NODE_NONE || node->kind == DT_NODE_CPU || depth == MAX_DEPTH)
		return false;
	if (node->kind <= DT_NODE_FRAME) {
		struct dt_address_term term;

		if (!find_holder(c, index, &term))
			return false;
		term.scale = scale;
		term.mask = UINT64_MAX;
		return add_term(&c->expr, term);
	}
	if (add_part_of(c, (struct dt_ref){ index, 0 }, UINT64_MAX, scale))
		return true;
	if (node->kind == DT_NODE_NARROW)
		return add_part_of(c, (struct dt_ref){ node->a, (s32)node->imm }, UINT32_MAX,
				   scale);
	if (node->kind == DT_NODE_AND)
		return add_part_of(c, node->inputs[0], (u64)node->imm, scale);
	return node->kind == DT_NODE_SUM && add_node(c, node->a, scale, depth + 1) &&
	       add_node(c, node->b, dt_mul(scale, node->imm), depth + 1);
}

/* The parts of the address that no general register holds. */
static bool start(const struct dt_function *fn, const struct dt_insn *insn,
		  struct dt_address_expr *expr)
{
	*expr = (struct dt_address_expr){ .constant = insn->memory.offset,
					  .is_in_object =
						  insn->memory.special == DT_SPECIAL_IMAGE };
	if (insn->flags & (DT_SCATTERS | DT_PATCHED))
		return false;
	if (insn->memory.special == DT_SPECIAL_TOC)
		return add_register(expr, fn->arch->toc, 1, false);
	if (insn->memory.special == DT_SPECIAL_THREAD && fn->arch->thread)
		return add_register(expr, fn->arch->thread, 1, false);
	return insn->memory.special <= DT_SPECIAL_IMAGE;
}

/* The kernel's plain numbers move with it if they are its addresses, and a module's are made up. */
static bool finish(const struct dt_function *fn, struct dt_address_expr *expr)
{
	u64 constant = (u64)expr->constant;

	if (fn->object->is_module)
		return !expr->is_in_object && dt_abs(expr->constant) < DT_MODULE_BASE;
	if (fn->object->is_kernel && constant >> 63 && dt_object__section_at(fn->object, constant))
		expr->is_in_object = true;
	/* Thread-local variables and those of other objects have made-up addresses too. */
	return !expr->is_in_object || dt_object__section_at(fn->object, constant) || expr->count;
}

static bool overwrites_address(const struct dt_function *fn, u32 index)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];

	return dt_insn__touches_memory(insn) && insn->flow == DT_FLOW_NEXT &&
	       (dt_function__write_of(fn, index, insn->memory.base) ||
		dt_function__write_of(fn, index, insn->memory.index));
}

static bool add_lost(struct builder *c, u8 reg, struct dt_ref before, s64 scale, bool is_narrow)
{
	if (reg == DT_NO_REG)
		return true;
	if (!dt_function__write_of(c->fn, c->insn, reg))
		return add_register(&c->expr, reg, scale, is_narrow);
	if (is_narrow)
		return add_part_of(
			c,
			dt_ref__kind(c->fn, before) == DT_NODE_NARROW && !before.offset ?
				(struct dt_ref){ dt_function__node(c->fn, before.node)->a,
						 (s32)dt_function__node(c->fn, before.node)->imm } :
				before,
			UINT32_MAX, scale);
	c->expr.constant = dt_add(c->expr.constant, dt_mul(before.offset, scale));
	/* What the GOT holds for another object's variable is made up. */
	return add_node(c, before.node, scale, 0) &&
	       (!c->expr.is_in_object ||
		dt_object__section_at(c->fn->object, (u64)c->expr.constant));
}

static void undo_insn(struct dt_machine *machine, u32 index)
{
	struct dt_function *fn = machine->fn;
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_sum sum = insn->memory;
	struct dt_ref base = sum.base < DT_REGS ? machine->state[sum.base] : DT_NO_REF,
		      other = sum.index < DT_REGS ? machine->state[sum.index] : DT_NO_REF;
	struct builder c = { .fn = fn, .state = machine->state, .insn = index };

	dt_machine__execute(machine, index);
	if (start(fn, insn, &c.expr) && add_lost(&c, sum.base, base, 1, false) &&
	    add_lost(&c, sum.index, other, sum.scale, insn->flags & DT_NARROW_INDEX) &&
	    finish(fn, &c.expr))
		dt_map__set(&fn->address_exprs, index,
			    dt_arena__copy(&fn->arena, &c.expr, 1, sizeof(c.expr)));
}

void dt_function__find_address_exprs(struct dt_function *fn)
{
	struct dt_ref *state = dt_arena__alloc(&fn->arena, fn->width, sizeof(*state));

	dt_vec_for_each(index, &fn->order) {
		const struct dt_block *block = &fn->blocks.at[*index];
		struct dt_machine machine = { .fn = fn, .state = state };
		u32 end = block->end;

		while (end > block->first && !overwrites_address(fn, end - 1))
			end--;
		memcpy(state, dt_function__entry_state(fn, *index), fn->width * sizeof(*state));
		for (u32 i = block->first; i < end; i++) {
			dt_machine__prepare(&machine, i);
			if (overwrites_address(fn, i))
				undo_insn(&machine, i);
			else
				dt_machine__execute(&machine, i);
		}
	}
}

/* Where ways meet, the code may have come by another, and the registers then mean something else.
 */
static bool holds_on_all_ways(const struct dt_function *fn, u32 insn, u32 sampled,
			      const struct dt_address_expr *expr)
{
	const struct dt_block *block = dt_function__block_of(fn, sampled);
	const struct dt_ref *left = dt_function__exit_state(fn, fn->refs[insn].block),
			    *met = dt_function__entry_state(fn, fn->refs[sampled].block);

	if (sampled != block->first || block->nr_preds + block->is_root < 2)
		return true;
	for (u8 i = 0; i < expr->count; i++) {
		u8 reg = expr->terms[i].reg;

		if (reg == DT_NO_REG || !met[reg].node || !dt_ref__equal(left[reg], met[reg]))
			return false;
	}
	return true;
}

bool dt_function__address_expr(const struct dt_function *fn, u32 index, u32 sampled,
			       struct dt_address_expr *expr)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_sum sum = insn->memory;
	const struct dt_address_expr *built = dt_map__get(&fn->address_exprs, index);

	if (sampled != index && overwrites_address(fn, index)) {
		if (!built)
			return false;
		*expr = *built;
	} else if (!start(fn, insn, expr) ||
		   (sum.base != DT_NO_REG && !add_register(expr, sum.base, 1, false)) ||
		   (sum.index != DT_NO_REG &&
		    !add_register(expr, sum.index, sum.scale, insn->flags & DT_NARROW_INDEX)) ||
		   !finish(fn, expr)) {
		return false;
	}
	/* A call has pushed its return address by the time of the sample. */
	if (sampled == DT_NONE)
		return sum.base != fn->arch->sp;
	return sampled == index || holds_on_all_ways(fn, index, sampled, expr);
}

static bool is_same_value(const struct dt_function *fn, struct dt_ref a, struct dt_ref b, int depth)
{
	const struct dt_node *x = dt_function__node(fn, a.node), *y = dt_function__node(fn, b.node);

	if (a.offset != b.offset || x->kind != y->kind || a.node == b.node || depth == MAX_DEPTH)
		return a.node && dt_ref__equal(a, b);
	if (x->kind == DT_NODE_LOAD)
		return is_same_value(fn, x->inputs[0], y->inputs[0], depth + 1);
	return x->kind == DT_NODE_SUM && x->imm == y->imm &&
	       is_same_value(fn, (struct dt_ref){ x->a, 0 }, (struct dt_ref){ y->a, 0 },
			     depth + 1) &&
	       is_same_value(fn, (struct dt_ref){ x->b, 0 }, (struct dt_ref){ y->b, 0 }, depth + 1);
}

u32 dt_function__base_id(const struct dt_function *fn, u32 insn)
{
	u32 own = fn->refs[insn].address.node, first = dt_function__block_of(fn, insn)->first;
	const struct dt_node *node = dt_function__node(fn, own);

	if (node->kind <= DT_NODE_FRAME)
		return 0;
	/* Code that is not optimised loads a variable anew for each use. The first load stands for
	 * all. */
	for (u32 i = node->where;
	     node->kind == DT_NODE_LOAD && dt_ref__is_frame(fn, node->inputs[0]) && i-- > first;) {
		if (!dt_ref__equal(fn->refs[i].address, node->inputs[0]))
			continue;
		if (fn->program.insns.at[i].flags & DT_WRITES)
			break;
		own = dt_function__word_moved(fn, i).node;
	}
	return own;
}

bool dt_function__updates(const struct dt_function *fn, u32 insn)
{
	u32 end = DT_MIN(dt_function__block_of(fn, insn)->end, insn + UPDATE_SPAN);

	for (u32 i = insn + 1; i < end; i++) {
		if (fn->program.insns.at[i].flags & DT_WRITES &&
		    is_same_value(fn, fn->refs[insn].address, fn->refs[i].address, 0))
			return true;
	}
	return false;
}
