// SPDX-License-Identifier: GPL-2.0-or-later
/* The address of one member may be used to reach its neighbours. */
#include "patch/flow/trace.h"
#include "patch/layout/survey.h"

#define SEVERAL "works on several members at once"
#define NEEDS_ALIGNMENT "needs a member to be more aligned than its type says"

struct member_tracer {
	struct tracer tracer;
	struct target *target;
	const struct dt_map *held;
	size_t field;
	const struct flow_fact *member;
};

static void reach(struct member_tracer *m, u64 length, struct source_location place,
		  const char *why)
{
	u64 start = m->member->start;
	u64 end = start + DT_MIN(length, UINT32_MAX);

	if (!m->member->size || length <= m->member->size)
		return;
	target__pin_bytes(m->target, start, end, place, why);
	/* It may go on into the next object of an array. */
	if (end > m->target->abi.size)
		target__keep_size(m->target, place, why);
}

static void meet_step(struct member_tracer *m, const struct flow_edge *edge, struct amount amount)
{
	const char *why = "may read them as an array";

	if (edge->scale != m->member->size) {
		target__pin(m->target, 0, SIZE_MAX, edge->place,
			    "computes with the address of a member");
		target__keep_size(m->target, edge->place, "computes with the address of a member");
		return;
	}
	target__pin_alike(m->target, m->field, edge->place, why);
	reach(m,
	      amount.is_unknown ? UINT64_MAX : (DT_MIN(amount.most, UINT32_MAX) + 1) * edge->scale,
	      edge->place, why);
}

/* The address of the first member is also the object's, and so may be what frees it. */
static void pin_if_first(struct member_tracer *m, struct source_location place)
{
	if (!m->member->start)
		target__pin(m->target, m->field, m->field + 1, place,
			    "may use its address as that of the object");
}

static bool follows(struct tracer *tracer, const struct trace_step *step,
		    const struct flow_edge *edge, struct trace_step *next)
{
	struct member_tracer *m = dt_container_of(tracer, struct member_tracer, tracer);
	const struct flow_node *node = flow_graph__at(tracer->graph, next->node);
	struct amount amount;

	next->is_backward &= next->depth != 0;
	if (!step->depth &&
	    (edge->is_of_allocator || (m->member->is_array && node->kind == NODE_STORED)))
		pin_if_first(m, edge->place.file ? edge->place : m->member->place);
	/* An index stays in its array, and text goes everywhere. */
	if (m->member->is_array && (next->depth || node->kind == NODE_STORED))
		return false;
	if (step->depth || edge->kind == EDGE_BYTES || edge->is_of_allocator)
		return step->depth && !node->record && !edge->is_of_allocator;
	amount = flow_graph__amount(tracer->graph, edge->amount, step, m->held);
	if (edge->kind == EDGE_ARGUMENT && !node->record) {
		/* A callee that is told the member's size keeps to that. */
		return amount.is_unknown || amount.has_whole || amount.has_offset ||
		       amount.most != m->member->size;
	}
	if (edge->amount && edge->kind != EDGE_ARGUMENT) {
		if (amount.has_offset)
			return false;
		if ((amount.most || amount.is_unknown) && !m->member->is_array)
			meet_step(m, edge, amount);
	}
	if (node->record && !dt_map__get(m->held, next->node))
		reach(m, node->record->first.used_size, edge->place,
		      "casts a member to a larger type");
	else if (node->record && !edge->is_of_library)
		target__pin(m->target, 0, m->field + 1, edge->place,
			    "casts a member to the struct");
	return !node->record;
}

static void meets(struct tracer *tracer, const struct trace_step *step,
		  const struct flow_fact *fact)
{
	struct member_tracer *m = dt_container_of(tracer, struct member_tracer, tracer);
	struct amount length;

	if (step->depth)
		return;
	length = flow_graph__amount(tracer->graph, fact->amount, step, m->held);
	if (fact->kind == FACT_RELEASE)
		pin_if_first(m, fact->place);
	if (fact->kind == FACT_ALIGNED &&
	    fact->size >
		    m->target->abi.members.at[m->target->fields.at[m->field].member].alignment) {
		target__pin(m->target, 0, m->field + 1, fact->place, NEEDS_ALIGNMENT);
		target__keep_stride(m->target, fact->place, NEEDS_ALIGNMENT);
	} else if (fact->kind == FACT_ACCESS) {
		reach(m, fact->size, fact->place, "casts a member to a larger type");
	} else if (fact->kind == FACT_NUMBER && !m->member->is_array && !fact->is_of_library) {
		target__pin(m->target, m->field, m->field + 1, fact->place,
			    "computes with its address");
	} else if (fact->kind == FACT_COMPARED && !m->member->is_array && !fact->is_of_library) {
		target__pin(m->target, m->field, m->field + 1, fact->place, "compares its address");
	} else if ((fact->kind == FACT_FILL || fact->kind == FACT_IO) && !length.has_offset) {
		reach(m,
		      length.has_whole || (length.is_unknown && !m->member->is_array) ? UINT64_MAX :
		      length.is_unknown						      ? 0 :
											length.most,
		      fact->place, SEVERAL);
	} else if (fact->kind == FACT_UNKNOWN && m->target->fields.at[m->field].is_float) {
		target__pin_alike(m->target, m->field, fact->place, "may read them as an array");
	} else if (fact->kind == FACT_UNKNOWN && !length.is_unknown && !m->member->is_array &&
		   (length.has_whole || length.most <= m->target->abi.size)) {
		reach(m, length.has_whole ? UINT64_MAX : length.most, fact->place, SEVERAL);
	}
}

static size_t find_field(const struct target *t, const struct flow_fact *member)
{
	size_t field = target__field_named(t, member->words);

	/* It is in a union or struct with no name. */
	for (size_t i = 0; field == t->fields.count && i < t->fields.count; i++) {
		if (member->start - t->fields.at[i].start < t->fields.at[i].size)
			field = i;
	}
	return field;
}

void trace_members(struct target *t, const struct flow_graph *graph, const struct dt_map *held)
{
	DT_SCOPED_MAP own = { 0 }, done = { 0 };

	dt_vec_for_each(key, &t->keys)
		dt_map__set(&own, flow_graph__find_record(graph, *key), t);
	dt_vec_for_each(member, &graph->facts) {
		struct member_tracer m = { { graph, follows, .meets = meets }, t, held, 0, member };
		DT_SCOPED trace_steps starts = { 0 };
		u64 key;

		if (member->kind != FACT_MEMBER || t->refusal || !dt_map__get(&own, member->record))
			continue;
		key = dt_hash_text(member->record, member->words);
		m.field = find_field(t, member);
		if (dt_map__get(&done, key) || m.field == t->fields.count)
			continue;
		dt_map__set(&done, key, t);
		for (const struct flow_fact *same = member; same <= dt_vec__last(&graph->facts);
		     same++) {
			if (same->kind == FACT_MEMBER && same->record == member->record &&
			    !strcmp(same->words, member->words))
				dt_vec__add(&starts, (struct trace_step){ .node = same->node });
		}
		if (!tracer__run(&m.tracer, &starts))
			target__refuse(
				t, member->place,
				"takes the address of a member, which goes to too many places to follow");
	}
}
