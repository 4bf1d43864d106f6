// SPDX-License-Identifier: GPL-2.0-or-later
#include "arch/arm64.h"

struct dt_bit_op dt_arm64__bit_op(const struct dt_disasm_line *line, const struct dt_insn *insn)
{
	const char *name = line->name;
	const struct dt_arm64_operand *o;
	struct dt_arm64_insn text;
	struct dt_bit_op op;
	int at;

	dt_arm64__parse(line, &text);
	o = text.operands;
	at = (int)(o[2].number & 63);
	op = (struct dt_bit_op){ DT_BITS_MASK, o[0].reg, o[1].reg,
				 DT_NO_REG,    0,	 dt_low_bits((u64)8 * o[0].width) };
	if (text.memory == 1 && !(insn->flags & DT_ATOMIC)) {
		op.source = insn->flags & DT_WRITES ? o[0].reg : DT_IN_MEMORY;
		op.target = insn->flags & DT_WRITES ? DT_IN_MEMORY : o[0].reg;
		op.number = dt_low_bits((u64)8 * insn->size);
	} else if (dt_is_one_of(name, "cmp cbz cbnz") && o[2].kind != DT_ARM64_MODIFIER) {
		op = (struct dt_bit_op){
			DT_BITS_COMPARE, DT_NO_REG, o[0].reg,
			o[1].reg,	 0,	    name[1] == 'm' ? (u64)o[1].number : 0
		};
	} else if (dt_is_one_of(name, "tst tbz tbnz") && o[1].kind == DT_ARM64_NUMBER) {
		op = (struct dt_bit_op){
			DT_BITS_MASK,
			DT_NO_REG,
			o[0].reg,
			DT_NO_REG,
			0,
			name[1] == 's' ? (u64)o[1].number : (u64)1 << (o[1].number & 63)
		};
	} else if (!strcmp(name, "orr")) {
		op.kind = DT_BITS_OR;
		op.other = o[2].reg;
		op.number = (u64)o[2].number;
	} else if (!strcmp(name, "and") && o[2].kind == DT_ARM64_GENERAL && text.count == 3) {
		op.other = o[2].reg;
	} else if (o[2].kind != DT_ARM64_NUMBER) {
		op.kind = !strcmp(name, "mov") && o[1].kind == DT_ARM64_GENERAL ? DT_BITS_MASK :
										  DT_BITS_OTHER;
	} else if (dt_is_one_of(name, "and ands")) {
		op.number = (u64)o[2].number;
	} else if (dt_is_one_of(name, "lsr asr ubfx sbfx")) {
		op.shift = at;
		op.number = name[1] == 'b' ? dt_low_bits((u64)o[3].number) : op.number >> at;
	} else if (dt_is_one_of(name, "lsl ubfiz sbfiz")) {
		op.shift = -at;
		op.number = name[1] == 'b' ? dt_low_bits((u64)o[3].number) << at : op.number;
	} else if (dt_is_one_of(name, "bfi bfxil")) {
		op.source = op.target;
		op.number &= ~(dt_low_bits((u64)o[3].number) << (name[2] == 'i' ? at : 0));
	} else {
		op.kind = DT_BITS_OTHER;
	}
	return op;
}
