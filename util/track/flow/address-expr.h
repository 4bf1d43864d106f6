/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the address expressions (util/answer/address-expr.h) of a function's accesses. */
#pragma once

#include "answer/address-expr.h"
#include "track/flow/function.h"

/* The last stage of the analysis: those of the instructions that overwrite a part of their address.
 */
void dt_function__find_address_exprs(struct dt_function *fn);
/*
 * For the access `insn`, with the registers as they are before instruction `sampled`: that is the
 * access itself, one that follows it, or DT_NONE for the first of the function that it calls.
 * Returns false if there is none.
 */
bool dt_function__address_expr(const struct dt_function *fn, u32 insn, u32 sampled,
			       struct dt_address_expr *expr);
/* Equal for the addresses in one block that differ by a constant; 0 for none. */
u32 dt_function__base_id(const struct dt_function *fn, u32 insn);
/* Whether the code goes on to store to the address that the instruction loads from. */
bool dt_function__updates(const struct dt_function *fn, u32 insn);
