// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/x86.h"

static bool is(const char *name, const char *stem)
{
	size_t length = strlen(stem);

	return !strncmp(name, stem, length) &&
	       (!name[length] || (strchr("bwlq", name[length]) && !name[length + 1]));
}

static u8 place_of(const struct dt_x86_operand *operand)
{
	return operand->kind == DT_X86_MEMORY  ? DT_IN_MEMORY :
	       operand->kind == DT_X86_GENERAL ? operand->reg :
						 DT_NO_REG;
}

static u64 bits_of(const struct dt_x86_operand *operand, const struct dt_insn *insn)
{
	return dt_low_bits((u64)8 * (operand->kind == DT_X86_MEMORY ? insn->size : operand->width));
}

struct dt_bit_op dt_x86__bit_op(const struct dt_disasm_line *line, const struct dt_insn *insn)
{
	const struct dt_x86_operand *first, *last;
	struct dt_x86_insn text;
	struct dt_bit_op op;
	bool is_constant;
	u64 all;

	dt_x86__parse(line, insn->address + insn->length, &text);
	if (text.count != 1 && text.count != 2)
		return (struct dt_bit_op){ 0 };
	first = text.operands;
	last = first + text.count - 1;
	is_constant = first->kind == DT_X86_IMMEDIATE || text.count == 1;
	all = bits_of(last, insn) << 8 * last->is_high;
	op = (struct dt_bit_op){ DT_BITS_MASK,
				 place_of(last),
				 place_of(last),
				 DT_NO_REG,
				 0,
				 text.count == 1 ?
					 1 :
					 (u64)first->sum.offset << 8 * last->is_high & all };
	if (dt_starts_with(text.name, "mov") && !is_constant) {
		op.source = place_of(first);
		op.shift = 8 * first->is_high;
		op.number = bits_of(first, insn);
	} else if (is(text.name, "cmp") || is(text.name, "or")) {
		op.kind = text.name[0] == 'c' ? DT_BITS_COMPARE : DT_BITS_OR;
		op.other = is_constant ? DT_NO_REG : place_of(first);
	} else if (is(text.name, "test") && !is_constant && place_of(first) == place_of(last)) {
		op.kind = DT_BITS_COMPARE;
		op.number = 0;
	} else if (is_constant && (is(text.name, "test") || is(text.name, "bt"))) {
		op.target = DT_NO_REG;
		op.number = text.name[0] == 'b' ? (u64)1 << (op.number & 63) : op.number;
	} else if (is_constant && is(text.name, "and")) {
		/* A write to a byte or a word leaves the rest of the register as it is. */
		op.number |= last->kind == DT_X86_GENERAL && last->width < 4 ? ~all : 0;
	} else if (is(text.name, "and") && last->kind == DT_X86_GENERAL) {
		op.source = first->kind == DT_X86_MEMORY ? DT_IN_MEMORY : op.target;
		op.other = first->kind == DT_X86_MEMORY ? op.target : place_of(first);
	} else if (is_constant && (is(text.name, "shr") || is(text.name, "sar"))) {
		op.shift = (int)(op.number & 63);
		op.number = all >> op.shift;
	} else if (is_constant && is(text.name, "shl")) {
		op.shift = -(int)(op.number & 63);
		op.number = all;
	} else {
		op.kind = DT_BITS_OTHER;
	}
	return op;
}
