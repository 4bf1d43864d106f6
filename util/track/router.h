/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the routes of a frozen function's accesses. Most end at once, at a member of the user's
 * struct. For the first that does not, it works out the terms (terms.h) of all values, again and
 * again until nothing changes. So no route depends on which others were asked for.
 */
#pragma once

#include "track/choose.h"
#include "track/terms.h"

/* It starts as { fn }. */
struct dt_router {
	const struct dt_function *fn;
	struct dt_value *values; /* by node */
	struct dt_arena arena;
};

/* Without `is_typed`, the answer found no type that can be trusted. */
struct dt_route dt_router__access(struct dt_router *router, u32 insn, bool is_typed);
struct dt_argument dt_router__argument(struct dt_router *router, struct dt_ref value, u32 insn);
void dt_router__free(struct dt_router *router);
