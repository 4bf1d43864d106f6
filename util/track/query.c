// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/query.h"

#include "track/field/answer.h"
#include "track/flow/address-expr.h"
#include "track/flow/pattern.h"
#include "track/flow/skid.h"
#include "track/flow/surroundings.h"
#include "track/path/call-sites.h"

void dt_query__refuse(struct data_loc_info *query, enum dt_verdict verdict)
{
	memset(&query->answer, 0, sizeof(query->answer));
	if (query->question <= DT_ASK_ADDRESS_EXPR)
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

void dt_answer__find_path(struct dt_answer *answer, struct dt_path_solver *solver, u32 insn)
{
	const struct dt_function *fn = solver->fn;
	struct dt_addressing *found = dt_arena__alloc(&fn->info->arena, 1, sizeof(*found));

	if (answer->verdict == DT_NO_MEM_OPS && insn != DT_NONE && may_be_bulk(fn)) {
		found->path = dt_path_solver__nearby(solver, insn);
	} else if (answer->verdict == DT_NO_MEM_OPS) {
		found->path.kind = DT_PATH_NO_MEMORY;
	} else if (answer->verdict == DT_STACK_OPERATION || answer->verdict == DT_STACK_CANARY) {
		found->path.kind = DT_PATH_STACK;
	} else if (answer->verdict == DT_SKID_UNKNOWN && follows_unmasking(fn, answer->address)) {
		found->path.delay = fn->object->is_kernel ? DT_DELAY_MASKED : DT_DELAY_SYSTEM_CALL;
	} else if (insn != DT_NONE) {
		found->path = dt_path_solver__access(solver, insn, answer->verdict == DT_TYPED);
		found->pattern = dt_function__pattern(fn, insn);
		dt_function__find_address_loads(fn, insn, found->address_loads);
		found->block = fn->refs[insn].block;
		found->base_id = dt_function__base_id(fn, insn);
		found->base_offset = fn->refs[insn].address.offset;
		found->updates = dt_function__updates(fn, insn);
	}
	if (insn != DT_NONE && dt_insn__touches_memory(&fn->program.insns.at[insn])) {
		solver->nests = solver->nests ? solver->nests : dt_function__find_nests(fn);
		found->surroundings = dt_function__surroundings(fn, solver->nests, insn);
		found->pattern = found->surroundings.step ? DT_PATTERN_SWEPT : found->pattern;
	}
	found->to_latch = insn == DT_NONE ? 0 : dt_function__distance_to_latch(fn, insn);
	answer->addressing = found;
}

static void find_address_expr(struct data_loc_info *query, const struct dt_function *fn, u32 insn)
{
	struct dt_address_expr expr;

	if (insn != DT_NONE && dt_insn__touches_memory(&fn->program.insns.at[insn]) &&
	    dt_function__address_expr(
		    fn, insn, query->is_return ? DT_NONE : dt_function__insn_at(fn, query->ip),
		    &expr))
		query->answer.address_expr =
			dt_arena__copy(&fn->info->arena, &expr, 1, sizeof(expr));
}

void dt_query__answer(struct data_loc_info *query, struct dt_path_solver *solver)
{
	u32 insn;

	if (query->question == DT_ASK_CALLS) {
		dt_function__list_calls(solver->fn, &query->calls);
	} else if (query->question == DT_ASK_ARGUMENTS) {
		query->site = dt_path_solver__call_at(solver, query->ip);
	} else if (query->question <= DT_ASK_ADDRESS_EXPR) {
		insn = find_data_type(solver->fn, query);
		/* Computed here, on a worker, since the host would do so serially. */
		if (query->answer.type)
			dt_type__merge_key(query->answer.type);
		if (query->question >= DT_ASK_PATH)
			dt_answer__find_path(&query->answer, solver, insn);
		if (query->question == DT_ASK_ADDRESS_EXPR)
			find_address_expr(query, solver->fn, insn);
	}
}

void dt_query__add_block(struct data_loc_info *query, struct dt_block_cache *cache)
{
	if (query->question == DT_ASK_BLOCK)
		query->block_accesses = dt_block_cache__find(cache, query->ip);
	else if (query->wants_block && query->answer.address - cache->symbol->start <
					       cache->symbol->end - cache->symbol->start)
		query->answer.block_accesses = dt_block_cache__find(cache, query->answer.address);
}

bool dt_query__needs_values(const struct data_loc_info *query, const struct dt_function *fn)
{
	enum dt_verdict otherwise;
	u32 insn;

	if (query->question > DT_ASK_ADDRESS_EXPR)
		return query->question != DT_ASK_CALLS;
	insn = find_insn(fn, query, &otherwise);
	return insn != DT_NONE && (dt_insn__touches_memory(&fn->program.insns.at[insn]) ||
				   (query->question != DT_ASK_TYPE && may_be_bulk(fn)));
}
