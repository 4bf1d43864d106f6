// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/callers.h"

#include "hist/address.h"
#include "hist/call-graph.h"

/* Wrappers go deeper than this only in recursion. */
#define MAX_CALLERS 8
/* Of distinct chains, and of their addresses. More means fewer rounds of questions, and more
 * memory. */
#define MOST_WAITING 8192
#define MOST_WAITING_ACCESSES 65536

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
	const struct dt_route *route;
	const struct dt_symbol *callee;
	struct code_ref site;
	u64 may_skip;
};

struct step {
	const struct passage *passage;
	const struct path *path;
	const struct dt_symbol *function; /* around the site */
};

struct known_step {
	struct step_key key;
	struct step step;
};

struct callers {
	struct call_graph graph;
	struct dt_table waiting, steps;
	DT_VEC(struct access) accesses; /* whose `hit` is a waiting chain */
	struct dt_error error;
};

static struct callers *callers_of(struct profile *profile)
{
	if (!profile->callers) {
		profile->callers = dt_zalloc(1, sizeof(*profile->callers));
		profile->callers->graph.profile = profile;
		profile->callers->waiting = DT_TABLE(struct waiting_chain, struct chain_key);
		profile->callers->steps = DT_TABLE(struct known_step, struct step_key);
	}
	return profile->callers;
}

/* Returns false if it waits for the engine. */
static bool take_step(struct profile *profile, const struct step_key *key, struct dso *callee,
		      struct step *step)
{
	struct callers *callers = profile->callers;
	const struct known_step *known = dt_table__find(&callers->steps, key);
	struct passage passage;

	if (known) {
		*step = known->step;
		return true;
	}
	passage = !key->site.dso ?
			  call_graph__cross_all(&callers->graph,
						(struct function_ref){ callee, key->callee },
						key->route) :
			  call_graph__cross(&callers->graph, key->site,
					    (struct function_ref){ callee, key->callee },
					    key->route, key->may_skip);
	if (passage.state == PASSAGE_WAITS)
		return false;
	step->passage = dt_arena__copy(&callers->graph.arena, &passage, 1, sizeof(passage));
	step->path = profile__path(profile, &passage.route, DT_NO_VAR);
	step->function = !key->site.dso ?
				 NULL :
				 dt_object__function(key->site.dso->object, key->site.address);
	((struct known_step *)dt_table__findnew(&callers->steps, key))->step = *step;
	return true;
}

static u32 number_of_call(struct profile *profile, struct code_ref call)
{
	return dt_table__number(&profile->calls, &call);
}

struct member_search {
	const struct dt_route *route;
	bool is_found;
};

static bool find_member(const struct dt_path *path, void *context)
{
	struct member_search *search = context;

	for (unsigned int i = 0; i < path->depth; i++)
		search->is_found |=
			path->offset - path->steps[i].start == search->route->place - 1 &&
			dt_type__same(path->steps[i].type, search->route->owner);
	return !search->is_found;
}

/*
 * A later stack may be that of the next call of the same function, with other data. It names the
 * data only if the address proves it right, or else if that caller has no other such call.
 */
static int check_later_call(struct profile *profile, const struct chain_key *chain,
			    struct code_ref site, const struct dt_route *route)
{
	struct member_search search = { route, false };
	struct dt_global global;

	if (!chain->global.object || !route->owner || !route->place ||
	    !get_global_var_type(
		    dt_engine__debuginfo(profile__engine(profile), chain->global.object), NULL,
		    chain->global.linked, &global) ||
	    !dt_type__is_aggregate(global.type))
		return call_graph__is_only_call(&profile->callers->graph, site);
	dt_type__walk(global.type, (s64)(chain->global.linked - global.start), find_member,
		      &search);
	return search.is_found ? PASSAGE_FOUND : PASSAGE_UNSURE;
}

/* Returns false if it waits for the engine. */
static bool walk(struct profile *profile, const struct chain_key *chain, struct hit_key *hit)
{
	static const struct dt_route no_route;
	const struct location *location = profile__location(profile, hit->location);
	const struct dt_route *own = location->query.answer.route;
	struct step_key key = { .route = own ? own : &no_route, .may_skip = chain->may_skip };
	const struct code_ref *frame = chain->frames;
	struct code_ref namer = { 0 };
	struct dso *dso = location->key.dso;
	struct step step;
	int state;

	if (profile->options->needs & NEED_CALLER && frame->dso)
		hit->caller = number_of_call(profile, *frame);
	if (!location->query.object)
		return true;
	key.callee = dt_object__function(dso->object, location->query.answer.address);
	/* The answer is then for the call in the first of the frames. */
	frame += location->query.is_return;
	for (; key.callee && frame < chain->frames + MAX_CALLERS; frame++) {
		/* Where a large frame ends the copy of the stack, a static function's callers are
		 * still known. */
		if (!frame->dso && (!key.route->hole.arguments || !profile__has_callers(profile) ||
				    !dso || dso__is_kernel(dso)))
			break;
		if (!key.route->hole.arguments &&
		    (frame > chain->frames || !(chain->may_skip || chain->is_later) ||
		     !hit->caller))
			break;
		key.site = *frame;
		if (!take_step(profile, &key, dso, &step))
			return false;
		state = step.passage->state;
		if (chain->is_later && frame == chain->frames && state == PASSAGE_NONE)
			hit->caller = 0;
		if (chain->is_later && frame->dso && state == PASSAGE_FOUND &&
		    key.route->hole.arguments)
			state = check_later_call(profile, chain, *frame, &step.passage->route);
		if (state == PASSAGE_WAITS)
			return false;
		if (state != PASSAGE_FOUND)
			break;
		if (frame == chain->frames && hit->caller && chain->may_skip)
			hit->caller = number_of_call(profile, step.passage->caller);
		if (!namer.dso || step.path != hit->path)
			namer = step.passage->namer;
		hit->path = step.path;
		key.route = &step.passage->route;
		key.callee = step.function;
		dso = frame->dso;
	}
	hit->place = hit->path ? key.route->place : 0;
	hit->is_bulk = key.route->is_bulk;
	hit->namer = namer.dso ? number_of_call(profile, namer) : 0;
	hit->is_cut_short =
		key.route->hole.arguments && frame < chain->frames + MAX_CALLERS && !frame->dso;
	return true;
}

