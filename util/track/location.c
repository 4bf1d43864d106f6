// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/location.h"

#include "track/execute.h"

#define STACK_DEPTH 8

struct evaluation {
	struct dt_function *fn;
	Dwarf_Attribute *attribute;
	const struct dt_ref *state; /* NULL outside any instruction */
	struct dt_ref stack[STACK_DEPTH];
	u32 depth;
	u64 inputs;
	bool is_value, has_failed;
};

static void push(struct evaluation *e, struct dt_ref ref)
{
	if (e->depth < STACK_DEPTH)
		e->stack[e->depth++] = ref;
	else
		e->has_failed = true;
}

static struct dt_ref pop(struct evaluation *e)
{
	return e->depth ? e->stack[--e->depth] : DT_NO_REF;
}

static struct dt_ref read_register(struct evaluation *e, u64 reg)
{
	const struct dt_function *fn = e->fn;

	if (reg >= DT_SCRATCH)
		return DT_NO_REF;
	e->inputs |= (u64)1 << reg;
	if (e->state)
		return e->state[reg];
	return reg == fn->arch->sp ? fn->body_sp : reg == fn->arch->fp ? fn->body_fp : DT_NO_REF;
}

/* A frame base in a register is meant for the body, also while the prologue or a push moves it. */
static struct dt_ref frame_base(struct evaluation *e)
{
	const struct dt_function *fn = e->fn;
	int reg = fn->frame_base ? dt_op__register(fn->frame_base) : -1;

	if (fn->frame_base && fn->frame_base->atom == DW_OP_call_frame_cfa)
		return (struct dt_ref){ DT_NODE_CFA, 0 };
	return reg == fn->arch->sp ? fn->body_sp : reg == fn->arch->fp ? fn->body_fp : DT_NO_REF;
}

static struct dt_ref entry_value(struct evaluation *e, const Dwarf_Op *op)
{
	Dwarf_Attribute inner;
	size_t count;
	Dwarf_Op *ops;
	int reg;

	if (dwarf_getlocation_attr(e->attribute, op, &inner) ||
	    dwarf_getlocation(&inner, &ops, &count) || count != 1)
		return DT_NO_REF;
	reg = dt_op__register(ops);
	return reg >= 0 && reg < DT_SCRATCH ? dt_ref__entry(e->fn, (u8)reg) : DT_NO_REF;
}

static struct dt_ref dereference(struct evaluation *e, struct dt_ref address)
{
	u32 slot = e->state ? dt_ref__slot(e->fn, address) : DT_NONE;

	if (slot == DT_NONE)
		return DT_NO_REF;
	e->inputs |= DT_SLOTS_CHANGED;
	return e->state[slot];
}

static struct dt_ref binary(struct evaluation *e, u8 atom)
{
	const struct dt_ref zero = { DT_NODE_ZERO, 0 };
	struct dt_ref right = pop(e), left = pop(e);
	struct dt_function *fn = e->fn;
	const struct dt_node *node;
	s64 number;

	if (atom == DW_OP_plus || atom == DW_OP_minus)
		return dt_ref__sum(fn, left, right, atom == DW_OP_plus ? 1 : -1);
	if (!dt_ref__constant(fn, right, &number))
		return DT_NO_REF;
	if (atom == DW_OP_mul)
		return dt_ref__sum(fn, zero, left, number);
	if (atom == DW_OP_shl && (u64)number <= 32)
		return dt_ref__sum(fn, zero, left, (s64)1 << number);
	if (atom == DW_OP_and && number == UINT32_MAX)
		return dt_ref__narrow(fn, left);
	/* gcc extends a sign as (x << 32) >> 32. */
	node = dt_function__node(fn, left.node);
	if (atom == DW_OP_shra && number == 32 && !left.offset && node->kind == DT_NODE_SUM &&
	    node->a == DT_NODE_ZERO && node->imm == (s64)1 << 32)
		return dt_ref__narrow(fn, (struct dt_ref){ node->b, 0 });
	return DT_NO_REF;
}

static struct dt_ref operate(struct evaluation *e, const Dwarf_Op *op)
{
	struct dt_function *fn = e->fn;
	u64 address;

	if (dt_op__register(op) >= 0) {
		e->is_value = true;
		return read_register(e, (u64)dt_op__register(op));
	}
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return dt_ref__offset(fn, read_register(e, op->atom - DW_OP_breg0),
				      (s64)op->number);
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return dt_ref__number(fn, op->atom - DW_OP_lit0);
	if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		return dt_ref__number(fn, (s64)op->number);
	switch (op->atom) {
	case DW_OP_fbreg:
		return dt_ref__offset(fn, frame_base(e), (s64)op->number);
	case DW_OP_call_frame_cfa:
		return (struct dt_ref){ DT_NODE_CFA, 0 };
	case DW_OP_plus_uconst:
		return dt_ref__offset(fn, pop(e), (s64)op->number);
	case DW_OP_plus:
	case DW_OP_minus:
	case DW_OP_mul:
	case DW_OP_shl:
	case DW_OP_shra:
	case DW_OP_and:
		return binary(e, op->atom);
	case DW_OP_deref:
		return dereference(e, pop(e));
	case DW_OP_dup:
		push(e, e->depth ? e->stack[e->depth - 1] : DT_NO_REF);
		return pop(e);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return entry_value(e, op);
	case DW_OP_stack_value:
		e->is_value = true;
		return pop(e);
	case DW_OP_GNU_uninit:
		return pop(e);
	default:
		if (dt_op__address(e->attribute, op, &address))
			return dt_ref__address(fn, address);
		e->has_failed = true;
		return DT_NO_REF;
	}
}

static void end_piece(struct evaluation *e, struct dt_pieces *pieces, u64 offset, bool is_whole)
{
	if (!e->has_failed && e->depth == 1 && e->stack[0].node && pieces->count < DT_MAX_PIECES &&
	    offset <= INT32_MAX)
		pieces->at[pieces->count++] =
			(struct dt_piece){ e->stack[0], (u32)offset, !e->is_value, is_whole };
	e->depth = 0;
	e->is_value = e->has_failed = false;
}

void dt_location__evaluate(struct dt_function *fn, const struct dt_location *location,
			   const struct dt_ref *state, struct dt_pieces *pieces)
{
	struct evaluation e = { .fn = fn,
				.attribute = &fn->variables.at[location->variable].location,
				.state = state };
	u64 bits = 0;

	pieces->count = 0;
	for (const Dwarf_Op *op = location->ops; op < location->ops + location->nr_ops; op++) {
		if (op->atom == DW_OP_piece || op->atom == DW_OP_bit_piece) {
			e.has_failed |= op->atom == DW_OP_bit_piece || op->number < 8;
			end_piece(&e, pieces, bits / 8, false);
			bits += op->number * (op->atom == DW_OP_piece ? 8 : 1);
		} else if (!e.has_failed) {
			push(&e, operate(&e, op));
		}
	}
	if (!bits)
		end_piece(&e, pieces, 0, true);
	pieces->inputs = e.inputs;
}

bool dt_location__is_home(struct dt_function *fn, const struct dt_location *location,
			  struct dt_ref *address)
{
	struct dt_pieces pieces;

	if (fn->variables.at[location->variable].is_list)
		return false;
	dt_location__evaluate(fn, location, NULL, &pieces);
	if (pieces.count != 1)
		return false;
	*address = pieces.at[0].ref;
	return pieces.at[0].in_memory && pieces.at[0].is_whole && dt_ref__is_frame(fn, *address);
}
