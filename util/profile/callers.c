// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/callers.h"

#include "profile/address.h"
#include "profile/call-graph.h"
#include "profile/sample-log.h"

/* Wrappers go deeper than this only in recursion. */
#define MAX_CALLERS 8
/* How many distinct chains, and how many of their addresses, may wait. More means fewer rounds of
 * questions, and more memory. */
#define MAX_WAITING 8192
#define MAX_WAITING_ACCESSES 65536

struct chain_key {
	struct hit_key hit;
	struct code_ref frames[MAX_CALLERS]; /* the dso is NULL after the last */
	u32 may_skip, is_later;		     /* as in a stack */
	struct datum global; /* that a later stack's sample is on, if it is on one */
};

struct waiting_chain {
	struct chain_key key;
	struct hit_tally tally;
	u32 hit; /* once it is counted */
};

struct step_key {
	const struct dt_path *path;
	const struct dt_symbol *callee;
	struct code_ref site;
	u64 may_skip;
};

struct step {
	const struct caller_path *result;
	const struct path *path;
	const struct dt_symbol *function; /* around the site */
};

struct known_step {
	struct step_key key;
	struct step step;
};

struct callers {
	struct counts *counts;
	const struct answers *answers;
	struct call_graph graph;
	struct dt_table waiting, steps;
	DT_VEC(struct access) accesses; /* whose `hit` is a waiting chain */
	struct dt_error error;
};

static struct callers *callers_of(const struct sample_context *at)
{
	struct callers *callers = at->counts->callers;

	if (!callers) {
		callers = at->counts->callers = dt_zalloc(1, sizeof(*callers));
		*callers =
			(struct callers){ at->counts, at->answers, .graph.resolver = at->resolver,
					  .waiting =
						  DT_TABLE(struct waiting_chain, struct chain_key),
					  .steps = DT_TABLE(struct known_step, struct step_key) };
	}
	return callers;
}

/* Returns false if it waits for the engine. */
static bool take_step(struct callers *callers, const struct step_key *key, struct dso *callee,
		      struct step *step)
{
	const struct known_step *known = dt_table__find(&callers->steps, key);
	struct caller_path result;

	if (known) {
		*step = known->step;
		return true;
	}
	result = !key->site.dso ?
			 call_graph__cross_all(&callers->graph,
					       (struct function_ref){ callee, key->callee },
					       key->path) :
			 call_graph__cross(&callers->graph, key->site,
					   (struct function_ref){ callee, key->callee }, key->path,
					   key->may_skip);
	if (result.state == CALLER_PATH_WAITS)
		return false;
	step->result = dt_arena__copy(&callers->graph.arena, &result, 1, sizeof(result));
	step->path = resolver__path(callers->graph.resolver, &result.path, DT_NO_VAR);
	step->function = !key->site.dso ?
				 NULL :
				 dt_object__function(key->site.dso->object, key->site.address);
	((struct known_step *)dt_table__findnew(&callers->steps, key))->step = *step;
	return true;
}

static u32 number_of_call(struct callers *callers, struct code_ref call)
{
	return dt_table__number(&callers->counts->calls, &call);
}

struct member_search {
	const struct dt_path *path;
	bool is_found;
};

static bool find_member(const struct dt_member_chain *chain, void *context)
{
	struct member_search *search = context;

	for (unsigned int i = 0; i < chain->depth; i++)
		search->is_found |=
			chain->offset - chain->steps[i].start == search->path->owner_offset - 1 &&
			dt_type__same(chain->steps[i].type, search->path->owner);
	return !search->is_found;
}

/*
 * A later stack may be that of the next call of the same function, with other data. It names the
 * data only if the address proves it right, or else if that caller has no other such call.
 */
static int check_later_call(struct callers *callers, const struct chain_key *chain,
			    struct code_ref site, const struct dt_path *path)
{
	struct member_search search = { path, false };
	struct dt_global global;

	if (!chain->global.object || !path->owner || !path->owner_offset ||
	    !get_global_var_type(dt_engine__debuginfo(resolver__engine(callers->graph.resolver),
						      chain->global.object),
				 NULL, chain->global.linked, &global) ||
	    !dt_type__is_aggregate(global.type))
		return call_graph__is_only_call(&callers->graph, site);
	dt_type__walk(global.type, (s64)(chain->global.linked - global.start), find_member,
		      &search);
	return search.is_found ? CALLER_PATH_FOUND : CALLER_PATH_UNSURE;
}

