/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fills a dt_surroundings. */
#pragma once

#include "answer/surroundings.h"
#include "track/flow/nest.h"

struct dt_surroundings dt_function__surroundings(const struct dt_function *fn,
						 const struct dt_nest *nests, u32 insn);

/* steps.c. What each pass of the loop adds to the node, as in a dt_surroundings. */
s32 dt_function__step(const struct dt_function *fn, const struct dt_nest *nests, u32 loop,
		      u32 node);

/* origin.c */
struct dt_found_origin {
	enum dt_address_origin origin;
	u32 insn;     /* from which on it is known, or DT_NONE */
	u8 variables; /* a bit for each of those being looked into that it comes from */
};

struct dt_found_origin dt_function__origin(const struct dt_function *fn,
					   const struct dt_nest *nests, u32 loop, u32 node);

/* Whether the loop makes the value anew in each pass. Sums are made of other values. */
static inline bool dt_node__is_made_in(const struct dt_function *fn, const struct dt_nest *nests,
				       u32 loop, const struct dt_node *node)
{
	u32 insn = node->kind == DT_NODE_RESULT ? fn->calls.at[node->a].insn : node->where;

	return node->kind > DT_NODE_FRAME && insn != DT_NONE &&
	       dt_nest__holds(nests, loop, fn->refs[insn].block);
}
