/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the recipes (util/recipe.h) of a function's accesses. */
#pragma once

#include "recipe.h"
#include "track/function.h"

/* The last stage of the analysis: those of the instructions that overwrite a part of their address.
 */
void dt_function__find_recipes(struct dt_function *fn);
/*
 * For the access `insn`, with the registers as they are before instruction `sampled`: that is the
 * access itself, one that follows it, or DT_NONE for the first of the function that it calls.
 * Returns false if there is none.
 */
bool dt_function__recipe(const struct dt_function *fn, u32 insn, u32 sampled,
			 struct dt_recipe *recipe);
/* Equal for the addresses in one block that differ by a constant; 0 for none. */
u32 dt_function__anchor(const struct dt_function *fn, u32 insn);
/* Whether the code goes on to store to the address that the instruction loads from. */
bool dt_function__updates(const struct dt_function *fn, u32 insn);
