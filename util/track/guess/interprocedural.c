// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/interprocedural.h"

#include "track/flow/nulls.h"
#include "track/guess/analyse.h"
#include "track/infer/facts.h"
#include "track/infer/meet.h"

/* The budget. A function with more callers, or a larger neighbour, is left without their help. */
#define MAX_CALLERS 24
#define MAX_NEIGHBOUR_SIZE (32 << 10)

/* The structs that a value points into. */
struct known {
	struct dt_pointer *at;
	u32 count;
	bool is_null;
};

struct passing {
	u64 address; /* of the call; the sort key */
	struct known args[DT_MAX_ARGS];
};

struct summary {
	struct known args[DT_MAX_ARGS]; /* as the function uses them */
	struct known result;
	struct passing *calls;
	size_t nr_calls;
};

static bool is_untyped_pointer(struct dt_type *type)
{
	struct dt_type *pointee =
		dt_type__is(type, DT_TYPE_POINTER) ? dt_type__pointee_at(type, 0) : NULL;

	return pointee && dt_type__is(pointee, DT_TYPE_VOID);
}

static bool has_untyped_pointers(struct dt_type *function)
{
	const struct dt_prototype *prototype = dt_type__prototype(function);

	for (u32 i = 0; i < prototype->count; i++) {
		if (is_untyped_pointer(prototype->parameters[i].declared.type))
			return true;
	}
	return is_untyped_pointer(dt_type__target(function));
}

/*
 * Whether a function's own debug info leaves its arguments open. In a kernel with DWARF, the few
 * answers that this adds are not worth the time.
 */
static bool is_vague(const struct dt_function *fn, struct dt_type *type, const char *name)
{
	if (!dt_function__knows_variables(fn))
		return !type || dt_is_clone(name) || dt_type__prototype(type)->is_irregular;
	return type && !fn->object->is_kernel && dt_language__is_c_or_cxx(fn->language) &&
	       (dt_is_clone(name) || has_untyped_pointers(type) ||
		!dt_type__prototype(type)->is_external);
}

static bool is_term_of(const struct dt_function *fn, u32 term, u32 index)
{
	const struct dt_node *node = dt_function__node(fn, index);

	return index == term || (node->kind == DT_NODE_SUM &&
				 (node->a == term || (node->b == term && node->imm == 1)));
}

static bool is_dereferenced(const struct dt_function *fn, u32 node)
{
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		if (is_term_of(fn, node, fn->refs[i].address.node))
			return true;
	}
	return false;
}

/* Whether the code goes through a value on which there is no fact. */
static bool is_wanted(const struct dt_function *fn, struct dt_ref value)
{
	const struct dt_node *node = dt_function__node(fn, value.node);

	if (!dt_function__knows_variables(fn))
		return true;
	return value.node && node->is_needed && !node->facts && !node->nr_pointers &&
	       (node->is_void || node->kind == DT_NODE_OPAQUE) && is_dereferenced(fn, value.node);
}

bool dt_call__is_vague(const struct dt_function *fn, const struct dt_call *call)
{
	return call->entry && is_vague(fn, call->callee, call->name);
}

static bool is_null(const struct dt_function *fn, struct dt_ref value, u32 insn)
{
	return dt_ref__equal(dt_function__value_at(fn, value, insn),
			     (struct dt_ref){ DT_NODE_ZERO, 0 });
}

static void gather_structs(const struct dt_function *fn, struct dt_ref value, u32 insn,
			   struct dt_pointers *found)
{
	u32 kept = 0;

	dt_function__gather(fn, value, insn, found);
	for (u32 i = 0; i < found->count; i++) {
		struct dt_pointer pointer = found->at[i];

		if (pointer.rank == DT_RANK_ASIDE || pointer.flags & DT_NO_POINTER ||
		    !dt_type__is_aggregate(dt_type__element(pointer.type)))
			continue;
		pointer.fact = DT_NONE;
		found->at[kept++] = pointer;
	}
	found->count = kept;
}

static struct known keep(const struct dt_function *fn, const struct dt_pointers *found)
{
	return (struct known){ .at = dt_arena__copy(&fn->info->arena, found->at, found->count,
						    sizeof(*found->at)),
			       .count = found->count };
}

static struct known describe(const struct dt_function *fn, struct dt_ref value, u32 insn)
{
	struct dt_pointers found;

