// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/field/bit-fields.h"

#include "track/flow/conditions.h"

/* Instructions between a load and its last mask or its store. More finds a few in large blocks. */
#define MAX_SPAN 16

/* Bits are numbered from the loaded address. */
struct held {
	u64 bits; /* of the memory, that the register still has */
	u64 set;
	int shift; /* its bit 0 is this one */
	bool is_held, is_passed_on;
};

struct scan {
	const struct dt_function *fn;
	struct held registers[DT_REGS];
	struct dt_ref address;
	u64 used, changed;
	u32 store; /* that put it back, or DT_NONE */
};

static u64 shifted(u64 bits, int left)
{
	return dt_abs(left) > 63 ? 0 : left < 0 ? bits >> -left : bits << left;
}

static void drop(struct scan *s, u8 reg)
{
	struct held *held = &s->registers[reg];

	if (held->is_held && !held->is_passed_on)
		s->used |= held->bits;
	held->is_held = false;
}

static struct held take(struct scan *s, u8 place, u32 insn, bool is_first)
{
	struct held held = { 0 };

	if (place == DT_IN_MEMORY && is_first)
		return (struct held){ .bits = dt_low_bits((u64)8 *
							  s->fn->program.insns.at[insn].size),
				      .is_held = true };
	if (place < DT_REGS) {
		held = s->registers[place];
		held.is_passed_on = false;
		s->registers[place].is_passed_on = true;
	}
	return held;
}

static void store(struct scan *s, u32 insn, struct held value)
{
	struct dt_ref address = s->fn->refs[insn].address;
	u64 covered =
		shifted(dt_low_bits((u64)8 * s->fn->program.insns.at[insn].size), value.shift);

	if (address.node != s->address.node ||
	    ((s64)address.offset - s->address.offset) * 8 != value.shift) {
		s->used |= value.bits;
		return;
	}
	s->changed = (covered & ~value.bits) | value.set;
	s->store = insn;
}

/* Where no bits overlap, compilers add them. */
static struct dt_bit_op sum_as_or(const struct dt_function *fn, const struct dt_insn *insn)
{
	const struct dt_op *op = insn->nr_ops == 1 ? &fn->program.ops.at[insn->first_op] : NULL;

	if (!op || op->kind > DT_OP_NARROW || op->sum.index == DT_NO_REG)
		return (struct dt_bit_op){ 0 };
	return (struct dt_bit_op){ DT_BITS_OR, op->reg, op->sum.base, op->sum.index, 0, 0 };
}

static void step(struct scan *s, u32 index, bool is_first)
{
	const struct dt_insn *insn = &s->fn->program.insns.at[index];
	struct dt_bit_op op = dt_function__bit_op(s->fn, index);
	struct held value = { 0 };

	if (op.kind == DT_BITS_OTHER)
		op = sum_as_or(s->fn, insn);
	if (op.kind == DT_BITS_MASK && op.other != DT_NO_REG) {
		struct dt_origin mask = dt_function__trace(s->fn, index, op.other);

		op.number = mask.kind == DT_ORIGIN_CONSTANT ? (u64)mask.number : UINT64_MAX;
	}
	if (op.kind == DT_BITS_MASK || op.kind == DT_BITS_OR)
		value = take(s, op.source, index, is_first);
	if (op.kind == DT_BITS_MASK) {
		value.shift += op.shift;
		value.bits &= shifted(op.number, value.shift);
	} else if (op.kind == DT_BITS_OR && !value.is_held) {
		value = take(s, op.other, index, is_first);
	} else if (op.kind == DT_BITS_OR && op.other == DT_NO_REG) {
		value.set |= shifted(op.number, value.shift);
	}
	for (u32 i = 0; i < insn->nr_ops; i++) {
		const struct dt_op *effect = &s->fn->program.ops.at[insn->first_op + i];

		if (effect->kind != DT_OP_STORE)
			drop(s, effect->reg);
	}
	if (value.is_held && op.target == DT_IN_MEMORY)
		store(s, index, value);
	else if (value.is_held && op.target < DT_REGS)
		s->registers[op.target] = value;
	else if (value.is_held)
		s->used |= value.bits;
}

static struct scan follow_load(const struct dt_function *fn, u32 load)
{
	struct scan s = { .fn = fn, .address = fn->refs[load].address, .store = DT_NONE };
	u32 end = DT_MIN(dt_function__block_of(fn, load)->end, load + MAX_SPAN);

	for (u32 i = load; i < end && s.store == DT_NONE; i++) {
		if (fn->program.insns.at[i].flow == DT_FLOW_CALL)
			break;
		step(&s, i, i == load);
	}
	for (u8 reg = 0; reg < DT_REGS; reg++)
		drop(&s, reg);
	return s;
}

/* Counted from the instruction's own address; 0 if the code does not tell. */
static u64 bits_meant(const struct dt_function *fn, u32 insn)
{
	u32 first = dt_function__block_of(fn, insn)->first;
	struct dt_ref address = fn->refs[insn].address;
	struct scan s;

	if (fn->program.insns.at[insn].flags & DT_READS) {
		s = follow_load(fn, insn);
		return s.store == DT_NONE ? s.used : s.changed;
	}
	for (u32 load = insn; load-- > first && insn - load < MAX_SPAN;) {
		if (!(fn->program.insns.at[load].flags & DT_READS) ||
		    fn->refs[load].address.node != address.node ||
		    dt_abs((s64)fn->refs[load].address.offset - address.offset) >= DT_POINTER_SIZE)
			continue;
		s = follow_load(fn, load);
		if (s.store == insn)
			return shifted(s.changed, (s.address.offset - address.offset) * 8);
	}
	return 0;
}

struct dt_member *dt_function__bit_field(const struct dt_function *fn, u32 insn,
					 const struct dt_member_chain *chain)
{
	const struct dt_step *leaf = dt_member_chain__leaf(chain), *owner = leaf - 1;
	struct dt_member *members = dt_type__members(owner->type);
	struct dt_type *body = dt_type__body(owner->type);
	u64 all = dt_low_bits((u64)8 * fn->program.insns.at[insn].size),
	    meant = body->overlaps ? 0 : bits_meant(fn, insn);
	bool is_told = meant && meant != all;
	struct dt_member *found = NULL;

	for (struct dt_member *m = members; !body->overlaps && m < members + body->nr_members;
	     m++) {
		s64 distance = owner->start + (s64)m->offset - chain->offset;

		if (!m->bits || dt_abs(distance) > DT_POINTER_SIZE ||
		    !((is_told ? meant : all) &
		      shifted(dt_low_bits(m->bits), (int)distance * 8 + m->first_bit)))
			continue;
		if (is_told || found)
			return is_told ? m : NULL;
		found = m;
	}
	return found ? found : leaf->member;
}