/* Returns false if it waits for the engine. */
static bool walk(struct callers *callers, const struct chain_key *chain, struct hit_key *hit)
{
	u32 location = hit->is_named_by_client ? hit->client : hit->location;
	const struct data_loc_info *query = answers__query(callers->answers, location);
	struct step_key key = { .path = &dt_answer__addressing(&query->answer)->path,
				.may_skip = chain->may_skip };
	const struct code_ref *frame = chain->frames;
	struct code_ref naming_call = { 0 };
	struct dso *dso;
	struct step step;
	int state;

	if (callers->counts->needs & (NEED_CALLER | NEED_CAUSES) && frame->dso &&
	    !hit->is_named_by_client)
		hit->caller = number_of_call(callers, *frame);
	if (!query->object)
		return true;
	dso = callers->answers->all.at[location - 1].sampled.dso;
	if (hit->is_named_by_client) {
		hit->path = resolver__path_of_answer(callers->graph.resolver, &query->answer);
		naming_call = (struct code_ref){ dso, query->answer.address };
	}
	key.callee = dt_object__function(dso->object, query->answer.address);
	/* The answer is then for the call in the first of the frames. */
	frame += query->is_return;
	for (; key.callee && frame < chain->frames + MAX_CALLERS; frame++) {
		/* Where a large frame ends the copy of the stack, a static function's callers are
		 * still known. */
		if (!frame->dso && (!key.path->root.arguments ||
				    !session__has_callers(callers->graph.resolver->session) ||
				    !dso || dso__is_kernel(dso)))
			break;
		if (!key.path->root.arguments &&
		    (frame > chain->frames || !(chain->may_skip || chain->is_later) ||
		     !hit->caller))
			break;
		key.site = *frame;
		if (!take_step(callers, &key, dso, &step))
			return false;
		state = step.result->state;
		if (chain->is_later && frame == chain->frames && state == CALLER_PATH_NONE)
			hit->caller = 0;
		if (chain->is_later && frame->dso && state == CALLER_PATH_FOUND &&
		    key.path->root.arguments)
			state = check_later_call(callers, chain, *frame, &step.result->path);
		if (state == CALLER_PATH_WAITS)
			return false;
		if (state != CALLER_PATH_FOUND)
			break;
		if (frame == chain->frames && hit->caller && chain->may_skip)
			hit->caller = number_of_call(callers, step.result->caller);
		if (!naming_call.dso || step.path != hit->path)
			naming_call = step.result->naming_call;
		hit->path = step.path;
		key.path = &step.result->path;
		key.callee = step.function;
		dso = frame->dso;
	}
	hit->owner_offset = hit->path ? key.path->owner_offset : 0;
	hit->is_bulk = key.path->is_bulk;
	hit->naming_call = naming_call.dso ? number_of_call(callers, naming_call) : 0;
	hit->is_cut_short =
		key.path->root.arguments && frame < chain->frames + MAX_CALLERS && !frame->dso;
	return true;
}

static bool count_chain(struct callers *callers, const struct chain_key *chain,
			struct hit_tally tally, u32 *index)
{
	struct hit_key hit = chain->hit;

	if (!walk(callers, chain, &hit))
		return false;
	*index = counts__add_hit(callers->counts, &hit, tally);
	return true;
}

/* Each round gets one frame further in each chain. */
static void count_waiting(struct callers *callers)
{
	struct sample_log *log = callers->graph.resolver->options->log;
	bool is_done = !callers->waiting.count;

	while (!is_done && !callers->error.message[0] &&
	       call_graph__ask(&callers->graph, &callers->error)) {
		is_done = true;
		dt_table_for_each(struct waiting_chain, chain, &callers->waiting) {
			if (chain->tally.samples &&
			    count_chain(callers, &chain->key, chain->tally, &chain->hit))
				chain->tally.samples = 0;
			is_done &= !chain->tally.samples;
		}
	}
	dt_vec_for_each(access, &callers->accesses) {
		access->hit =
			((struct waiting_chain *)dt_table__at(&callers->waiting, access->hit))->hit;
		counts__add_access(callers->counts, *access);
	}
	callers->accesses.count = 0;
	dt_table_for_each(const struct waiting_chain, chain, &callers->waiting) {
		if (log)
			dt_vec__add(&log->waited, chain->hit);
	}
	dt_table__free(&callers->waiting);
	callers->waiting = DT_TABLE(struct waiting_chain, struct chain_key);
}

static bool find_call(const struct search *search, const struct location_key *frame,
		      struct code_ref *call)
{
	if (!frame->dso)
		return false;
	if (!frame->dso->is_loaded)
		dso__load(frame->dso, search);
	if (!frame->dso->object || !frame->dso->object->arch ||
	    !dso__address(frame->dso, frame->offset, &call->address) ||
	    !dt_object__function(frame->dso->object, call->address))
		return false;
	call->dso = frame->dso;
	return true;
}

void sample_context__count_with_callers(const struct sample_context *at, const struct hit_key *key,
					struct hit_tally tally, struct access access)
{
	struct callers *callers = callers_of(at);
	struct chain_key chain = { .hit = *key };
	struct waiting_chain *waiting;
	struct stack stack;
	u32 depth = 0;

	if (key->is_named_by_client)
		sample_context__read_user_callers(at, MAX_CALLERS, &stack);
	else
		sample_context__read_callers(
			at, dt_answer__needs_callers(&at->query->answer) ? MAX_CALLERS : 1, &stack);
	while (depth < stack.count && find_call(&at->resolver->options->search,
						&stack.frames[depth], &chain.frames[depth]))
		depth++;
	if (depth < MAX_CALLERS)
		chain.frames[depth].address = 0;
	chain.may_skip = stack.may_skip;
	chain.is_later = stack.is_later;
	if (chain.is_later && depth && at->sample->addr) {
		struct datum datum = { .address = at->sample->addr };

		sample_context__find_object(at, &datum);
		chain.global = datum.object ? datum : chain.global;
	}
	if (count_chain(callers, &chain, tally, &access.hit)) {
		sample_context__log(at, access.hit, false);
		counts__add_access(callers->counts, access);
		return;
	}
	waiting = dt_table__findnew(&callers->waiting, &chain);
	hit_tally__add(&waiting->tally, tally);
	access.hit = (u32)dt_table__index(&callers->waiting, waiting);
	sample_context__log(at, access.hit, true);
	if (access__is_there(&access))
		dt_vec__add(&callers->accesses, access);
	if (callers->waiting.count == MAX_WAITING ||
	    callers->accesses.count == MAX_WAITING_ACCESSES)
		count_waiting(callers);
}

bool callers__finish(struct callers *callers, struct dt_error *error)
{
	count_waiting(callers);
	return !callers->error.message[0] || dt_fail(error, "%s", callers->error.message);
}

void callers__delete(struct callers *callers)
{
	call_graph__free(&callers->graph);
	dt_table__free(&callers->waiting);
	dt_table__free(&callers->steps);
	dt_vec__free(&callers->accesses);
	free(callers);
}
