// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch/flow/graph.h"

flow_id flow_graph__add_node(struct flow_graph *graph, enum node_kind kind)
{
	dt_vec__add(&graph->nodes, (struct flow_node){ .kind = (u8)kind });
	if (kind == NODE_RECORD)
		dt_vec__last(&graph->nodes)->record =
			dt_arena__alloc(&graph->arena, 1, sizeof(struct flow_record));
	return (flow_id)graph->nodes.count;
}

flow_id flow_graph__node(struct flow_graph *graph, u64 key, enum node_kind kind)
{
	flow_id *node = dt_map__get(&graph->by_key, key);

	if (!node) {
		node = dt_arena__alloc(&graph->arena, 1, sizeof(*node));
		*node = flow_graph__add_node(graph, kind);
		dt_map__set(&graph->by_key, key, node);
	}
	return *node;
}

void flow_graph__add_edge(struct flow_graph *graph, struct flow_edge edge)
{
	if (!edge.from || !edge.to || (edge.from == edge.to && edge.kind == EDGE_ASSIGN))
		return;
	edge.next_out = flow_graph__at(graph, edge.from)->first_out;
	edge.next_in = flow_graph__at(graph, edge.to)->first_in;
	dt_vec__add(&graph->edges, edge);
	flow_graph__at(graph, edge.from)->first_out = (flow_id)graph->edges.count;
	flow_graph__at(graph, edge.to)->first_in = (flow_id)graph->edges.count;
}

void flow_graph__add_fact(struct flow_graph *graph, struct flow_fact fact)
{
	if (!fact.node)
		return;
	fact.next = flow_graph__at(graph, fact.node)->first_fact;
	dt_vec__add(&graph->facts, fact);
	flow_graph__at(graph, fact.node)->first_fact = (flow_id)graph->facts.count;
}

void flow_graph__free(struct flow_graph *graph)
{
	dt_vec_for_each(node, &graph->nodes) {
		if (!node->record)
			continue;
		dt_vec__free(&node->record->holders);
		dt_vec__free(&node->record->referrers);
	}
	dt_vec__free(&graph->nodes);
	dt_vec__free(&graph->edges);
	dt_vec__free(&graph->facts);
	dt_vec__free(&graph->watched);
	dt_map__free(&graph->by_key);
	dt_map__free(&graph->watched_lines);
	dt_arena__free(&graph->arena);
}
