/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the paths of a frozen function's accesses. Most end at once, at a member of the user's
 * struct. For the first that does not, it works out the terms (base-pointer.h) of all values, again
 * and again until nothing changes. So no path depends on which others were asked for.
 */
#pragma once

#include "track/infer/choose.h"
#include "track/path/base-pointer.h"

/* How deeply calls are followed whose arguments are the results of others. */
#define DT_MAX_CALLS 4

/* It starts as { fn }. */
struct dt_path_solver {
	const struct dt_function *fn;
	struct dt_value *values; /* by node */
	u32 *loops;
	struct dt_nest *nests;
	unsigned int depth; /* of the calls that are being looked into */
	u32 clock;
	struct dt_arena arena;
};

/* Without `is_typed`, the answer found no type that can be trusted. */
struct dt_path dt_path_solver__access(struct dt_path_solver *solver, u32 insn, bool is_typed);
/*
 * For an instruction that touches no memory. All that a loop of strlen does is to go through its
 * string, wherever the samples fall. So this has the argument root of the access before it in a
 * loop.
 */
struct dt_path dt_path_solver__nearby(struct dt_path_solver *solver, u32 insn);
struct dt_argument dt_path_solver__argument(struct dt_path_solver *solver, struct dt_ref value,
					    u32 insn);
void dt_path_solver__free(struct dt_path_solver *solver);