	if (is_null(fn, value, insn))
		return (struct known){ .is_null = true };
	gather_structs(fn, value, insn, &found);
	return keep(fn, &found);
}

static struct known describe_result(const struct dt_function *fn)
{
	struct dt_pointers agreed = { .count = 0 }, found;
	bool has_any = false;

	for (u32 i = 0; i < fn->program.insns.count; i++) {
		const struct dt_insn_refs *refs = &fn->refs[i];

		if (fn->program.insns.at[i].flow == DT_FLOW_JUMP && refs->call != DT_NONE)
			return (struct known){ 0 };
		if (fn->program.insns.at[i].flow != DT_FLOW_RETURN || is_null(fn, refs->stored, i))
			continue;
		gather_structs(fn, refs->stored, i, has_any ? &found : &agreed);
		if (has_any)
			dt_pointers__intersect(fn, &agreed, &found, false);
		has_any = true;
	}
	return keep(fn, &agreed);
}

static void summarise(const struct dt_function *fn, struct summary *summary)
{
	const struct dt_convention *convention = fn->convention;
	u32 entry = dt_function__insn_at(fn, fn->entry);
	DT_VEC(struct passing) calls = { 0 };

	for (u32 i = 0; i < convention->nr_args; i++)
		summary->args[i] = describe(fn, dt_ref__find_entry(fn, convention->args[i]), entry);
	summary->result = describe_result(fn);
	dt_vec_for_each(call, &fn->calls) {
		struct passing passing = { .address = fn->program.insns.at[call->insn].address };

		if (!dt_call__is_vague(fn, call))
			continue;
		for (u32 i = 0; i < convention->nr_args; i++)
			passing.args[i] = describe(fn, call->args[i], call->insn);
		dt_vec__add(&calls, passing);
	}
	summary->nr_calls = calls.count;
	summary->calls = dt_vec__move_to(&calls, &fn->info->arena);
}

/* NULL if the function at the address is too large, or cannot be analysed. */
static const struct summary *summary_at(const struct dt_function *asker, u64 address,
					struct dt_reach reach)
{
	const struct dt_symbol *symbol = dt_symtab__find(&asker->object->functions, address);
	u64 key = dt_hash_mix(dt_hash_mix(reach.callers, (uintptr_t)symbol), reach.callees);
	struct dt_debuginfo *info = asker->info;
	struct summary *summary = dt_map__get(&info->summaries, key);
	struct dt_function fn;
	struct dt_error error;

	if (!symbol || symbol->end - symbol->start > MAX_NEIGHBOUR_SIZE)
		return NULL;
	if (summary)
		return summary;
	summary = dt_arena__alloc(&info->arena, 1, sizeof(*summary));
	if (dt_function__analyse(
		    &fn,
		    (struct dt_setting){ info, asker->disassembler, reach, .is_summarised = true },
		    symbol, &error))
		summarise(&fn, summary);
	dt_function__free(&fn);
	dt_map__set(&info->summaries, key, summary);
	return summary;
}

static void add_facts(struct dt_function *fn, struct dt_ref value, const struct dt_pointer *all,
		      u32 count, struct dt_fact fact)
{
	dt_rules rules = fact.rules;

	for (const struct dt_pointer *pointer = all; count && pointer < all + count; pointer++) {
		fact.type = pointer->type;
		fact.offset = pointer->offset;
		fact.rules = rules | pointer->rules;
		/* Callers that agree only on a first number say nothing of what follows it. */
		if (!pointer->stride && dt_type__is_aggregate(dt_type__element(pointer->type)))
			dt_function__add_fact(fn, value, fact);
	}
}

/* What all the callers so far pass as one argument. */
struct agreement {
	struct dt_pointers pointers;
	bool has_any, has_untyped;
};

static void agree(const struct dt_function *fn, struct agreement *so_far,
		  const struct known *passed)
{
	struct dt_pointers theirs, *into = so_far->has_any ? &theirs : &so_far->pointers;

	so_far->has_untyped |= !passed->count && !passed->is_null;
	if (!passed->count)
		return;
	into->count = passed->count;
	memcpy(into->at, passed->at, passed->count * sizeof(*passed->at));
	if (so_far->has_any)
		dt_pointers__intersect(fn, &so_far->pointers, &theirs, false);
	so_far->has_any = true;
}

