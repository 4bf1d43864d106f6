// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/call-graph.h"

/* Of the functions that one search looks into, and of those in a row. */
#define BUDGET 48
#define MAX_HIDDEN 3
#define MOST_KNOWN_CALLERS 8

struct question {
	struct data_loc_info query;
	bool is_asked;
};

/* NULL until it is answered. */
static const struct data_loc_info *look_up(struct call_graph *graph, struct code_ref place,
					   enum dt_question kind)
{
	u64 key =
		dt_hash_mix(dt_hash_mix(dt_hash_mix(0, kind), (uintptr_t)place.dso), place.address);
	struct question *question = dt_map__get(&graph->questions, key);

	if (!question) {
		question = dt_arena__alloc(&graph->arena, 1, sizeof(*question));
		question->query = (struct data_loc_info){ .object = place.dso->object,
							  .ip = place.address,
							  .question = kind };
		dt_map__set(&graph->questions, key, question);
		dt_vec__add(&graph->waiting[kind == DT_ASK_CALLS], &question->query);
	}
	return question->is_asked ? &question->query : NULL;
}

bool call_graph__ask(struct call_graph *graph, struct dt_error *error)
{
	for (size_t i = 0; i < DT_COUNT(graph->waiting); i++) {
		if (!dt_engine__resolve(profile__engine(graph->profile), graph->waiting[i].at,
					graph->waiting[i].count, error))
			return false;
		dt_vec_for_each(query, &graph->waiting[i])
			dt_container_of(*query, struct question, query)->is_asked = true;
		graph->waiting[i].count = 0;
	}
	return true;
}

static const struct dt_calls *calls_of(struct call_graph *graph, struct function_ref function)
{
	const struct data_loc_info *query = look_up(
		graph, (struct code_ref){ function.dso, function.symbol->start }, DT_ASK_CALLS);

	return query ? &query->calls : NULL;
}

struct search_for_callee {
	struct call_graph *graph;
	struct function_ref callee;
	const struct dt_route *route;
	int budget;
};

/* Its symbol is NULL if it is not known. A name from another object is first sought in the
 * callee's. */
static struct function_ref find_target(const struct search_for_callee *s, struct dso *from,
				       const struct dt_call_site *site)
{
	struct profile *profile = s->graph->profile;
	struct function_ref target = { from, NULL };

	if (site->entry)
		return (struct function_ref){ from,
					      dt_object__function(from->object, site->entry) };
	if (site->name)
		target = (struct function_ref){ s->callee.dso,
						dso__export(s->callee.dso, site->name) };
	dt_vec_for_each(dso, &profile->session.machine.dsos) {
		if (!site->name || target.symbol)
			break;
		if ((*dso)->kind == DSO_KERNEL ?
			    from->kind == DSO_MODULE :
			    (*dso)->kind == DSO_USER &&
				    dt_object__needs(from->object, (*dso)->short_name)) {
			dso__load(*dso, &profile->options->search);
			target = (struct function_ref){ *dso, dso__export(*dso, site->name) };
		}
	}
	return target;
}

/* The versions of memcpy and its like have no name that a call could use, and call nothing else. */
static bool is_version_of(struct function_ref callee, struct function_ref target,
			  const struct dt_call_site *site)
{
	return target.dso == callee.dso && callee.symbol->binding == STB_LOCAL &&
	       (site->is_selected || (target.symbol && target.symbol->type == STT_GNU_IFUNC));
}

static bool has_same_parameters(struct dt_type *a, struct dt_type *b)
{
	const struct dt_prototype *own = dt_type__prototype(a), *their = dt_type__prototype(b);

	for (u32 i = 0; i < own->count && own->count == their->count; i++) {
		/* An overriding method has a `this` of its own class. */
		if (!own->parameters[i].is_artificial &&
		    dt_type__identity(own->parameters[i].declared.type) !=
			    dt_type__identity(their->parameters[i].declared.type))
			return false;
	}
	return own->count == their->count;
}

static struct passage stop(int state)
{
	return (struct passage){ .state = state };
}

/* A call through a pointer may have gone to a function that jumped on, with other arguments. */
static struct passage cross_pointer(struct search_for_callee *s, const struct dt_call_site *site)
{
	const struct dt_calls *own = calls_of(s->graph, s->callee);

