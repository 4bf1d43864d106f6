// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Accounts for all that happens to a struct's objects. Whatever may point to one is followed, and
 * each use must be one that works in any order of the members. Else it pins some or refuses all.
 */
#include "patch/flow/trace.h"
#include "patch/layout/survey.h"

enum mode {
	MODE_OTHER = 1 << 0,	 /* it was seen as another struct, or was in a union */
	MODE_BASE = 1 << 1,	 /* that struct is a base class, and is this node */
	MODE_MEMBER = 1 << 2,	 /* offsetof() was added */
	MODE_MOVED = 1 << 3,	 /* another number was added */
	MODE_COPY = 1 << 4,	 /* it points to a copy of the bytes */
	MODE_ALLOCATOR = 1 << 5, /* it is inside one */
	MODE_SIZED = 1 << 6,	 /* that was given the struct's size */
	/* It is an allocator's memory, whose other parts have other uses. Only what comes into the
	 * program or leaves it counts. */
	MODE_POOL = 1 << 7,
	MODE_LIBRARY = 1 << 8, /* that allocator or container is of C++'s library */
	MODE_KEPT =
		1 << 9, /* that got the object, as a shared_ptr<void> does, and did not make it */
};

#define CAST "casts it to or from another type"
#define BY_POSITION "reads or writes its bytes by their position"

struct object_tracer {
	struct tracer tracer;
	struct target *target;
	const struct dt_map *held;
};

static struct amount measure(const struct object_tracer *o, flow_id node,
			     const struct trace_step *step)
{
	return flow_graph__amount(o->tracer.graph, node, step, o->held);
}

/* A line of a library's header alone would tell the user little. */
static void refuse(const struct object_tracer *o, struct source_location place, const char *why)
{
	if (place.file && !place.file->name && o->tracer.origin.file && !o->target->refusal)
		target__refuse(o->target, o->tracer.origin,
			       dt_arena__format(&o->target->files->arena,
						"passes it on to %s:%u, which %s",
						dt_basename(place.file->path), place.line, why));
	target__refuse(o->target, place, why);
}

static size_t count_common(const struct target *t, const struct flow_definition *other)
{
	size_t count = 0;

	while (count < DT_MIN(other->nr_members, t->fields.count) &&
	       other->members[count].type == t->fields.at[count].type &&
	       other->members[count].start == t->fields.at[count].start)
		count++;
	return count;
}

/* What the user's own code does with it then is done with the object. */
static bool is_handed_back(const struct trace_step *step)
{
	return !step->depth && !step->is_backward &&
	       (step->mode & (MODE_KEPT | MODE_ALLOCATOR | MODE_MEMBER)) == MODE_KEPT;
}

static bool enters_record(struct object_tracer *o, const struct flow_edge *edge,
			  struct trace_step *next)
{
	const struct flow_definition *other =
		&flow_graph__at(o->tracer.graph, next->node)->record->first;
	struct target *t = o->target;
	size_t common = count_common(t, other);

	if (dt_map__get(o->held, next->node)) {
		if (next->mode & MODE_MOVED)
			target__keep_size(t, edge->place, "steps from one to another by bytes");
		return false;
	}
	if (is_handed_back(next) && !edge->is_of_library && edge->kind != EDGE_BASE)
		target__pin_bytes(t, 0, other->used_size, edge->place, CAST);
	if (next->depth || next->mode & (MODE_MEMBER | MODE_LIBRARY))
		return false;
	if (next->mode & MODE_POOL)
		return true;
	t->constraints.forbids_alignment |= next->is_backward && !(next->mode & MODE_COPY);
	if (next->mode & MODE_MOVED) {
		refuse(o, edge->place, BY_POSITION);
	} else if (next->mode & MODE_OTHER) {
		/* As for two kinds of object with one head, which tells which it is. */
		target__pin(t, 0, common, edge->place,
			    "may take it for a struct with the same start");
		return common == other->nr_members && !t->is_cxx;
	} else if (edge->kind != EDGE_BASE) {
		target__pin_bytes(t, 0, other->used_size, edge->place, CAST);
	}
	next->mode |= MODE_OTHER | (edge->kind == EDGE_BASE ? MODE_BASE : 0) |
		      (next->mode & MODE_ALLOCATOR ? MODE_POOL : 0);
	return true;
}

static bool takes_step(struct object_tracer *o, const struct trace_step *step,
		       const struct flow_edge *edge, struct trace_step *next)
{
	struct amount amount = measure(o, edge->amount, step);

	if (edge->scale && !amount.is_unknown && !amount.has_offset && !amount.most)
		return true;
	/* container_of() starts from a member, whose object is one already. */
	if (amount.has_offset) {
		next->mode |= MODE_MEMBER;
		return !next->is_backward;
	}
	if (!next->is_backward) {
		next->mode |= next->mode & MODE_MEMBER ? 0 : MODE_MOVED;
		return edge->scale;
	}
	o->target->constraints.forbids_alignment = true;
	next->mode |= edge->scale ? 0 : MODE_POOL | MODE_SIZED;
	return true;
}