/* A caller that we cannot see into passes the same type, but perhaps not in the same struct. */
static void narrow_to_parameter(struct dt_pointers *pointers)
{
	struct dt_pointer *smallest = NULL;

	for (struct dt_pointer *p = pointers->at; p < pointers->at + pointers->count; p++) {
		if (!p->offset &&
		    (!smallest || dt_type__size(p->type) < dt_type__size(smallest->type)))
			smallest = p;
	}
	pointers->count = smallest != NULL;
	if (smallest)
		pointers->at[0] = *smallest;
}

static void hear_caller(const struct dt_function *fn, u64 address, struct agreement *args)
{
	const struct summary *caller =
		summary_at(fn, address, (struct dt_reach){ fn->reach.callers - 1, 0 });
	size_t at = caller ? dt_count_up_to(caller->calls, caller->nr_calls, sizeof(*caller->calls),
					    address) :
			     0;

	if (caller && (!at || caller->calls[at - 1].address != address))
		return; /* bytes that only look like a call */
	for (u32 i = 0; i < fn->convention->nr_args; i++)
		agree(fn, &args[i], caller ? &caller->calls[at - 1].args[i] : &(struct known){ 0 });
}

static void ask_callers(struct dt_function *fn)
{
	const struct dt_direct_call *calls;
	size_t count = dt_object__callers(fn->object, fn->entry, &calls);
	DT_SCOPED struct agreement *args = dt_zalloc(DT_MAX_ARGS, sizeof(*args));

	for (size_t i = 0; i < count && i < MAX_CALLERS; i++) {
		if (dt_function__insn_at(fn, calls[i].address) == DT_NONE)
			hear_caller(fn, calls[i].address, args);
	}
	for (u32 i = 0; i < fn->convention->nr_args; i++) {
		bool is_partial = args[i].has_untyped || count > MAX_CALLERS;

		/* What is passed as a `void *` in one place says nothing of another. */
		if (!is_wanted(fn, dt_ref__entry(fn, fn->convention->args[i])) ||
		    (is_partial && dt_function__knows_variables(fn)))
			continue;
		if (is_partial)
			narrow_to_parameter(&args[i].pointers);
		add_facts(fn, dt_ref__entry(fn, fn->convention->args[i]), args[i].pointers.at,
			  args[i].pointers.count,
			  dt_fact__at(dt_function__insn_at(fn, fn->entry), DT_FROM_CALLERS, NULL,
				      DT_BY(CALLERS)));
	}
}

static void ask_callee(struct dt_function *fn, u32 index)
{
	const struct dt_call *call = &fn->calls.at[index];
	const struct summary *callee =
		summary_at(fn, call->entry, (struct dt_reach){ 0, fn->reach.callees - 1 });
	struct dt_fact fact = dt_fact__at(call->insn, DT_FROM_PASSING, NULL, DT_BY(CALLEE));

	if (!callee)
		return;
	for (u32 i = 0; i < fn->convention->nr_args && !dt_function__knows_variables(fn); i++)
		add_facts(fn, call->args[i], callee->args[i].at, callee->args[i].count, fact);
	fact.kind = DT_FROM_CALLEE;
	if (fn->program.insns.at[call->insn].flow == DT_FLOW_CALL)
		add_facts(fn, dt_ref__result(fn, index, 0), callee->result.at, callee->result.count,
			  fact);
}

static bool wants_an_argument(struct dt_function *fn)
{
	for (u32 i = 0; i < fn->convention->nr_args; i++) {
		if (is_wanted(fn, dt_ref__entry(fn, fn->convention->args[i])))
			return true;
	}
	return false;
}

bool dt_function__ask_neighbours(struct dt_function *fn)
{
	const struct dt_symbol *symbol = dt_symtab__find(&fn->object->functions, fn->entry);
	size_t before = fn->facts.count;

	/* A cold part that lost its function is entered by branches, which the scan does not see.
	 */
	if (fn->reach.callers && symbol && is_vague(fn, fn->type, symbol->name) &&
	    !strstr(symbol->name, ".cold") && wants_an_argument(fn))
		ask_callers(fn);
	for (u32 i = 0; fn->reach.callees && i < fn->calls.count; i++) {
		if (dt_call__is_vague(fn, &fn->calls.at[i]) &&
		    (!dt_function__knows_variables(fn) || is_wanted(fn, dt_ref__result(fn, i, 0))))
			ask_callee(fn, i);
	}
	return fn->facts.count > before;
}