	if (!own)
		return stop(PASSAGE_WAITS);
	if (!site->prototype || !own->prototype || dt_is_clone(s->callee.symbol->name) ||
	    !has_same_parameters(site->prototype, own->prototype))
		return stop(PASSAGE_UNSURE);
	return (struct passage){ .state = PASSAGE_FOUND, .route = *s->route };
}

/* Several ways count only if they agree. */
static void merge(struct passage *all, const struct passage *one)
{
	if (all->state == PASSAGE_FOUND && one->state == PASSAGE_FOUND) {
		if (!dt_route__meet(&all->route, &one->route))
			all->state = PASSAGE_UNSURE;
	} else if (one->state > all->state) {
		*all = *one;
	}
}

static bool is_through_pointer(const struct dt_call_site *site)
{
	return !site->name && !site->entry && !site->is_selected;
}

/* Replaces the outline of a call by the whole. Else returns false, and says why in `passage`. */
static bool add_arguments(struct search_for_callee *s, struct code_ref place,
			  const struct dt_call_site **site, struct passage *passage)
{
	const struct data_loc_info *query =
		(*site)->arguments ? NULL : look_up(s->graph, place, DT_ASK_ARGUMENTS);

	if (query && query->site)
		*site = query->site;
	if (!(*site)->arguments)
		*passage = stop(query ? PASSAGE_UNSURE : PASSAGE_WAITS);
	return (*site)->arguments;
}

static struct passage cross_call(struct search_for_callee *s, struct dso *dso,
				 const struct dt_call_site *site, int depth, bool may_skip);

/* Through a function that is in no frame of the chain. The first such has the frame that was found.
 */
static struct passage cross_function(struct search_for_callee *s, struct function_ref function,
				     int depth, bool may_skip, bool owns_frame)
{
	const struct dt_calls *calls = calls_of(s->graph, function);
	struct passage all = stop(PASSAGE_NONE), one;

	if (!calls)
		return stop(PASSAGE_WAITS);
	if (!calls->is_known)
		return stop(PASSAGE_UNSURE);
	for (const struct dt_call_site *site = calls->sites; site < calls->sites + calls->count;
	     site++) {
		if (!site->is_tail && !(may_skip && (owns_frame || !calls->makes_frame)))
			continue;
		one = cross_call(s, function.dso, site, depth + 1, may_skip);
		merge(&all, &one);
	}
	return all;
}

static struct passage reach_callee(struct search_for_callee *s, struct dso *dso,
				   const struct dt_call_site *site, int depth, bool may_skip)
{
	struct function_ref target = find_target(s, dso, site);

	if (target.symbol == s->callee.symbol || is_version_of(s->callee, target, site))
		return (struct passage){ .state = PASSAGE_FOUND, .route = *s->route };
	if (site->is_selected || (target.symbol && target.symbol->type == STT_GNU_IFUNC))
		return stop(PASSAGE_NONE);
	if (is_through_pointer(site))
		return cross_pointer(s, site);
	if (!target.symbol || depth == MAX_HIDDEN || --s->budget < 0)
		return stop(PASSAGE_UNSURE);
	return cross_function(s, target, depth, may_skip, !depth);
}

static struct passage cross_call(struct search_for_callee *s, struct dso *dso,
				 const struct dt_call_site *site, int depth, bool may_skip)
{
	struct code_ref place = { dso, site->address };
	struct passage passage;
	const char *before;

	if (is_through_pointer(site) && !add_arguments(s, place, &site, &passage))
		return passage;
	passage = reach_callee(s, dso, site, depth, may_skip);
	before = passage.route.text;
	if (passage.state != PASSAGE_FOUND)
		return passage;
	if (!passage.caller.dso && !site->is_tail)
		passage.caller = place;
	if (!passage.route.hole.arguments || !add_arguments(s, place, &site, &passage))
		return passage;
	passage.route =
		dt_route__fill(dt_engine__sources(profile__engine(s->graph->profile), dso->object),
			       &passage.route, site);
	if (!passage.namer.dso || !passage.route.text != !before ||
	    (before && strcmp(before, passage.route.text) != 0))
		passage.namer = place;
	return passage;
}

