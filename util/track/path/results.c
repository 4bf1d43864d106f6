// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/path/results.h"

#include "track/flow/nulls.h"
#include "track/flow/values.h"
#include "track/guess/analyse.h"

/* A larger function is no accessor, and would cost more than the few names that it gives. */
#define MAX_CALLEE_SIZE 1024
/* How many values one returned value may be chosen from. */
#define BUDGET 64

struct outlook {
	const struct dt_function *fn;
	bool *is_ahead; /* by block */
	u32 node, seen[BUDGET], nr_seen;
	bool is_returned;
};

static void look_ahead(struct outlook *o, u32 first)
{
	DT_SCOPED dt_indexes todo = { 0 };

	o->is_ahead[first] = true;
	dt_vec__add(&todo, first);
	while (todo.count) {
		u32 index = todo.at[--todo.count];
		const struct dt_block *block = &o->fn->blocks.at[index];

		for (u32 i = 0; i < block->nr_succs; i++) {
			u32 next = o->fn->succs[block->first_succ + i];

			/* Where it is NULL, the function may try again. */
			if (o->is_ahead[next] ||
			    dt_function__value_on_edge(o->fn, (struct dt_ref){ o->node, 0 }, index,
						       next)
					    .node != o->node)
				continue;
			dt_vec__add(&todo, next);
			o->is_ahead[next] = true;
		}
	}
}

/* Whether the value is also in this word of the frame: that of a variable whose address is taken.
 */
static bool is_kept_at(const struct dt_function *fn, struct dt_ref value, struct dt_ref slot,
		       dt_indexes *seen)
{
	const struct dt_node *node = dt_function__node(fn, value.node);
	u32 at;

	if (value.node == DT_NODE_ZERO ||
	    (node->kind == DT_NODE_LOAD && dt_ref__equal(node->inputs[0], slot)))
		return true;
	dt_vec_for_each(known, seen) {
		if (*known == value.node)
			return true;
	}
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		if (dt_ref__equal(fn->refs[i].address, slot) &&
		    dt_ref__equal(fn->refs[i].stored, value))
			return value.node;
	}
	if (!dt_node__is_merge(node) || seen->count == BUDGET)
		return false;
	dt_vec__add(seen, value.node);
	for (u32 i = 0; i < dt_node__count_inputs(fn, node); i++) {
		if (!is_kept_at(fn, dt_node__input(fn, node, i, &at), slot, seen))
			return false;
	}
	return true;
}

static bool is_it(const struct outlook *o, u32 index)
{
	const struct dt_node *node = dt_function__node(o->fn, index);
	const struct dt_call *call =
		node->kind == DT_NODE_RESULT ? &o->fn->calls.at[node->a] : NULL;
	DT_SCOPED dt_indexes seen = { 0 };

	if (index == o->node)
		return true;
	if (call)
		return call->name &&
		       dt_is_one_of(call->name, o->fn->runtime->return_first_argument) &&
		       dt_ref__equal(call->args[0], (struct dt_ref){ o->node, 0 });
	return node->kind == DT_NODE_LOAD && dt_ref__is_frame(o->fn, node->inputs[0]) &&
	       is_kept_at(o->fn, (struct dt_ref){ o->node, 0 }, node->inputs[0], &seen);
}

static bool is_it_or_nothing(struct outlook *o, struct dt_ref value)
{
	const struct dt_node *node = dt_function__node(o->fn, value.node);
	u32 at;

	if (value.node == DT_NODE_ZERO || value.offset)
		return value.node == DT_NODE_ZERO;
	if (is_it(o, value.node)) {
		o->is_returned = true;
		return true;
	}
	for (u32 i = 0; i < o->nr_seen; i++) {
		if (o->seen[i] == value.node)
			return true;
	}
	if (!dt_node__is_merge(node) || o->nr_seen == BUDGET ||
	    !o->is_ahead[o->fn->refs[node->where].block])
		return false;
	o->seen[o->nr_seen++] = value.node;
	for (u32 i = 0; i < dt_node__count_inputs(o->fn, node); i++) {
		struct dt_ref input = dt_node__input(o->fn, node, i, &at);

		if (o->is_ahead[o->fn->refs[at].block] && !is_it_or_nothing(o, input))
			return false;
	}
	return true;
}

bool dt_function__returns(const struct dt_function *fn, u32 node, u32 insn)
{
	struct outlook o = { .fn = fn, .node = node };
	bool is_all = node > DT_NODE_CFA &&
		      (!fn->type || dt_type__is(dt_type__target(fn->type), DT_TYPE_POINTER));

	if (!is_all)
		return false;
	o.is_ahead = dt_zalloc(fn->blocks.count, sizeof(*o.is_ahead));
	look_ahead(&o, fn->refs[insn].block);
	for (u32 i = 0; is_all && i < fn->blocks.count; i++) {
		u32 last = fn->blocks.at[i].end - 1;
		enum dt_flow flow = fn->program.insns.at[last].flow;

		if (o.is_ahead[i] && flow == DT_FLOW_RETURN)
			is_all = is_it_or_nothing(&o, fn->refs[last].stored);
		else if (o.is_ahead[i] && flow == DT_FLOW_JUMP && !fn->blocks.at[i].nr_succs)
			is_all = false;
	}
	free(o.is_ahead);
	return is_all && o.is_returned;
}

