/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Routes through what a function returns: into its callees, and out to its callers. */
#pragma once

#include "track/router.h"

/* Whether the function returns the value, or only NULL or an error, once it has come to `insn`. */
bool dt_function__returns(const struct dt_function *fn, u32 node, u32 insn);
/*
 * To a place in what a call returned, as the callee reached it. `place` has the offset and size.
 * Returns false if that gives no name.
 */
bool dt_router__result_route(struct dt_router *router, const struct dt_node *result,
			     struct dt_hole place, struct dt_route *route);
/* To what a value points to, by the member that a callee puts it in. Returns false if there is
 * none. */
bool dt_function__kept_route(const struct dt_function *fn, u32 node, struct dt_route *route);
