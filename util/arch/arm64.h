/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the arm64 files share: an instruction's operands, taken apart. */
#pragma once

#include "arch/arch.h"

#define DT_ARM64_FP 29
#define DT_ARM64_LR 30
#define DT_ARM64_SP 31

enum dt_arm64_operand_kind {
	DT_ARM64_OTHER,	   /* a condition or system register; see `text` */
	DT_ARM64_GENERAL,  /* reg and width; the zero register is DT_NO_REG */
	DT_ARM64_VECTOR,   /* width, which is 0 for a list */
	DT_ARM64_NUMBER,   /* number */
	DT_ARM64_MODIFIER, /* a shift or extension of the operand before, by number; see `text` */
};

struct dt_arm64_operand {
	const char *text;
	s64 number;
	u8 kind, reg, width;
};

struct dt_arm64_insn {
	struct dt_arm64_operand operands[8]; /* those past `count` are DT_ARM64_OTHER */
	unsigned int count;
	unsigned int memory, memory_end; /* the operands in brackets, if memory_end is not 0 */
	bool writes_back;		 /* [...]! */
};

void dt_arm64__parse(const struct dt_disasm_line *line, struct dt_arm64_insn *insn);
void dt_arm64__lower(const struct dt_disasm_line *line, struct dt_program *program);
struct dt_bit_op dt_arm64__bit_op(const struct dt_disasm_line *line, const struct dt_insn *insn);