static bool is_nothing(const struct dt_function *fn, u32 insn)
{
	return dt_function__value_at(fn, fn->refs[insn].stored, insn).node == DT_NODE_ZERO;
}

static bool agree(struct dt_argument *agreed, const struct dt_argument *one)
{
	struct dt_path common = agreed->object;

	if (one->type != agreed->type || one->offset != agreed->offset)
		agreed->type = NULL;
	if (!dt_path__meet(&common, &one->object))
		return dt_path__unite(&agreed->object, &one->object);
	agreed->object = common;
	return true;
}

struct callee {
	struct dt_argument result;
	struct dt_path kept[DT_MAX_ARGS]; /* the member that it puts each argument in, or unknown */
};

/* What all its returns agree on. */
static void describe_result(struct dt_path_solver *solver, struct dt_argument *agreed)
{
	const struct dt_function *fn = solver->fn;
	bool has_any = false, is_same = true;

	for (u32 i = 0; is_same && i < fn->program.insns.count; i++) {
		enum dt_flow flow = fn->program.insns.at[i].flow;
		struct dt_argument one;

		is_same = flow != DT_FLOW_JUMP || fn->refs[i].call == DT_NONE ||
			  dt_function__block_of(fn, i)->nr_succs;
		if (flow != DT_FLOW_RETURN || is_nothing(fn, i))
			continue;
		one = dt_path_solver__argument(solver, fn->refs[i].stored, i);
		if (has_any)
			is_same = agree(agreed, &one);
		else
			*agreed = one;
		has_any = true;
	}
	if (!is_same || agreed->object.root.arguments >> DT_ARG_REGISTERS)
		*agreed = (struct dt_argument){ 0 };
	agreed->value_class = DT_POINTS;
}

static void describe_callee(const struct dt_function *fn, struct callee *callee)
{
	struct dt_path_solver solver = { .fn = fn };

	describe_result(&solver, &callee->result);
	for (u32 i = 0; i < fn->convention->nr_args; i++)
		callee->kept[i] = dt_path_solver__argument(
					  &solver, dt_ref__find_entry(fn, fn->convention->args[i]),
					  dt_function__insn_at(fn, fn->entry))
					  .object;
	dt_path_solver__free(&solver);
}

/* NULL if it is out of reach. */
static const struct callee *look_into(const struct dt_function *asker, const struct dt_call *call)
{
	const struct dt_symbol *symbol =
		call->entry && asker->reach.callees ?
			dt_symtab__find(&asker->object->functions, call->entry) :
			NULL;
	struct dt_setting setting = { asker->info,
				      asker->disassembler,
				      { 0, asker->reach.callees - 1 },
				      .is_summarised = true };
	u64 key = dt_hash_mix(dt_hash_mix(0, call->entry), setting.reach.callees);
	struct callee *callee = dt_map__get(&asker->info->results, key);
	struct dt_function fn;
	struct dt_error error;

	if (callee || !symbol || symbol->end - symbol->start > MAX_CALLEE_SIZE)
		return callee;
	callee = dt_arena__alloc(&asker->info->arena, 1, sizeof(*callee));
	if (dt_function__analyse(&fn, setting, symbol, &error))
		describe_callee(&fn, callee);
	dt_function__free(&fn);
	dt_map__set(&asker->info->results, key, callee);
	return callee;
}

bool dt_function__kept_path(const struct dt_function *fn, u32 node, struct dt_path *path)
{
	dt_vec_for_each(call, &fn->calls) {
		for (u32 i = 0; node && call->name && i < fn->convention->nr_args; i++) {
			const struct callee *callee;

			/* Any object may end in a list of free ones. */
			if (!dt_ref__equal(call->args[i], (struct dt_ref){ node, 0 }) ||
			    strcasestr(call->name, "free") || !(callee = look_into(fn, call)) ||
			    callee->kept[i].kind != DT_PATH_MEMBER ||
			    strcasestr(callee->kept[i].text, "free"))
				continue;
			*path = callee->kept[i];
			return true;
		}
	}
	return false;
}

bool dt_path_solver__result_path(struct dt_path_solver *solver, const struct dt_node *result,
				 struct dt_argument_root place, struct dt_path *path)
{
	const struct dt_function *fn = solver->fn;
	const struct dt_call *call = &fn->calls.at[result->a];
	const struct callee *callee = result->imm ? NULL : look_into(fn, call);
	struct dt_argument places[DT_CALL_VALUES] = { 0 };
	struct dt_call_site site = { .arguments = places };
	struct dt_path found;

	if (!callee)
		return false;
	place.arguments = 1 << DT_CALL_RESULT;
	places[DT_CALL_RESULT] = callee->result;
	found = dt_path__fill(fn->info, &(struct dt_path){ .root = place }, &site);
	/* The callee's variables say no more than this function's. */
	if (found.kind < DT_PATH_GLOBAL) {
		found.kind = DT_PATH_UNKNOWN;
		found.text = NULL;
		found.wrapping = DT_UNTYPED;
	}
	for (u32 i = 0; i < DT_ARG_REGISTERS; i++) {
		if (found.root.arguments >> i & 1)
			places[i] = dt_path_solver__argument(solver, call->args[i], call->insn);
	}
	if (found.root.arguments)
		found = dt_path__fill(fn->info, &found, &site);
	if (found.kind < DT_PATH_LOCAL && !found.root.arguments)
		return false;
	*path = found;
	return true;
}