static bool follows(struct tracer *tracer, const struct trace_step *step,
		    const struct flow_edge *edge, struct trace_step *next)
{
	struct object_tracer *o = dt_container_of(tracer, struct object_tracer, tracer);
	enum node_kind kind = flow_graph__at(tracer->graph, next->node)->kind;
	bool enters = edge->kind == (step->is_backward ? EDGE_RESULT : EDGE_ARGUMENT);

	tracer->is_done = o->target->refusal;
	next->mode &= ~MODE_BASE;
	if (edge->is_of_library && kind != NODE_RECORD && !step->depth)
		next->mode |= MODE_POOL | MODE_LIBRARY | MODE_SIZED |
			      (step->is_backward || step->mode & MODE_POOL ? 0 : MODE_KEPT);
	if (edge->is_of_allocator && enters) {
		o->target->constraints.forbids_alignment |=
			step->is_backward && !step->depth && !(step->mode & MODE_COPY);
		next->mode |= MODE_ALLOCATOR |
			      (measure(o, edge->amount, step).has_whole ? MODE_SIZED : 0);
	} else if (edge->is_of_allocator && step->mode & MODE_ALLOCATOR && !step->calls[0]) {
		return false; /* its other callers get other objects */
	}
	if (next->mode & MODE_ALLOCATOR &&
	    (kind == NODE_STORED || edge->kind == EDGE_STEP || edge->kind == EDGE_CELL))
		next->mode |= MODE_POOL;
	next->mode |= (edge->kind == EDGE_OVERLAY ? MODE_OTHER : 0) |
		      (edge->kind == EDGE_BYTES && !step->depth ? MODE_COPY : 0);
	if (edge->kind == EDGE_BYTES && step->mode & MODE_POOL)
		return !(step->mode & MODE_ALLOCATOR);
	if (edge->kind == EDGE_STEP && !step->depth && !(next->mode & MODE_POOL) &&
	    !takes_step(o, step, edge, next))
		return false;
	return kind != NODE_RECORD || enters_record(o, edge, next);
}

/* Only a plain malloc() of whole objects can be made to honour an alignment. */
static void meet_allocation(struct object_tracer *o, const struct trace_step *step,
			    const struct flow_fact *fact)
{
	struct amount size = measure(o, fact->amount, step);
	struct source_file *file = fact->place.file;
	struct target *t = o->target;

	if (fact->amount && !size.has_whole && !size.has_offset && !(step->mode & MODE_SIZED))
		target__keep_size(t, fact->place,
				  "allocates it with a length that does not follow from its size");
	if (!strcmp(fact->words, "alloca"))
		target__forbid_growth(t, file && file->name ? fact->place : o->tracer.origin,
				      "puts it on the stack");
	if (step->mode & MODE_COPY)
		return;
	if (strstr(fact->words, "align"))
		target__keep_stride(t, fact->place, "allocates it with an alignment");
	if (!strcmp(fact->words, "malloc") && !step->calls[0] && !step->mode && size.has_whole &&
	    !size.is_unknown && !size.most && !size.has_offset && file && file->name &&
	    !file->is_generated && fact->is_direct)
		dt_vec__add(&t->mallocs, fact->place);
	else
		t->constraints.forbids_alignment = true;
}

static void meet_source(struct object_tracer *o, const struct trace_step *step,
			const struct flow_fact *fact)
{
	struct target *t = o->target;

	if (fact->kind == FACT_ALLOCATION) {
		meet_allocation(o, step, fact);
	} else if (fact->kind == FACT_CONTENT && !(step->mode & (MODE_POOL | MODE_ALLOCATOR))) {
		refuse(o, fact->place, "has it in plain bytes, so its layout may be a format");
	} else if (fact->kind == FACT_STORAGE || fact->kind == FACT_CONTENT) {
		t->constraints.forbids_alignment |= !(step->mode & MODE_COPY);
		if (!(step->mode & MODE_SIZED))
			target__keep_size(t, fact->place, "has it in a buffer of a fixed size");
	} else if (fact->kind == FACT_SCALAR && !(step->mode & (MODE_POOL | MODE_ALLOCATOR)) &&
		   !dt_map__get(o->held, fact->record)) {
		/* As the key of bsearch(), or the head of a list that stands in for a node. */
		target__pin_bytes(t, 0, fact->size, fact->place, "takes other data for its start");
		t->constraints.forbids_alignment |= !(step->mode & MODE_COPY);
	} else if (fact->kind == FACT_PARAMETER && !(step->mode & MODE_POOL) &&
		   !flow_graph__at(o->tracer.graph, step->node)->first_in) {
		refuse(o, fact->place, "takes its bytes from a caller that has no source here");
	}
}

