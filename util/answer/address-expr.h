/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How to work out an instruction's data address from a sample's registers. A timer's sample has
 * those from after the instruction, which may have overwritten its own base or index:
 *
 *	movslq %ecx,%rax
 *	mov    (%rdx,%rax,4),%eax	%rdx + 4 * (the low half of %rcx)
 */
#pragma once

#include "arch/arch.h"

#define DT_MAX_ADDRESS_TERMS 4

/* scale * ((a register or a word of the stack + addend) & mask) */
struct dt_address_term {
	s64 scale, addend;
	u64 mask;
	s32 stack_offset; /* from the stack pointer */
	u8 reg;		  /* DT_NO_REG for a word of the stack */
	/* It may be a 32-bit number, of which it is not known how it was widened. So it must not be
	 * negative. */
	bool may_be_narrow;
};

struct dt_address_expr {
	struct dt_address_term terms[DT_MAX_ADDRESS_TERMS];
	s64 constant;
	u8 count;
	bool is_in_object; /* the constant is an address of the link, and moves with the object */
};

/* What a sample holds. Each returns false for what it lacks. */
struct dt_sample_state {
	bool (*read_register)(const void *context, u8 reg, u64 *value);
	bool (*read_stack)(const void *context, s64 offset, u64 *value);
	const void *context;
	u64 bias; /* from the object's addresses to those at run time */
};

/* Returns 0 if the sample does not give it. */
u64 dt_address_expr__evaluate(const struct dt_address_expr *expr,
			      const struct dt_sample_state *state);
