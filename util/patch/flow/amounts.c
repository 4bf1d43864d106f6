// SPDX-License-Identifier: GPL-2.0-or-later
/* Whether a length follows the size of a struct, through variables, members and arguments. */
#include "patch/flow/trace.h"

#define MAX_NODES 256

struct measure {
	const struct flow_graph *graph;
	const struct dt_map *records;
	flow_id open[MAX_NODES]; /* the nodes that are being measured */
	size_t nr_open, nr_visited;
	bool has_cycle;
};

static bool is_whole(struct amount amount)
{
	return amount.has_whole && !amount.has_offset && !amount.is_unknown && !amount.most;
}

static struct amount combine(enum node_kind kind, struct amount a, struct amount b)
{
	struct amount both = { a.has_whole || b.has_whole, a.has_offset || b.has_offset,
			       a.is_unknown || b.is_unknown, DT_MAX(a.most, b.most) };

	if (kind == NODE_PRODUCT && (is_whole(a) || is_whole(b)))
		return (struct amount){ .has_whole = true };
	if (kind == NODE_PRODUCT)
		both.is_unknown |=
			both.has_whole || __builtin_mul_overflow(a.most, b.most, &both.most);
	else if (kind == NODE_SUM)
		both.is_unknown |= __builtin_add_overflow(a.most, b.most, &both.most) ||
				   (both.has_whole && both.most);
	return both;
}

static struct amount measure(struct measure *m, const struct trace_step *step)
{
	enum node_kind kind = flow_graph__at(m->graph, step->node)->kind;
	struct amount result = { .is_unknown = true };
	bool is_first = true;

	for (size_t i = 0; i < m->nr_open; i++) {
		if (m->open[i] == step->node) {
			m->has_cycle = true;
			return (struct amount){ 0 };
		}
	}
	if (m->nr_visited++ >= MAX_NODES)
		return result;
	for_each_fact(fact, m->graph, step->node)
	{
		bool is_asked = fact->record && dt_map__get(m->records, fact->record);

		if (fact->kind == FACT_CONSTANT || fact->kind == FACT_OFFSET)
			return (struct amount){ is_asked && fact->kind == FACT_CONSTANT,
						is_asked && fact->kind == FACT_OFFSET, false,
						is_asked ? 0 : fact->size };
	}
	m->open[m->nr_open++] = step->node;
	for_each_edge_in(edge, m->graph, step->node)
	{
		struct trace_step next = *step;
		struct amount part = { .is_unknown = true };

		if (!trace_step__cross(&next, m->graph, edge, true))
			continue;
		if (edge->kind != EDGE_CELL)
			part = measure(m, &next);
		result = is_first ? part : combine(kind, result, part);
		is_first = false;
	}
	m->nr_open--;
	return result;
}

struct amount flow_graph__amount(const struct flow_graph *graph, flow_id node,
				 const struct trace_step *where, const struct dt_map *records)
{
	struct measure m = { .graph = graph, .records = records };
	struct trace_step step = *where;
	struct amount result = { .is_unknown = true };

	step.node = node;
	if (node)
		result = measure(&m, &step);
	/* As in `n += 8`. */
	result.is_unknown |= m.has_cycle && result.most;
	return result;
}
