// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/facts.h"

#include "track/flow/location.h"
#include "track/flow/nulls.h"
#include "track/flow/values.h"

/* Keeps the cost of an access bounded in a huge function. */
#define MAX_FACTS_OF_A_NODE 4096
/* An interpreter's dispatch gives each value hundreds of paths to flow along. */
#define MAX_ALIKE 8

/* Only facts of variables have ranges that may still be cut short; the others can be compared. */
static bool is_said_before(const struct dt_function *fn, const struct dt_node *node,
			   const struct dt_fact *fact)
{
	u32 next = node->facts, alike = 0;

	for (int tries = 0; next && fact->variable == DT_NONE && tries < 4 * MAX_ALIKE; tries++) {
		const struct dt_fact *other = &fn->facts.at[next - 1];

		if (other->kind == DT_FROM_FLOW && fact->kind == DT_FROM_FLOW &&
		    ++alike == MAX_ALIKE)
			return true;
		if (other->kind == fact->kind && other->type == fact->type &&
		    other->offset == fact->offset && other->from == fact->from)
			return true;
		next = other->next;
	}
	return false;
}

u32 dt_function__add_fact(struct dt_function *fn, struct dt_ref pointer, struct dt_fact fact)
{
	struct dt_node *node = dt_function__node(fn, pointer.node);

	if (!fact.type || pointer.node == DT_NODE_NONE || node->kind == DT_NODE_NARROW ||
	    node->nr_facts == MAX_FACTS_OF_A_NODE ||
	    (pointer.node == DT_NODE_ZERO && dt_abs(pointer.offset) < DT_LOWEST_ADDRESS))
		return DT_NONE;
	if (fact.kind >= DT_FROM_PASSING &&
	    dt_function__value_at(fn, pointer, fact.from).node != pointer.node)
		return DT_NONE;
	if (dt_type__is(fact.type, DT_TYPE_VOID)) {
		node->is_void = true;
		return DT_NONE;
	}
	if (fn->language->first_index && fact.kind != DT_FROM_PLACE && !dt_type__size(fact.type))
		fact.type = dt_type__element(fact.type);
	fact.offset = dt_sub(fact.offset, pointer.offset);
	fact.next = node->facts;
	if (is_said_before(fn, node, &fact))
		return DT_NONE;
	dt_vec__add(&fn->facts, fact);
	node->facts = (u32)fn->facts.count;
	node->nr_facts++;
	node->progress.changed_at = ++fn->clock;
	return node->facts - 1;
}

const struct dt_signature *dt_function__signature(const struct dt_function *fn,
						  struct dt_type *callee,
						  const struct dt_call *call)
{
	return dt_signature__of(fn->convention, callee, call->entry, dt_is_clone(call->name));
}

void dt_function__add_argument_facts(struct dt_function *fn, const struct dt_call *call,
				     struct dt_type *callee)
{
	const struct dt_signature *signature = dt_function__signature(fn, callee, call);

	for (size_t i = 0; i < DT_COUNT(call->args); i++)
		dt_function__add_fact(fn, call->args[i],
				      dt_fact__at(call->insn, DT_FROM_PASSING,
						  signature->pointees[i], DT_BY(PASSED)));
}

/* A location whose range the sweep is in, and the facts that its present value gave. */
struct active {
	const struct dt_location_range *span;
	u64 inputs, summary;
	u32 first_fact, end_fact;
};

struct sweep {
	struct dt_function *fn;
	struct dt_machine machine;
	DT_VEC(struct active) active;
	size_t next_location;
};

/* Where a piece is a stack slot, it is the slot's value as well. */
static struct dt_ref piece_value(struct sweep *s, struct active *active,
				 const struct dt_piece *piece)
{
	u32 slot = piece->in_memory ? dt_ref__slot(s->fn, piece->ref) : DT_NONE;

	if (slot == DT_NONE)
		return piece->in_memory ? DT_NO_REF : piece->ref;
	active->inputs |= DT_SLOTS_CHANGED;
	return s->machine.state[slot];
}