static void meet_part(struct object_tracer *o, const struct trace_step *step,
		      const struct flow_fact *fact)
{
	struct amount length = fact->kind == FACT_FILL ? measure(o, fact->amount, step) :
							 (struct amount){ .most = fact->size };
	struct target *t = o->target;

	if (step->mode & MODE_MOVED)
		refuse(o, fact->place, BY_POSITION);
	else if (length.has_offset) /* offsets.c pins the member at that border */
		return;
	else if (length.is_unknown)
		refuse(o, fact->place,
		       "copies or clears it with a length that does not follow from its size");
	else if (length.most && length.most % t->abi.size == 0 && fact->kind == FACT_FILL &&
		 !t->is_template)
		target__keep_size(t, fact->place, "copies or clears it with a fixed length");
	else if (length.most)
		target__pin_bytes(t, 0, length.most, fact->place,
				  fact->kind == FACT_FILL ? "copies or clears a part of it" : CAST);
}

static void meets(struct tracer *tracer, const struct trace_step *step,
		  const struct flow_fact *fact)
{
	struct object_tracer *o = dt_container_of(tracer, struct object_tracer, tracer);
	struct target *t = o->target;

	if (fact->kind == FACT_UNKNOWN && !(step->mode & MODE_BASE) &&
	    !(fact->is_of_library && (step->depth || step->mode & MODE_POOL)))
		refuse(o, fact->place, fact->words);
	if (step->depth)
		return;
	if (fact->kind == FACT_IO)
		refuse(o, fact->place, "hands its bytes to or from a stream, a file or a socket");
	if (step->is_backward)
		meet_source(o, step, fact);
	else if (is_handed_back(step) && fact->kind == FACT_ACCESS && !fact->is_of_library)
		target__pin_bytes(t, 0, fact->size, fact->place, CAST);
	else if (step->mode & (MODE_POOL | MODE_MEMBER))
		return;
	else if (fact->kind == FACT_FILL || fact->kind == FACT_ACCESS)
		meet_part(o, step, fact);
	else if (fact->kind == FACT_ORDER)
		refuse(o, fact->place,
		       "sorts by its bytes, so the order of its members is the sort order");
	/* Code that computes with its address may know its size. */
	else if (fact->kind == FACT_NUMBER && !fact->is_of_library)
		target__keep_size(t, fact->place, "computes with its address");
	/* A new hole would be compared too. */
	else if (fact->kind == FACT_EQUALITY)
		target__keep_size(t, fact->place, "compares its bytes");
}

/* Code that gets a struct with a pointer to it can follow that pointer. */
static void trace_referrers(struct target *t, const struct flow_graph *graph,
			    const flow_ids *holders)
{
	DT_SCOPED flow_ids all = { 0 };
	DT_SCOPED_MAP known = { 0 };

	dt_vec_for_each(holder, holders)
		dt_vec__add(&all, *holder);
	for (size_t i = 0; i < all.count; i++) {
		flow_id node = all.at[i];
		const struct flow_record *record = flow_graph__at(graph, node)->record;

		if (dt_map__get(&known, node))
			continue;
		dt_map__set(&known, node, t);
		for_each_fact(fact, graph, node)
		{
			if (fact->kind == FACT_UNKNOWN && !fact->is_of_system &&
			    flow_fact__holds(fact, graph))
				target__refuse(t, fact->place, fact->words);
		}
		dt_vec_for_each(other, &record->holders)
			dt_vec__add(&all, *other);
		dt_vec_for_each(other, &record->referrers)
			dt_vec__add(&all, *other);
	}
}

/* Code in another file may have its own copy of the definition, and be handed the same objects. */
static void compare_definitions(struct target *t, const struct flow_record *record)
{
	const char *why = "also defines a struct of this name";

	for (const struct flow_definition *other = &record->first; other; other = other->next) {
		size_t common = other->place.file == t->file ? 0 : count_common(t, other);

		target__pin(t, 0, common, other->place, why);
		if (common == t->fields.count) {
			target__keep_size(t, other->place, why);
			t->constraints.forbids_alignment = true;
		}
	}
}

void trace_objects(struct target *t, const struct flow_graph *graph, const struct dt_map *held,
		   const flow_ids *holders)
{
	struct object_tracer o = { { graph, follows, .meets = meets }, t, held };
	DT_SCOPED trace_steps starts = { 0 };

	dt_vec_for_each(holder, holders)
		dt_vec__add(&starts, (struct trace_step){ .node = *holder, .is_backward = true });
	if (!tracer__run(&o.tracer, &starts))
		target__refuse(t, (struct source_location){ t->file, 0, t->line },
			       "defines it, but its objects go to too many places to follow");
	trace_referrers(t, graph, holders);
	if (holders->count && !t->is_template)
		compare_definitions(t, flow_graph__at(graph, holders->at[0])->record);
}