static bool count_chain(struct profile *profile, const struct chain_key *chain,
			struct hit_tally tally, u32 *index)
{
	struct hit_key hit = chain->hit;

	if (!walk(profile, chain, &hit))
		return false;
	*index = profile__add_hit(profile, &hit, tally);
	return true;
}

/* Each round gets one frame further in each chain. */
static void count_waiting(struct profile *profile)
{
	struct callers *callers = profile->callers;
	bool is_done = !callers->waiting.count;

	while (!is_done && !callers->error.message[0] &&
	       call_graph__ask(&callers->graph, &callers->error)) {
		is_done = true;
		profile_for_each(struct waiting_chain, chain, &callers->waiting) {
			if (chain->tally.samples &&
			    count_chain(profile, &chain->key, chain->tally, &chain->hit))
				chain->tally.samples = 0;
			is_done &= !chain->tally.samples;
		}
	}
	dt_vec_for_each(access, &callers->accesses) {
		access->hit =
			((struct waiting_chain *)dt_table__at(&callers->waiting, access->hit))->hit;
		accesses__add(&profile->accesses, *access);
	}
	callers->accesses.count = 0;
	dt_table__free(&callers->waiting);
	callers->waiting = DT_TABLE(struct waiting_chain, struct chain_key);
}

static bool find_call(struct profile *profile, const struct location_key *frame,
		      struct code_ref *call)
{
	if (!frame->dso)
		return false;
	if (!frame->dso->is_loaded)
		dso__load(frame->dso, &profile->options->search);
	if (!frame->dso->object || !frame->dso->object->arch ||
	    !dso__address(frame->dso, frame->offset, &call->address) ||
	    !dt_object__function(frame->dso->object, call->address))
		return false;
	call->dso = frame->dso;
	return true;
}

void profile__count_with_callers(const struct moment *moment, const struct hit_key *key,
				 struct hit_tally tally, struct access access)
{
	struct profile *profile = moment->profile;
	struct callers *callers = callers_of(profile);
	struct chain_key chain = { .hit = *key };
	struct waiting_chain *waiting;
	struct stack stack;
	u32 depth = 0;

	moment__read_callers(
		moment,
		location__has_hole(profile__location(profile, key->location)) ? MAX_CALLERS : 1,
		&stack);
	while (depth < stack.count &&
	       find_call(profile, &stack.frames[depth], &chain.frames[depth]))
		depth++;
	if (depth < MAX_CALLERS)
		chain.frames[depth].address = 0;
	chain.may_skip = stack.may_skip;
	chain.is_later = stack.is_later;
	if (chain.is_later && depth && moment->sample->addr) {
		struct datum datum = { .address = moment->sample->addr };

		moment__find_object(moment, profile__location(profile, key->location), &datum);
		chain.global = datum.object ? datum : chain.global;
	}
	if (count_chain(profile, &chain, tally, &access.hit)) {
		accesses__add(&profile->accesses, access);
		return;
	}
	waiting = dt_table__findnew(&callers->waiting, &chain);
	hit_tally__add(&waiting->tally, tally);
	access.hit = (u32)dt_table__index(&callers->waiting, waiting);
	if (access__is_there(&access))
		dt_vec__add(&callers->accesses, access);
	if (callers->waiting.count == MOST_WAITING ||
	    callers->accesses.count == MOST_WAITING_ACCESSES)
		count_waiting(profile);
}

bool profile__finish_callers(struct profile *profile, struct dt_error *error)
{
	if (!profile->callers)
		return true;
	count_waiting(profile);
	return !profile->callers->error.message[0] ||
	       dt_fail(error, "%s", profile->callers->error.message);
}

void profile__free_callers(struct profile *profile)
{
	if (!profile->callers)
		return;
	call_graph__free(&profile->callers->graph);
	dt_table__free(&profile->callers->waiting);
	dt_table__free(&profile->callers->steps);
	dt_vec__free(&profile->callers->accesses);
	free(profile->callers);
}