struct passage call_graph__cross(struct call_graph *graph, struct code_ref site,
				 struct function_ref callee, const struct dt_route *route,
				 bool may_skip)
{
	const struct data_loc_info *query = look_up(graph, site, DT_ASK_ARGUMENTS);
	struct search_for_callee s = { graph, callee, route, BUDGET };
	struct passage passage;

	if (!query || !query->site || query->site->is_tail)
		return stop(query ? PASSAGE_UNSURE : PASSAGE_WAITS);
	/* Most kernels unwind by tables, and so skip nothing. */
	passage = cross_call(&s, site.dso, query->site, 0, may_skip && !dso__is_kernel(site.dso));
	if (passage.state == PASSAGE_NONE && may_skip && dso__is_kernel(site.dso))
		passage = cross_call(&s, site.dso, query->site, 0, true);
	return passage;
}

/* Returns PASSAGE_NONE for bytes that only look like a call, and for a recursion that adds nothing.
 */
static struct passage cross_known_call(struct search_for_callee *s, u64 address, int depth);

static struct passage cross_known_callers(struct search_for_callee *s, int depth)
{
	const struct dt_object *object = s->callee.dso->object;
	struct passage all = stop(PASSAGE_NONE), one;
	const struct dt_direct_call *calls;
	size_t count;

	if (depth == MAX_HIDDEN || --s->budget < 0 ||
	    !dt_object__is_only_called(object, s->callee.symbol) ||
	    (count = dt_object__callers(object, s->callee.symbol->start, &calls)) >
		    MOST_KNOWN_CALLERS)
		return stop(PASSAGE_UNSURE);
	for (size_t i = 0; i < count; i++) {
		one = cross_known_call(s, calls[i].address, depth);
		if (all.state != PASSAGE_FOUND || one.state != PASSAGE_FOUND ||
		    !dt_route__unite(&all.route, &one.route))
			merge(&all, &one);
	}
	return all;
}

static struct passage cross_known_call(struct search_for_callee *s, u64 address, int depth)
{
	struct code_ref place = { s->callee.dso, address };
	const struct data_loc_info *query = look_up(s->graph, place, DT_ASK_ARGUMENTS);
	struct search_for_callee further = { s->graph,
					     { place.dso,
					       dt_object__function(place.dso->object, address) },
					     NULL,
					     s->budget };
	struct passage passage;

	if (!query || !query->site || query->site->address != address)
		return stop(query ? PASSAGE_NONE : PASSAGE_WAITS);
	passage = cross_call(s, place.dso, query->site, 0, false);
	if (passage.state != PASSAGE_FOUND || !passage.route.hole.arguments)
		return passage;
	if (further.callee.symbol == s->callee.symbol &&
	    passage.route.hole.arguments == s->route->hole.arguments && !passage.route.others[0] &&
	    passage.route.hole.nr_loads == s->route->hole.nr_loads)
		return stop(PASSAGE_NONE);
	further.route = &passage.route;
	passage = cross_known_callers(&further, depth + 1);
	s->budget = further.budget;
	return passage;
}

struct passage call_graph__cross_all(struct call_graph *graph, struct function_ref callee,
				     const struct dt_route *route)
{
	struct passage passage =
		cross_known_callers(&(struct search_for_callee){ graph, callee, route, BUDGET }, 0);

	return passage.state == PASSAGE_FOUND && passage.route.kind < DT_ROUTE_STACK ?
		       stop(PASSAGE_UNSURE) :
		       passage;
}

static bool have_one_target(const struct dt_call_site *a, const struct dt_call_site *b)
{
	return a->entry == b->entry && !a->name == !b->name &&
	       (!a->name || !strcmp(a->name, b->name));
}

int call_graph__is_only_call(struct call_graph *graph, struct code_ref site)
{
	const struct data_loc_info *query = look_up(graph, site, DT_ASK_ARGUMENTS);
	const struct dt_calls *calls = calls_of(
		graph, (struct function_ref){
			       site.dso, dt_object__function(site.dso->object, site.address) });
	u32 count = 0;

	if (!query || !calls)
		return PASSAGE_WAITS;
	for (u32 i = 0; query->site && i < calls->count; i++)
		count += have_one_target(&calls->sites[i], query->site);
	return count == 1 ? PASSAGE_FOUND : PASSAGE_UNSURE;
}

void call_graph__free(struct call_graph *graph)
{
	dt_map__free(&graph->questions);
	for (size_t i = 0; i < DT_COUNT(graph->waiting); i++)
		dt_vec__free(&graph->waiting[i]);
	dt_arena__free(&graph->arena);
}
