// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A struct's size may go into any length, since that follows it. Code that tests the number, or
 * keeps only a part of it, may have room only for today's:
 *
 *	void *slab_alloc(size_t size) { return size <= 64 ? take_slot() : NULL; }
 */
#include "patch/layout/survey.h"

static bool carries_number(const struct flow_edge *edge)
{
	return edge->kind != EDGE_CELL && edge->kind != EDGE_BYTES && edge->kind != EDGE_BASE;
}

void trace_sizes(struct target *t, const struct flow_graph *graph, const struct dt_map *held)
{
	DT_SCOPED_TABLE nodes = DT_TABLE(u64, u64);

	dt_vec_for_each(fact, &graph->facts) {
		if (fact->kind == FACT_CONSTANT && !fact->is_of_library &&
		    dt_map__get(held, fact->record))
			dt_table__findnew(&nodes, &(u64){ fact->node });
	}
	for (size_t i = 0; i < nodes.count && !t->constraints.forbids_growth; i++) {
		flow_id node = (flow_id) * (u64 *)dt_table__at(&nodes, i);

		for_each_fact(fact, graph, node)
		{
			if (fact->kind == FACT_BOUNDED && !fact->is_of_library)
				target__forbid_growth(t, fact->place, fact->words);
		}
		for_each_edge_out(edge, graph, node)
		{
			if (carries_number(edge) && !flow_graph__at(graph, edge->to)->record)
				dt_table__findnew(&nodes, &(u64){ edge->to });
		}
	}
}
