/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Works out something of each needed node from its operands, until nothing changes. */
#pragma once

#include "track/flow/function.h"

/* A node that changes more often than this is given up. */
#define DT_MAX_CHANGES 8

/* Types and paths are each a problem. The progress of node n is n strides after the first. */
struct dt_problem {
	const struct dt_function *fn;
	const struct dt_progress *first;
	size_t stride;
};

/* `solve` updates the progress of a node that is out of date, and returns whether it changed. */
void dt_problem__solve(struct dt_problem problem, bool (*solve)(void *context, u32 node),
		       void *context);
/* The latest changed_at of the nodes that a value is made of; DT_NONE if one is not solved yet. */
u32 dt_problem__last_change(const struct dt_problem *problem, u32 node, int depth);

static inline struct dt_problem dt_problem__of_types(const struct dt_function *fn)
{
	return (struct dt_problem){ fn, &dt_function__node(fn, 0)->progress,
				    sizeof(struct dt_node) };
}