static void close_facts(struct sweep *s, struct active *active, u32 insn)
{
	const struct dt_variable *variable =
		dt_function__variable(s->fn, active->span->location->variable);

	for (u32 i = active->first_fact; i < active->end_fact; i++) {
		s->fn->facts.at[i].to = insn;
		/* gcc gives a variable's only location for all its scope, also before it is set. */
		if (!variable->is_list && !variable->is_parameter)
			s->fn->facts.at[i].rules = DT_BY(UNSET);
	}
}

/* An inlined helper's name for a value says less than its caller's. */
static void name_value(struct dt_function *fn, struct dt_ref value, u32 variable, u32 piece)
{
	struct dt_node *node = dt_function__node(fn, value.node);

	if (node->kind <= DT_NODE_FRAME ||
	    (node->variable && dt_function__variable_depth(fn, node->variable - 1) <=
				       dt_function__variable_depth(fn, variable)))
		return;
	node->variable = variable + 1;
	node->piece = piece;
}

static void refresh(struct sweep *s, struct active *active, u32 insn)
{
	struct dt_function *fn = s->fn;
	const struct dt_location *location = active->span->location;
	const struct dt_variable *variable = dt_function__variable(fn, location->variable);
	struct dt_type *type = variable->type;
	struct dt_fact fact = { .from = insn,
				.to = active->span->to,
				.variable = location->variable };
	struct dt_ref values[DT_MAX_PIECES];
	struct dt_pieces pieces;
	u64 summary = 0;

	dt_location__evaluate(fn, location, s->machine.state, &pieces);
	active->inputs = pieces.inputs;
	for (u32 i = 0; i < pieces.count; i++) {
		values[i] = piece_value(s, active, &pieces.at[i]);
		summary = dt_hash_mix(dt_hash_mix(summary, dt_slot_key(values[i])),
				      dt_slot_key(pieces.at[i].ref));
	}
	if (summary == active->summary)
		return;
	close_facts(s, active, insn);
	active->summary = summary;
	active->first_fact = (u32)fn->facts.count;
	if (variable->is_encoded && pieces.count == 1)
		dt_vec__add(&fn->encoded, (struct dt_encoded){ values[0], variable->scope, insn });
	for (u32 i = 0; i < pieces.count; i++) {
		fact.kind = DT_FROM_VARIABLE;
		fact.type = dt_type__pointee_at(type, pieces.at[i].offset);
		dt_function__add_fact(fn, values[i], fact);
		if (fact.type)
			name_value(fn, values[i], location->variable, pieces.at[i].offset);
		if (!pieces.at[i].in_memory || !pieces.at[i].is_whole)
			continue;
		fact.kind = dt_ref__is_frame(fn, pieces.at[i].ref) &&
					    !dt_type__is_aggregate(dt_type__element(type)) ?
				    DT_FROM_SPILL :
				    DT_FROM_PLACE;
		fact.type = type;
		/* An array whose bounds are known only at run time is its elements. */
		if (dt_type__is(type, DT_TYPE_ARRAY) && !dt_type__size(type) &&
		    !dt_ref__is_frame(fn, pieces.at[i].ref)) {
			fact.kind = DT_FROM_VARIABLE;
			fact.type = dt_type__element(type);
		}
		dt_function__add_fact(fn, pieces.at[i].ref, fact);
	}
	active->end_fact = (u32)fn->facts.count;
}

static void start_location(struct sweep *s, const struct dt_location_range *span, u32 insn)
{
	struct dt_function *fn = s->fn;
	const struct dt_location *location = span->location;
	const struct dt_variable *variable = dt_function__variable(fn, location->variable);
	const struct dt_block *block = dt_function__block_of(fn, insn);
	struct active active = { .span = span };
	struct dt_ref home;

	if (dt_location__is_home(fn, location, &home)) {
		dt_function__add_fact(fn, home,
				      (struct dt_fact){ .type = variable->type,
							.from = (u32)span->from,
							.to = span->to,
							.variable = location->variable,
							.kind = DT_FROM_PLACE });
		return;
	}
	if (span->to <= insn) {
		/* At a label, an empty range may be meant for the end of the code before it. */
		bool follows = block->nr_preds == 1 &&
			       fn->blocks.at[fn->preds[block->first_pred]].end == insn;

		if (!variable->is_list || span->from != insn ||
		    (insn == block->first && block->nr_preds && !follows))
			return;
	}
	refresh(s, &active, insn);
	if (active.inputs && span->to > insn + 1)
		dt_vec__add(&s->active, active);
}

