// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/flow/trace.h"

#define MAX_STEPS (1 << 21)
#define MAX_DEPTH 3

struct reached {
	struct trace_step step;
	struct source_location origin;
};

static void reach(struct dt_table *steps, const struct trace_step *step,
		  struct source_location origin)
{
	struct reached *reached = dt_table__findnew(steps, step);

	reached->origin = reached->origin.file ? reached->origin : origin;
}

bool trace_step__cross(struct trace_step *step, const struct flow_graph *graph,
		       const struct flow_edge *edge, bool is_backward)
{
	enum node_kind kind;

	if (edge->kind == (is_backward ? EDGE_RESULT : EDGE_ARGUMENT)) {
		memmove(step->calls + 1, step->calls, (MAX_CALLS - 1) * sizeof(*step->calls));
		step->calls[0] = edge->call;
	} else if (edge->kind == EDGE_RESULT || edge->kind == EDGE_ARGUMENT) {
		if (step->calls[0] && step->calls[0] != edge->call)
			return false;
		memmove(step->calls, step->calls + 1, (MAX_CALLS - 1) * sizeof(*step->calls));
		step->calls[MAX_CALLS - 1] = 0;
	}
	step->node = is_backward ? edge->from : edge->to;
	kind = flow_graph__at(graph, step->node)->kind;
	if (kind == NODE_STORED || kind == NODE_RECORD)
		memset(step->calls, 0, sizeof(step->calls));
	return true;
}

static void follow(struct tracer *tracer, struct dt_table *steps, const struct trace_step *step,
		   const struct flow_edge *edge, bool is_incoming)
{
	struct trace_step next = *step;

	if (edge->kind == EDGE_CELL) {
		/* Whatever else is stored through a pointer to it may be there in its place. */
		if (is_incoming ? step->depth == MAX_DEPTH : !step->depth || step->is_backward)
			return;
		next.depth = (u8)(is_incoming ? step->depth + 1 : step->depth - 1);
		next.is_backward = true;
	} else if (edge->kind == EDGE_BYTES) {
		if (step->is_backward)
			return;
		next.is_backward = true;
	} else if (edge->kind == EDGE_OPERAND || is_incoming != step->is_backward) {
		return;
	}
	if (trace_step__cross(&next, tracer->graph, edge, is_incoming) &&
	    tracer->follows(tracer, step, edge, &next))
		reach(steps, &next,
		      edge->place.file && edge->place.file->name ? edge->place : tracer->origin);
}

bool tracer__run(struct tracer *tracer, const trace_steps *starts)
{
	DT_SCOPED_TABLE steps = DT_TABLE(struct reached, struct trace_step);
	const struct flow_graph *graph = tracer->graph;

	dt_vec_for_each(start, starts)
		dt_table__findnew(&steps, start);
	for (size_t i = 0; i < steps.count && !tracer->is_done; i++) {
		struct trace_step step = *(struct trace_step *)dt_table__at(&steps, i),
				  turned = step;

		if (steps.count > MAX_STEPS)
			return false;
		tracer->origin = ((struct reached *)dt_table__at(&steps, i))->origin;
		turned.is_backward = false;
		if (step.depth || !tracer->only_sources)
			reach(&steps, &turned, tracer->origin);
		for_each_fact(fact, graph, step.node)
		{
			if (flow_fact__holds(fact, graph))
				tracer->meets(tracer, &step, fact);
		}
		for_each_edge_in(edge, graph, step.node) follow(tracer, &steps, &step, edge, true);
		for_each_edge_out(edge, graph, step.node)
			follow(tracer, &steps, &step, edge, false);
	}
	return true;
}
