/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the values that may point where a given one does: those that it comes from, and those that
 * any of these go to. A value that enters a function by one call leaves it by the same, so a helper
 * does not mix up its callers.
 */
#pragma once

#include "patch/flow/graph.h"

#define MAX_CALLS 4

struct trace_step {
	flow_id node;
	u8 is_backward;
	u8 depth;	      /* 1 for a pointer to such a pointer, and so on */
	u16 mode;	      /* the tracer's own */
	u32 calls[MAX_CALLS]; /* that it is in, the innermost first */
};

struct tracer {
	const struct flow_graph *graph;
	/* Whether to go on to `next`, whose mode it may change. */
	bool (*follows)(struct tracer *tracer, const struct trace_step *step,
			const struct flow_edge *edge, struct trace_step *next);
	void (*meets)(struct tracer *tracer, const struct trace_step *step,
		      const struct flow_fact *fact);
	bool only_sources; /* it does not turn to where they go */
	bool is_done;	   /* a callback may set it */
	struct source_location
		origin; /* the last place in the user's files on the way to the step */
};

typedef DT_VEC(struct trace_step) trace_steps;

/* Returns false if there is too much to follow. */
bool tracer__run(struct tracer *tracer, const trace_steps *starts);

/* What a number may be, as a count of bytes. */
struct amount {
	bool has_whole;	 /* a multiple of the size of one of the structs that were asked for */
	bool has_offset; /* offsetof() in one */
	bool is_unknown;
	u64 most; /* of any other part */
};

/* amounts.c. `records` has the nodes of the structs as its keys. */
struct amount flow_graph__amount(const struct flow_graph *graph, flow_id node,
				 const struct trace_step *where, const struct dt_map *records);

/* Moves a step over an edge. Returns false if it would leave a function by another call. */
bool trace_step__cross(struct trace_step *step, const struct flow_graph *graph,
		       const struct flow_edge *edge, bool is_backward);
