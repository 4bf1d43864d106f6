// SPDX-License-Identifier: GPL-2.0-or-later
/* What all parts of the reader add to the graph with. */
#include "patch/flow/reader.h"

static bool is_record(const struct flow_reader *r, flow_id node)
{
	return node && flow_graph__at(r->graph, node)->kind == NODE_RECORD;
}

void flow__add_edge(struct flow_reader *r, struct flow_edge edge, CXCursor cursor)
{
	bool converts = is_record(r, edge.from) || is_record(r, edge.to);

	if (!edge.from || !edge.to || (edge.from == edge.to && edge.kind != EDGE_BYTES))
		return;
	edge.is_of_library = converts && edge.kind != EDGE_CELL && r->in.is_of_library;
	if (converts || edge.amount)
		edge.place = unit__start(r->unit, cursor);
	flow_graph__add_edge(r->graph, edge);
}

void flow__assign(struct flow_reader *r, flow_id from, flow_id to, CXCursor cursor)
{
	flow__add_edge(r, (struct flow_edge){ from, to, .kind = EDGE_ASSIGN }, cursor);
}

void flow__add_fact(struct flow_reader *r, struct flow_fact fact, CXCursor cursor)
{
	fact.is_of_library = r->in.is_of_library;
	if (fact.kind != FACT_CONSTANT)
		fact.place = unit__start(r->unit, cursor);
	flow_graph__add_fact(r->graph, fact);
}

void flow__add_unknown(struct flow_reader *r, flow_id node, const char *words, CXCursor cursor)
{
	flow__add_fact(r, (struct flow_fact){ node, .kind = FACT_UNKNOWN, .words = words }, cursor);
}

void flow__watch(struct flow_reader *r, flow_id pointer, CXCursor cursor)
{
	struct source_location place = pointer && r->graph->watched_lines.count ?
					       unit__place(r->unit, cursor) :
					       (struct source_location){ 0 };
	void *line = place.file ? dt_map__get(&r->graph->watched_lines,
					      line_key(place.file, place.line)) :
				  NULL;

	if (line)
		dt_vec__add(&r->graph->watched, (struct watched_pointer){ pointer, line });
}

flow_id flow__new_node(struct flow_reader *r)
{
	return flow_graph__add_node(r->graph, NODE_LOCAL);
}

flow_id flow__pointer_to(struct flow_reader *r, flow_id cell, CXCursor cursor)
{
	flow_id pointer = flow__new_node(r);

	flow__add_edge(r, (struct flow_edge){ pointer, cell, .kind = EDGE_CELL }, cursor);
	return pointer;
}

bool type__may_hold_address(CXType type)
{
	return type.kind == CXType_Pointer || type.kind == CXType_Atomic ||
	       (type__is_integer(type) && type__size(type) == sizeof(void *));
}

flow_id flow__load(struct flow_reader *r, flow_id pointer, CXType type, CXCursor cursor)
{
	flow_id cell;

	if (type.kind == CXType_Record || type__is_array(type) || type__is_function(type))
		return pointer;
	cell = flow__temporary(r, type);
	flow__add_fact(r,
		       (struct flow_fact){ pointer, .kind = FACT_ACCESS, .size = type__size(type) },
		       cursor);
	if (type.kind == CXType_Vector)
		flow__add_fact(r,
			       (struct flow_fact){ pointer, .kind = FACT_ALIGNED,
						   .size = type__size(type) },
			       cursor);
	if (type__may_hold_address(type))
		flow__add_edge(r, (struct flow_edge){ pointer, cell, .kind = EDGE_CELL }, cursor);
	return cell;
}
