/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Paths through what a function returns: into its callees, and out to its callers. */
#pragma once

#include "track/path/solve.h"

/* Whether the function returns the value, or only NULL or an error, once it has come to `insn`. */
bool dt_function__returns(const struct dt_function *fn, u32 node, u32 insn);
/*
 * To a place in what a call returned, as the callee reached it. `place` has the offset and size.
 * Returns false if that gives no name.
 */
bool dt_path_solver__result_path(struct dt_path_solver *solver, const struct dt_node *result,
				 struct dt_argument_root place, struct dt_path *path);
/* To what a value points to, by the member that a callee puts it in. Returns false if there is
 * none. */
bool dt_function__kept_path(const struct dt_function *fn, u32 node, struct dt_path *path);