static void visit(struct sweep *s, u32 insn)
{
	const struct dt_function *fn = s->fn;

	for (size_t i = 0; i < s->active.count; i++) {
		struct active *active = &s->active.at[i];

		if (active->span->to <= insn)
			s->active.at[i--] = s->active.at[--s->active.count];
		else if (active->inputs & s->machine.changed)
			refresh(s, active, insn);
	}
	while (s->next_location < fn->location_ranges.count &&
	       fn->location_ranges.at[s->next_location].from <= insn)
		start_location(s, &fn->location_ranges.at[s->next_location++], insn);
}

/* Runs the code once more, by address, beside the location lists. */
static void add_variable_facts(struct dt_function *fn)
{
	struct sweep s = { .fn = fn, .machine = { .fn = fn } };

	s.machine.state = dt_arena__alloc(&fn->arena, fn->width, sizeof(*s.machine.state));
	for (u32 index = 0; index < fn->blocks.count; index++) {
		const struct dt_block *block = &fn->blocks.at[index];

		if (block->rank == DT_NONE)
			continue;
		for (u32 i = 0; i < fn->width; i++) {
			struct dt_ref value = dt_function__entry_state(fn, index)[i];

			if (!dt_ref__equal(s.machine.state[i], value))
				s.machine.changed |= i < DT_REGS ? (u64)1 << i : DT_SLOTS_CHANGED;
			s.machine.state[i] = value;
		}
		s.machine.nr_recent = 0;
		for (u32 insn = block->first; insn < block->end; insn++) {
			dt_machine__prepare(&s.machine, insn);
			visit(&s, insn);
			s.machine.changed = 0;
			dt_machine__execute(&s.machine, insn);
		}
	}
	dt_vec__free(&s.active);
}

/* The function's own prototype types its result, and arguments that have no location. */
static void add_own_facts(struct dt_function *fn)
{
	const struct dt_symbol *symbol = dt_symtab__find(&fn->object->functions, fn->entry);
	bool is_clone = symbol && dt_is_clone(symbol->name) && !fn->language->has_dotted_names;
	const struct dt_signature *signature =
		dt_signature__of(fn->convention, fn->type, fn->entry, is_clone);
	struct dt_type *result = dt_type__target(fn->type);
	u32 entry = dt_function__insn_at(fn, fn->entry);

	for (u32 i = 0; i < DT_ARG_REGISTERS; i++) {
		if (signature->pointees[i])
			dt_function__add_fact(
				fn, dt_ref__entry(fn, dt_convention__register(fn->convention, i)),
				dt_fact__at(entry, DT_FROM_PARAMETER, signature->pointees[i], 0));
	}
	if (!dt_type__is(result, DT_TYPE_POINTER) || is_clone)
		return;
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		if (fn->program.insns.at[i].flow == DT_FLOW_RETURN)
			dt_function__add_fact(fn, fn->refs[i].stored,
					      dt_fact__at(i, DT_FROM_RETURNING,
							  dt_type__pointee_at(result, 0),
							  DT_BY(RETURNED)));
	}
}

void dt_function__add_declared_facts(struct dt_function *fn)
{
	if (fn->location_ranges.count)
		add_variable_facts(fn);
	if (fn->type)
		add_own_facts(fn);
}

void dt_function__add_call_facts(struct dt_function *fn)
{
	dt_vec_for_each(call, &fn->calls) {
		if (call->callee)
			dt_function__add_argument_facts(fn, call, call->callee);
	}
}
