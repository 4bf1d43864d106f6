// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/location.h"

#include "track/flow/execute.h"

/* Compilers' location expressions need 3 or 4. A deeper one gives no location. */
#define STACK_DEPTH 8

struct evaluation {
	struct dt_function *fn;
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

static struct dt_ref read_register(struct evaluation *e, u8 reg)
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
	const struct dt_location_op *base = &fn->locals->frame_base;
	u8 reg = base->code == DT_LOC_REGISTER ? base->reg : DT_NO_REG;

	if (base->code == DT_LOC_CFA)
		return (struct dt_ref){ DT_NODE_CFA, 0 };
	return reg == fn->arch->sp ? fn->body_sp : reg == fn->arch->fp ? fn->body_fp : DT_NO_REF;
}

static struct dt_ref dereference(struct evaluation *e, struct dt_ref address)
{
	u32 slot = e->state ? dt_ref__slot(e->fn, address) : DT_NONE;

	if (slot == DT_NONE)
		return DT_NO_REF;
	e->inputs |= DT_SLOTS_CHANGED;
	return e->state[slot];
}

static struct dt_ref binary(struct evaluation *e, u8 code)
{
	const struct dt_ref zero = { DT_NODE_ZERO, 0 };
	struct dt_ref right = pop(e), left = pop(e);
	struct dt_function *fn = e->fn;
	const struct dt_node *node;
	s64 number;

	if (code == DT_LOC_PLUS || code == DT_LOC_MINUS)
		return dt_ref__sum(fn, left, right, code == DT_LOC_PLUS ? 1 : -1);
	if (!dt_ref__constant(fn, right, &number))
		return DT_NO_REF;
	if (code == DT_LOC_TIMES)
		return dt_ref__sum(fn, zero, left, number);
	if (code == DT_LOC_SHIFT_LEFT && (u64)number <= 32)
		return dt_ref__sum(fn, zero, left, (s64)1 << number);
	if (code == DT_LOC_AND && number == UINT32_MAX)
		return dt_ref__narrow(fn, left);
	/* gcc extends a sign as (x << 32) >> 32. */
	node = dt_function__node(fn, left.node);
	if (code == DT_LOC_SHIFT_RIGHT && number == 32 && !left.offset &&
	    node->kind == DT_NODE_SUM && node->a == DT_NODE_ZERO && node->imm == (s64)1 << 32)
		return dt_ref__narrow(fn, (struct dt_ref){ node->b, 0 });
	return DT_NO_REF;
}

static struct dt_ref operate(struct evaluation *e, const struct dt_location_op *op)
{
	struct dt_function *fn = e->fn;

	switch (op->code) {
	case DT_LOC_REGISTER:
		e->is_value = true;
		return read_register(e, op->reg);
	case DT_LOC_BASED:
		return dt_ref__offset(fn, read_register(e, op->reg), op->number);
	case DT_LOC_ENTRY:
		return op->reg == DT_NO_REG ? DT_NO_REF : dt_ref__entry(fn, op->reg);
	case DT_LOC_NUMBER:
		return dt_ref__number(fn, op->number);
	case DT_LOC_ADDRESS:
		return dt_ref__address(fn, (u64)op->number);
	case DT_LOC_FRAME:
		return dt_ref__offset(fn, frame_base(e), op->number);
	case DT_LOC_CFA:
		return (struct dt_ref){ DT_NODE_CFA, 0 };
	case DT_LOC_OFFSET:
		return dt_ref__offset(fn, pop(e), op->number);
	case DT_LOC_LOAD:
		return dereference(e, pop(e));
	case DT_LOC_COPY:
		return e->depth ? e->stack[e->depth - 1] : DT_NO_REF;
	case DT_LOC_IS_VALUE:
		e->is_value = true;
		return pop(e);
	case DT_LOC_UNKNOWN:
		e->has_failed = true;
		return DT_NO_REF;
	default:
		return binary(e, op->code);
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
	struct evaluation e = { .fn = fn, .state = state };
	u64 bits = 0;

	pieces->count = 0;
	for (u32 i = 0; i < location->nr_ops; i++) {
		const struct dt_location_op *op = &fn->locals->ops.at[location->first_op + i];

		if (op->code == DT_LOC_PIECE) {
			e.has_failed |= (u64)op->number < 64; /* too small for a pointer */
			end_piece(&e, pieces, bits / 8, false);
			bits += (u64)op->number;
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

	if (dt_function__variable(fn, location->variable)->is_list)
		return false;
	dt_location__evaluate(fn, location, NULL, &pieces);
	if (pieces.count != 1)
		return false;
	*address = pieces.at[0].ref;
	return pieces.at[0].in_memory && pieces.at[0].is_whole && dt_ref__is_frame(fn, *address);
}
