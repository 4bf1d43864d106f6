// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/call-graph.h"

/* How many functions one search looks into, and how many in a row. */
#define BUDGET 48
#define MAX_HIDDEN 3
#define MAX_KNOWN_CALLERS 8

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
		if (!dt_engine__resolve(resolver__engine(graph->resolver), graph->waiting[i].at,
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
	const struct dt_path *path;
	int budget;
};

/* Its symbol is NULL if it is not known. A name from another object is first sought in the
 * callee's. */
static struct function_ref find_target(const struct search_for_callee *s, struct dso *from,
				       const struct dt_call_site *site)
{
	struct resolver *resolver = s->graph->resolver;
	struct function_ref target = { from, NULL };

	if (site->entry)
		return (struct function_ref){ from,
					      dt_object__function(from->object, site->entry) };
	if (site->name)
		target = (struct function_ref){ s->callee.dso,
						dso__export(s->callee.dso, site->name) };
	dt_vec_for_each(dso, &resolver->session->machine.dsos) {
		if (!site->name || target.symbol)
			break;
		if ((*dso)->kind == DSO_KERNEL ?
			    from->kind == DSO_MODULE :
			    (*dso)->kind == DSO_USER &&
				    dt_object__needs(from->object, (*dso)->short_name)) {
			dso__load(*dso, &resolver->options->search);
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

static struct caller_path stop(int state)
{
	return (struct caller_path){ .state = state };
}

/* Several ways count only if they agree. */
static void merge(struct caller_path *all, const struct caller_path *one)
{
	if (all->state == CALLER_PATH_FOUND && one->state == CALLER_PATH_FOUND) {
		if (!dt_path__meet(&all->path, &one->path))
			all->state = CALLER_PATH_UNSURE;
	} else if (one->state > all->state) {
		*all = *one;
	}
}

static bool is_through_pointer(const struct dt_call_site *site)
{
	return !site->name && !site->entry && !site->is_selected;
}

/* Replaces the outline of a call by the whole. Else returns false, and says why in `result`. */
static bool add_arguments(struct search_for_callee *s, struct code_ref place,
			  const struct dt_call_site **site, struct caller_path *result)
{
	const struct data_loc_info *query =
		(*site)->arguments ? NULL : look_up(s->graph, place, DT_ASK_ARGUMENTS);

	if (query && query->site)
		*site = query->site;
	if (!(*site)->arguments)
		*result = stop(query ? CALLER_PATH_UNSURE : CALLER_PATH_WAITS);
	return (*site)->arguments;
}

static struct caller_path cross_call(struct search_for_callee *s, struct dso *dso,
				     const struct dt_call_site *site, int depth, bool may_skip);

/*
 * A call through a pointer may also have gone to a function that jumped to the callee, with other
 * arguments. Gives what all such ways agree on.
 */
static struct caller_path cross_jumps(struct search_for_callee *s, struct dt_type *prototype,
				      int depth)
{
	struct dso *dso = s->callee.dso;
	struct caller_path all = stop(CALLER_PATH_NONE), one;
	const struct dt_direct_call *jumps;
	size_t count = dt_object__callers(dso->object, s->callee.symbol->start, &jumps);

	for (size_t i = 0; i < count; i++) {
		struct function_ref from = { dso,
					     dt_object__function(dso->object, jumps[i].address) };
		const struct dt_calls *calls;

		if (!jumps[i].is_jump || !from.symbol || from.symbol == s->callee.symbol)
			continue;
		if (depth == MAX_HIDDEN || --s->budget < 0)
			return stop(CALLER_PATH_UNSURE);
		calls = calls_of(s->graph, from);
		all = calls ? all : stop(CALLER_PATH_WAITS);
		for (u32 n = 0; calls && n < calls->count; n++) {
			struct search_for_callee further = { s->graph, from, &one.path, s->budget };
			struct caller_path before;

			if (calls->sites[n].address != jumps[i].address)
				continue;
			one = cross_call(s, dso, &calls->sites[n], depth + 1, false);
			before = one.state == CALLER_PATH_FOUND ?
					 cross_jumps(&further, prototype, depth + 1) :
					 one;
			s->budget = further.budget;
			merge(&all, &before);
			if (!calls->prototype || has_same_parameters(prototype, calls->prototype))
				merge(&all, &one);
		}
	}
	return all;
}

static bool is_jumped_to(struct function_ref function)
{
	const struct dt_direct_call *calls;

	for (size_t n = dt_object__callers(function.dso->object, function.symbol->start, &calls);
	     n--;) {
		if (calls[n].is_jump &&
		    dt_object__function(function.dso->object, calls[n].address) != function.symbol)
			return true;
	}
	return false;
}

static struct caller_path cross_pointer(struct search_for_callee *s,
					const struct dt_call_site *site)
{
	const struct dt_calls *own = calls_of(s->graph, s->callee);
	struct caller_path direct = { .state = CALLER_PATH_FOUND, .path = *s->path }, others;

	if (!own)
		return stop(CALLER_PATH_WAITS);
	/* Go's only tail calls are in the wrappers of methods, which change nothing but the
	 * receiver. */
	if (own->prototype && dt_type__language(own->prototype)->has_runtime_types)
		return s->path->root.arguments & 1 && is_jumped_to(s->callee) ?
			       stop(CALLER_PATH_UNSURE) :
			       direct;
	if (!site->prototype || !own->prototype || dt_is_clone(s->callee.symbol->name) ||
	    !has_same_parameters(site->prototype, own->prototype))
		return stop(CALLER_PATH_UNSURE);
	others = s->path->root.arguments ? cross_jumps(s, site->prototype, 0) : direct;
	merge(&direct, &others);
	return direct;
}

/* Through a function that is in no frame of the chain. The first such has the frame that was found.
 */
static struct caller_path cross_function(struct search_for_callee *s, struct function_ref function,
					 int depth, bool may_skip, bool owns_frame)
{
	const struct dt_calls *calls = calls_of(s->graph, function);
	struct caller_path all = stop(CALLER_PATH_NONE), one;

	if (!calls)
		return stop(CALLER_PATH_WAITS);
	if (!calls->is_known)
		return stop(CALLER_PATH_UNSURE);
	for (const struct dt_call_site *site = calls->sites; site < calls->sites + calls->count;
	     site++) {
		if (!site->is_tail && !(may_skip && (owns_frame || !calls->makes_frame)))
			continue;
		one = cross_call(s, function.dso, site, depth + 1, may_skip);
		merge(&all, &one);
	}
	return all;
}

static struct caller_path reach_callee(struct search_for_callee *s, struct dso *dso,
				       const struct dt_call_site *site, int depth, bool may_skip)
{
	struct function_ref target = find_target(s, dso, site);

	if (target.symbol == s->callee.symbol || is_version_of(s->callee, target, site))
		return (struct caller_path){ .state = CALLER_PATH_FOUND, .path = *s->path };
	if (site->is_selected || (target.symbol && target.symbol->type == STT_GNU_IFUNC))
		return stop(CALLER_PATH_NONE);
	if (is_through_pointer(site))
		return cross_pointer(s, site);
	if (!target.symbol || depth == MAX_HIDDEN || --s->budget < 0)
		return stop(CALLER_PATH_UNSURE);
	return cross_function(s, target, depth, may_skip, !depth);
}

static struct caller_path cross_call(struct search_for_callee *s, struct dso *dso,
				     const struct dt_call_site *site, int depth, bool may_skip)
{
	struct code_ref place = { dso, site->address };
	struct caller_path result;
	const char *before;

	if (is_through_pointer(site) && !add_arguments(s, place, &site, &result))
		return result;
	result = reach_callee(s, dso, site, depth, may_skip);
	before = result.path.text;
	if (result.state != CALLER_PATH_FOUND)
		return result;
	if (!result.caller.dso && !site->is_tail)
		result.caller = place;
	if (!result.path.root.arguments || !add_arguments(s, place, &site, &result))
		return result;
	result.path =
		dt_path__fill(dt_engine__sources(resolver__engine(s->graph->resolver), dso->object),
			      &result.path, site);
	if (!result.naming_call.dso || !result.path.text != !before ||
	    (before && strcmp(before, result.path.text) != 0))
		result.naming_call = place;
	return result;
}

struct caller_path call_graph__cross(struct call_graph *graph, struct code_ref site,
				     struct function_ref callee, const struct dt_path *path,
				     bool may_skip)
{
	const struct data_loc_info *query = look_up(graph, site, DT_ASK_ARGUMENTS);
	struct search_for_callee s = { graph, callee, path, BUDGET };
	struct caller_path result;

	if (!query || !query->site || query->site->is_tail)
		return stop(query ? CALLER_PATH_UNSURE : CALLER_PATH_WAITS);
	/* Most kernels unwind by tables, and so skip nothing. */
	result = cross_call(&s, site.dso, query->site, 0, may_skip && !dso__is_kernel(site.dso));
	if (result.state == CALLER_PATH_NONE && may_skip && dso__is_kernel(site.dso))
		result = cross_call(&s, site.dso, query->site, 0, true);
	return result;
}

/* Returns CALLER_PATH_NONE for bytes that only look like a call, and for a recursion that adds
 * nothing.
 */
static struct caller_path cross_known_call(struct search_for_callee *s, u64 address, int depth);

static struct caller_path cross_known_callers(struct search_for_callee *s, int depth)
{
	const struct dt_object *object = s->callee.dso->object;
	struct caller_path all = stop(CALLER_PATH_NONE), one;
	const struct dt_direct_call *calls;
	size_t count;

	if (depth == MAX_HIDDEN || --s->budget < 0 ||
	    !dt_object__is_only_called(object, s->callee.symbol) ||
	    (count = dt_object__callers(object, s->callee.symbol->start, &calls)) >
		    MAX_KNOWN_CALLERS)
		return stop(CALLER_PATH_UNSURE);
	for (size_t i = 0; i < count; i++) {
		one = cross_known_call(s, calls[i].address, depth);
		if (all.state != CALLER_PATH_FOUND || one.state != CALLER_PATH_FOUND ||
		    !dt_path__unite(&all.path, &one.path))
			merge(&all, &one);
	}
	return all;
}

static struct caller_path cross_known_call(struct search_for_callee *s, u64 address, int depth)
{
	struct code_ref place = { s->callee.dso, address };
	const struct data_loc_info *query = look_up(s->graph, place, DT_ASK_ARGUMENTS);
	struct search_for_callee further = { s->graph,
					     { place.dso,
					       dt_object__function(place.dso->object, address) },
					     NULL,
					     s->budget };
	struct caller_path result;

	if (!query || !query->site || query->site->address != address)
		return stop(query ? CALLER_PATH_NONE : CALLER_PATH_WAITS);
	result = cross_call(s, place.dso, query->site, 0, false);
	if (result.state != CALLER_PATH_FOUND || !result.path.root.arguments)
		return result;
	if (further.callee.symbol == s->callee.symbol &&
	    result.path.root.arguments == s->path->root.arguments && !result.path.others[0] &&
	    result.path.root.nr_loads == s->path->root.nr_loads)
		return stop(CALLER_PATH_NONE);
	further.path = &result.path;
	result = cross_known_callers(&further, depth + 1);
	s->budget = further.budget;
	return result;
}

struct caller_path call_graph__cross_all(struct call_graph *graph, struct function_ref callee,
					 const struct dt_path *path)
{
	struct caller_path result =
		cross_known_callers(&(struct search_for_callee){ graph, callee, path, BUDGET }, 0);

	return result.state == CALLER_PATH_FOUND && result.path.kind < DT_PATH_STACK ?
		       stop(CALLER_PATH_UNSURE) :
		       result;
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
		return CALLER_PATH_WAITS;
	for (u32 i = 0; query->site && i < calls->count; i++)
		count += have_one_target(&calls->sites[i], query->site);
	return count == 1 ? CALLER_PATH_FOUND : CALLER_PATH_UNSURE;
}

void call_graph__free(struct call_graph *graph)
{
	dt_map__free(&graph->questions);
	for (size_t i = 0; i < DT_COUNT(graph->waiting); i++)
		dt_vec__free(&graph->waiting[i]);
	dt_arena__free(&graph->arena);
}
