// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/fixed-point.h"

#include "track/flow/values.h"

/* How deeply nested additions are followed. A deeper one counts as unrelated to its terms. */
#define MAX_DEPTH 8

static const struct dt_progress *progress_of(const struct dt_problem *problem, u32 node)
{
	return (const void *)((const char *)problem->first + node * problem->stride);
}

u32 dt_problem__last_change(const struct dt_problem *problem, u32 index, int depth)
{
	const struct dt_node *node = dt_function__node(problem->fn, index);
	const struct dt_progress *own = progress_of(problem, index);
	u32 a, b;

	if (node->kind != DT_NODE_SUM || depth == MAX_DEPTH)
		return node->kind >= DT_NODE_AND && !own->solved_at ? DT_NONE : own->changed_at;
	a = dt_problem__last_change(problem, node->a, depth + 1);
	b = dt_problem__last_change(problem, node->b, depth + 1);
	return DT_MAX(DT_MAX(a, b), own->changed_at);
}

static bool is_stale(const struct dt_problem *problem, u32 index)
{
	const struct dt_node *node = dt_function__node(problem->fn, index);
	const struct dt_progress *own = progress_of(problem, index);

	for (u32 n = 0; own->solved_at && n < dt_node__count_operands(problem->fn, node); n++) {
		u32 change =
			dt_problem__last_change(problem, dt_node__operand(problem->fn, node, n), 0);

		if (change != DT_NONE && change > own->solved_at)
			return own->changes <= DT_MAX_CHANGES;
	}
	return !own->solved_at;
}

void dt_problem__solve(struct dt_problem problem, bool (*solve)(void *context, u32 node),
		       void *context)
{
	for (bool changed = true; changed;) {
		changed = false;
		dt_vec_for_each(index, &problem.fn->solved)
			changed |= is_stale(&problem, *index) && solve(context, *index);
	}
}
