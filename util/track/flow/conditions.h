/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the comparisons on the way to a block say of a word that was loaded, or passed in. */
#pragma once

#include "track/flow/function.h"

/* Where a register's value comes from, by reading backwards. */
struct dt_origin {
	enum {
		DT_ORIGIN_NOWHERE,
		DT_ORIGIN_CONSTANT,
		DT_ORIGIN_LOAD,
		DT_ORIGIN_ENTRY,
		DT_ORIGIN_CALL
	} kind;
	u32 insn;   /* the load or call */
	u8 reg;	    /* at the entry, or after the call */
	s64 number; /* that is added to it */
};

/* The origin of the register, or of DT_IN_MEMORY, just before the instruction. */
struct dt_origin dt_function__trace(const struct dt_function *fn, u32 insn, u8 reg);

struct dt_branch_condition {
	struct dt_origin word;
	u64 value;
	bool is_equal; /* else it is known to differ */
};

/* Returns false if the block has several ways in, or its way says nothing. */
bool dt_function__condition(const struct dt_function *fn, const struct dt_block *block,
			    struct dt_branch_condition *condition);

/* Whether the variants of Rust enums on the chain may be there. The chain is to `address`. */
bool dt_function__allows(const struct dt_function *fn, u32 insn, struct dt_ref address,
			 const struct dt_member_chain *chain);
