// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/questions.h"

#include "track/answer.h"
#include "track/call-sites.h"
#include "track/pattern.h"
#include "track/recipes.h"

void dt_query__refuse(struct data_loc_info *query, enum dt_verdict verdict)
{
	memset(&query->answer, 0, sizeof(query->answer));
	if (query->question <= DT_ASK_RECIPE)
		query->answer = (struct dt_answer){ .address = query->ip, .verdict = verdict };
}

/* The instruction that a query is about; else DT_NONE, and why. */
static u32 find_insn(const struct dt_function *fn, const struct data_loc_info *dloc,
		     enum dt_verdict *otherwise)
{
	u32 insn = dt_function__insn_at(fn, dloc->ip);

	*otherwise = DT_NO_INSN;
	if (insn == DT_NONE)
		return dt_function__patched_at(fn, dloc->ip, otherwise);
	if (dloc->is_return)
		return insn && fn->program.insns.at[insn - 1].flow == DT_FLOW_CALL ? insn - 1 :
										     DT_NONE;
	return dloc->is_late ? dt_function__stalled(fn, insn, otherwise) :
			       dt_function__unfuse(fn, insn);
}

u32 find_data_type(const struct dt_function *fn, struct data_loc_info *dloc)
{
	enum dt_verdict otherwise;
	u32 insn = find_insn(fn, dloc, &otherwise);

	if (insn == DT_NONE)
		dt_query__refuse(dloc, otherwise);
	else
		dt_function__answer(fn, insn, &dloc->answer);
	return insn;
}

/* The C library writes its functions on runs of bytes in assembly, and may have no debug info. */
static bool may_be_bulk(const struct dt_function *fn)
{
	return !fn->type || fn->language->is_assembly;
}

static bool follows_unmasking(const struct dt_function *fn, u64 address)
{
	u32 next = dt_function__insn_from(fn, address);

	return (next && fn->program.insns.at[next - 1].flags & DT_UNMASKS) ||
	       (next > 1 && fn->program.insns.at[next - 2].flags & DT_DELAYS);
}

void dt_answer__find_route(struct dt_answer *answer, struct dt_router *router, u32 insn)
{
	const struct dt_function *fn = router->fn;
	struct dt_route route = { 0 };

	if (answer->verdict == DT_NO_MEM_OPS && insn != DT_NONE && may_be_bulk(fn)) {
		route = dt_router__nearby(router, insn);
	} else if (answer->verdict == DT_NO_MEM_OPS) {
		route.kind = DT_ROUTE_NO_MEMORY;
	} else if (answer->verdict == DT_STACK_OPERATION || answer->verdict == DT_STACK_CANARY) {
		route.kind = DT_ROUTE_STACK;
	} else if (answer->verdict == DT_SKID_UNKNOWN && follows_unmasking(fn, answer->address)) {
		route.delay = fn->object->is_kernel ? DT_DELAY_MASKED : DT_DELAY_SYSTEM_CALL;
	} else if (insn != DT_NONE) {
		route = dt_router__access(router, insn, answer->verdict == DT_TYPED);
		answer->pattern = dt_function__pattern(fn, insn);
		dt_function__find_feeders(fn, insn, answer);
		answer->anchor = dt_function__anchor(fn, insn);
		answer->anchor_offset = fn->sites[insn].address.offset;
		answer->updates = dt_function__updates(fn, insn);
	}
	answer->route = dt_arena__copy(&fn->info->arena, &route, 1, sizeof(route));
}

static void find_recipe(struct data_loc_info *query, const struct dt_function *fn, u32 insn)
{
	struct dt_recipe recipe;

	if (insn != DT_NONE && dt_insn__touches_memory(&fn->program.insns.at[insn]) &&
	    dt_function__recipe(fn, insn,
				query->is_return ? DT_NONE : dt_function__insn_at(fn, query->ip),
				&recipe))
		query->answer.recipe = dt_arena__copy(&fn->info->arena, &recipe, 1, sizeof(recipe));
}

void dt_query__answer(struct data_loc_info *query, struct dt_router *router)
{
	u32 insn;

	if (query->question == DT_ASK_CALLS) {
		dt_function__list_calls(router->fn, &query->calls);
	} else if (query->question == DT_ASK_ARGUMENTS) {
		query->site = dt_router__call_at(router, query->ip);
	} else if (query->question <= DT_ASK_RECIPE) {
		insn = find_data_type(router->fn, query);
		/* Every host needs this next, and has only one thread for it. */
		if (query->answer.type)
			dt_type__merge_key(query->answer.type);
		if (query->question >= DT_ASK_ROUTE)
			dt_answer__find_route(&query->answer, router, insn);
		if (query->question == DT_ASK_RECIPE)
			find_recipe(query, router->fn, insn);
	}
}

void dt_query__look_around(struct data_loc_info *query, struct dt_lookout *lookout)
{
	if (query->question == DT_ASK_SURROUNDINGS)
		query->surroundings = dt_lookout__find(lookout, query->ip);
	else if (query->looks_around && query->answer.address - lookout->symbol->start <
						lookout->symbol->end - lookout->symbol->start)
		query->answer.surroundings = dt_lookout__find(lookout, query->answer.address);
}

bool dt_query__needs_values(const struct data_loc_info *query, const struct dt_function *fn)
{
	enum dt_verdict otherwise;
	u32 insn;

	if (query->question > DT_ASK_RECIPE)
		return query->question != DT_ASK_CALLS;
	insn = find_insn(fn, query, &otherwise);
	return insn != DT_NONE && (dt_insn__touches_memory(&fn->program.insns.at[insn]) ||
				   (query->question != DT_ASK_TYPE && may_be_bulk(fn)));
}
