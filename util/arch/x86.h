/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the x86-64 files share: an instruction in AT&T syntax, taken apart. */
#pragma once

#include "arch/arch.h"

enum {
	DT_X86_AX,
	DT_X86_DX,
	DT_X86_CX,
	DT_X86_BX,
	DT_X86_SI,
	DT_X86_DI,
	DT_X86_BP,
	DT_X86_SP,
	DT_X86_R8,
	DT_X86_R9,
	DT_X86_R10,
	DT_X86_R11,
	DT_X86_IP = 16,
	DT_X86_XMM0,
};

enum dt_x86_operand_kind {
	DT_X86_OTHER,
	DT_X86_GENERAL,	  /* reg, width */
	DT_X86_VECTOR,	  /* reg, width; only the low 8 bytes are tracked */
	DT_X86_IMMEDIATE, /* sum.offset */
	DT_X86_MEMORY,	  /* sum */
	DT_X86_TARGET,	  /* sum.offset */
};

struct dt_x86_operand {
	struct dt_sum sum;
	u8 kind, reg, width;
	bool is_high; /* %ah and its like */
};

struct dt_x86_insn {
	char name[24];
	struct dt_x86_operand operands[5]; /* the destination is last */
	unsigned int count;
	bool is_locked, repeats, is_broadcast;
};

/* `next` is the address after the instruction, from which %rip counts. */
void dt_x86__parse(const struct dt_disasm_line *line, u64 next, struct dt_x86_insn *insn);
/* A register by name, without its %. Returns the text after it. */
const char *dt_x86__parse_register(const char *name, struct dt_x86_operand *operand);
void dt_x86__lower(const struct dt_disasm_line *line, struct dt_program *program);

struct dt_bit_op dt_x86__bit_op(const struct dt_disasm_line *line, const struct dt_insn *insn);

struct dt_x86_data {
	u8 size; /* 0 if the name does not tell */
	bool is_float;
};

/* `name` is without AVX's leading v, and `width` that of the widest register. */
struct dt_x86_data dt_x86__vector_data(const char *name, u8 width);
struct dt_x86_data dt_x86__x87_data(const char *name);
u8 dt_x86__suffix_width(char suffix);
