// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/router.h"

#include "track/naming.h"
#include "track/results.h"
#include "track/roots.h"
#include "track/values.h"

/* Of sums in sums. */
#define MAX_DEPTH 8
/* A value whose terms change more often than this becomes a root of its own. */
#define MAX_CHANGES 6
/* A mask that clears more low bits than a page has gives another object. */
#define LARGEST_ALIGNMENT 4096
/* NULL, and the error codes that the kernel passes as pointers. */
#define LARGEST_NON_POINTER 4095

struct dt_value {
	struct dt_terms *terms; /* NULL until it is worked out */
	u32 store; /* 1 + the first instruction that stores it outside the frame, or 0 */
	u32 changed_at, solved_at;
	u8 changes;
};

/* An address that is being taken apart. */
struct access {
	struct dt_ref address;
	u32 insn;
	const struct dt_choice *choice; /* NULL if it has no type */
	bool is_pointer;		/* as for dt_function__find_member() */
	bool is_argument;
};

static struct dt_terms terms_of(struct dt_router *router, struct dt_ref value, u32 insn);

static struct dt_terms one_term(struct dt_router *router, struct dt_route route, u32 node,
				u8 nature)
{
	return (struct dt_terms){
		.at = { { dt_arena__copy(&router->arena, &route, 1, sizeof(route)), node, 1,
			  nature } },
		.count = 1
	};
}

static bool is_known_to_point(const struct dt_node *node)
{
	for (u32 i = 0; i < node->nr_pointers; i++) {
		if (node->pointers[i].rank > DT_RANK_ASIDE &&
		    !(node->pointers[i].flags & DT_NO_POINTER))
			return true;
	}
	return node->variable || node->is_void;
}

static const struct dt_choice *choose(const struct dt_function *fn, struct dt_ref address, u32 insn,
				      struct dt_touch touch, struct dt_choice *choice)
{
	return dt_function__choose(fn, address, insn, touch, choice) == DT_TYPED && !fn->is_folded ?
		       choice :
		       NULL;
}

/* A pointer with no better name has that of the member which the function puts it in. */
static struct dt_route route_by_use(struct dt_router *router, u32 node)
{
	const struct dt_function *fn = router->fn;
	u32 insn = router->values[node].store - 1;
	struct dt_choice choice;
	struct dt_path path;

	if (insn != DT_NONE &&
	    choose(fn, fn->sites[insn].address, insn, (struct dt_touch){ DT_POINTER_SIZE, false },
		   &choice) &&
	    dt_function__find_member(fn, insn, fn->sites[insn].address, &choice, true, &path) &&
	    dt_path__is_named(&path) && dt_type__is(dt_path__leaf(&path)->type, DT_TYPE_POINTER))
		return dt_route__follow(
			fn->info, dt_route__enter(fn->info, (struct dt_route){ 0 }, &path, false));
	return dt_function__variable_route(fn, node);
}

static struct dt_terms root_terms(struct dt_router *router, u32 index)
{
	const struct dt_node *node = dt_function__node(router->fn, index);
	struct dt_route route;

	if (dt_function__is_number(router->fn, node))
		return (struct dt_terms){ .has_rest = true };
	route = route_by_use(router, index);
	if (route.kind != DT_ROUTE_MEMBER)
		route.hole.arguments = dt_function__argument_bit(router->fn, node);
	return one_term(router, route, index,
			is_known_to_point(node) || node->facts ? DT_POINTS : DT_MAY_POINT);
}

/* What a sum has besides its roots. */
struct fixed_part {
	u32 frame, image; /* their nodes, or 0 */
	bool is_local;	  /* to a thread or CPU */
};

static void add_node(struct dt_router *router, struct dt_terms *sum, struct fixed_part *fixed,
		     u32 index, s64 factor, int depth)
{
	const struct dt_node *node = dt_function__node(router->fn, index);
	struct dt_value *value = &router->values[index];
	struct dt_terms terms;

	if (node->kind == DT_NODE_ZERO)
		return;
	if ((factor != 1 && factor != -1) || node->kind == DT_NODE_NARROW) {
		sum->has_rest = true;
	} else if (node->kind == DT_NODE_NONE || depth == MAX_DEPTH) {
		sum->is_lost = true;
	} else if (node->kind == DT_NODE_SUM) {
		add_node(router, sum, fixed, node->a, factor, depth + 1);
		add_node(router, sum, fixed, node->b, dt_mul(factor, node->imm), depth + 1);
	} else if (node->kind == DT_NODE_CPU || node->kind == DT_NODE_THREAD) {
		fixed->is_local = true;
	} else if (node->kind <= DT_NODE_FRAME) {
		*(dt_ref__is_frame(router->fn, (struct dt_ref){ index, 0 }) ? &fixed->frame :
									      &fixed->image) =
			index;
		sum->is_lost |= factor < 0;
	} else if (!value->terms && node->kind != DT_NODE_OPAQUE) {
		sum->is_pending = true;
	} else {
		if (!value->terms) {
			terms = root_terms(router, index);
			value->terms = dt_arena__copy(&router->arena, &terms, 1, sizeof(terms));
		}
		dt_terms__add(sum, value->terms, (int)factor);
	}
}

static bool has_pointer(const struct dt_terms *sum)
{
	u16 arguments;
	const struct dt_term *base = dt_terms__base(sum, &arguments);

	return base && base->nature == DT_POINTS;
}

/* `access` is NULL, or has the value's type. */
static struct dt_terms take_apart(struct dt_router *router, struct dt_ref value, u32 insn,
				  const struct access *access)
{
	const struct dt_function *fn = router->fn;
	struct fixed_part fixed = { 0 };
	struct dt_terms sum = { 0 }, base;
	const struct dt_choice *typed;
	struct dt_choice choice;
	struct dt_route route;
	u64 address;

	add_node(router, &sum, &fixed, value.node, 1, 0);
	address = (u64)dt_add(dt_function__node(fn, fixed.image)->imm, value.offset);
	if (!fixed.frame && !fixed.image && !(fixed.is_local && !has_pointer(&sum)) &&
	    !(fn->object->is_fixed && dt_abs(value.offset) >= DT_LOWEST_ADDRESS &&
	      (dt_object__section_at(fn->object, address) ||
	       dt_symtab__find(&fn->object->data, address))))
		return sum;
	typed = access ? access->choice : choose(fn, value, insn, (struct dt_touch){ 0 }, &choice);
	if (fixed.frame) {
		route = dt_function__stack_route(fn, typed);
	} else if (!dt_function__global_route(fn, address, typed, sum.count || sum.has_rest,
					      &route)) {
		sum.has_rest = true;
		return sum;
	}
	/* The constant may be a large offset from a pointer, or cancel against one. */
	if (!fixed.frame && has_pointer(&sum) && !(typed && typed->owner.pointer->global))
		return (struct dt_terms){ .is_lost = true };
	base = one_term(router, route, DT_NONE - (u32)value.offset, DT_POINTS);
	base.has_rest = sum.count || sum.has_rest;
	if (fixed.frame)
		dt_terms__add(&base, &sum, 1);
	return base;
}

static struct dt_terms terms_of(struct dt_router *router, struct dt_ref value, u32 insn)
{
	return take_apart(router, value, insn, NULL);
}

/* A variable may hold the address itself, or one of the two parts that it is the sum of. */
static struct dt_route name_address(struct dt_router *router, u32 index, int depth)
{
	const struct dt_node *node = dt_function__node(router->fn, index);
	struct dt_route route = dt_function__variable_route(router->fn, index);

	if (!route.text && node->kind == DT_NODE_SUM && depth < MAX_DEPTH)
		route = name_address(router, node->a, depth + 1);
	if (!route.text && node->kind == DT_NODE_SUM && depth < MAX_DEPTH && node->imm == 1)
		route = name_address(router, node->b, depth + 1);
	return route;
}

/* The route to the object that an address is in. */
static struct dt_route object_of(struct dt_router *router, const struct access *access,
				 const struct dt_terms *sum)
{
	const struct dt_node *node = dt_function__node(router->fn, access->address.node);
	struct dt_route route = { 0 }, named;
	u16 arguments;
	const struct dt_term *base = dt_terms__base(sum, &arguments);
	struct dt_hole hole = { .arguments = arguments };

	if (!(access->choice && dt_type__is_aggregate(access->choice->owner.type)) &&
	    dt_function__trailing_route(router->fn, access->address, access->insn,
					access->is_argument, &route))
		return route;
	if (base) {
		route = *base->route;
		hole = route.hole;
	}
	if (route.kind == DT_ROUTE_UNKNOWN) {
		named = name_address(router, access->address.node, 0);
		route.kind = named.kind;
		route.text = named.text;
		route.owner = named.owner;
		route.in_container |= named.in_container;
	}
	if (hole.arguments && !hole.nr_loads) {
		hole.has_offset = dt_function__argument_bit(router->fn, node);
		hole.offset = access->address.offset;
		hole.size = access->is_pointer ? DT_POINTER_SIZE :
						 router->fn->program.insns.at[access->insn].size;
	}
	route.hole = hole;
	return route;
}

/* For a sample or an argument, a pointer that has no name may get one from a callee or a caller. */
static void ask_neighbours(struct dt_router *router, const struct access *access,
			   const struct dt_terms *sum, struct dt_route *route)
{
	const struct dt_function *fn = router->fn;
	u16 arguments;
	const struct dt_term *base = dt_terms__base(sum, &arguments);
	u32 root = base && base->node < fn->nodes.count ? base->node : DT_NODE_NONE;
	struct dt_hole place = {
		.offset = access->address.offset,
		.size = access->is_argument ? 0 : fn->program.insns.at[access->insn].size,
		.has_offset = root == access->address.node && !access->is_argument
	};
	bool is_found = false;

	if (route->kind >= DT_ROUTE_GLOBAL || route->kind == DT_ROUTE_STACK ||
	    route->hole.arguments)
		return;
	if (dt_function__node(fn, root)->kind == DT_NODE_RESULT && router->depth < DT_MAX_CALLS) {
		router->depth++;
		is_found =
			dt_router__result_route(router, dt_function__node(fn, root), place, route);
		router->depth--;
	}
	if (is_found || fn->is_summarised || dt_function__kept_route(fn, root, route))
		return;
	place.has_offset = dt_function__returns(fn, access->address.node, access->insn);
	place.arguments = 1 << DT_RESULT_PLACE;
	if (place.has_offset ||
	    (root != access->address.node && dt_function__returns(fn, root, access->insn)))
		route->hole = place;
}

static bool is_indexed(const struct dt_choice *choice)
{
	for (u32 i = 0; i < choice->pointers.count; i++) {
		if (choice->pointers.at[i].stride)
			return true;
	}
	return false;
}

static void solve(struct dt_router *router);

/* Only in a language with containers may a struct of the user's go by what holds it. */
static bool is_named_alone(const struct dt_function *fn, const struct dt_choice *choice,
			   const struct dt_path *path)
{
	return dt_path__is_named(path) && dt_type__body(path->steps[0].type)->nr_members > 2 &&
	       !dt_type__only_wraps(path->steps[0].type) &&
	       !(fn->language->wrappers && is_indexed(choice));
}

/* Returns false if it waits for a loop. `path` gets the member, or a depth of 0. */
static bool route_of(struct dt_router *router, const struct access *access, struct dt_path *path,
		     struct dt_route *route)
{
	const struct dt_function *fn = router->fn;
	struct dt_terms sum = { 0 };

	*route = (struct dt_route){ 0 };
	if (!access->choice || !dt_function__find_member(fn, access->insn, access->address,
							 access->choice, access->is_pointer, path))
		path->depth = 0;
	if (!path->depth || !is_named_alone(fn, access->choice, path)) {
		solve(router);
		sum = take_apart(router, access->address, access->insn, access);
		*route = object_of(router, access, &sum);
		if (!access->is_pointer && !(path->depth && dt_path__is_named(path)))
			ask_neighbours(router, access, &sum, route);
	}
	if (path->depth)
		*route = dt_route__enter(fn->info, *route, path, is_indexed(access->choice));
	return !sum.is_pending;
}

static struct dt_terms load_terms(struct dt_router *router, u32 index)
{
	const struct dt_function *fn = router->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	struct access access = { node->inputs[0], node->where, NULL, true, false };
	u8 nature = is_known_to_point(node) ? DT_POINTS : DT_MAY_POINT;
	struct dt_choice choice;
	struct dt_route route;
	struct dt_path path;

	if (dt_function__argument_bit(fn, node))
		return root_terms(router, index);
	access.choice = choose(fn, access.address, access.insn,
			       (struct dt_touch){ DT_POINTER_SIZE, false }, &choice);
	if (!route_of(router, &access, &path, &route))
		return (struct dt_terms){ .is_pending = true };
	/* A local variable in memory holds what was put there. */
	if (node->inputs[1].node && route.kind != DT_ROUTE_MEMBER)
		return terms_of(router, node->inputs[1], node->where);
	if (path.depth && nature != DT_POINTS &&
	    dt_type__is(dt_path__leaf(&path)->type, DT_TYPE_SCALAR) &&
	    dt_type__size(dt_path__leaf(&path)->type) == DT_POINTER_SIZE)
		nature = DT_COUNTS;
	if (route.kind == DT_ROUTE_GLOBAL && fn->runtime->bases &&
	    dt_is_one_of(route.text, fn->runtime->bases))
		nature = DT_POINTS;
	route = dt_route__follow(fn->info, route);
	if (route.kind == DT_ROUTE_UNKNOWN && !route.hole.arguments)
		route = route_by_use(router, index);
	return one_term(router, route, index, nature);
}

static struct dt_terms merge_terms(struct dt_router *router, u32 index)
{
	const struct dt_function *fn = router->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_terms agreed = { .is_pending = true }, more, both;
	struct dt_ref last = DT_NO_REF;
	u32 at;

	for (u32 i = 0; i < dt_node__count_inputs(fn, node); i++) {
		struct dt_ref input = dt_node__input(fn, node, i, &at);

		if (input.node == index || (input.node && dt_ref__equal(input, last)) ||
		    (input.node == DT_NODE_ZERO && dt_abs(input.offset) <= LARGEST_NON_POINTER))
			continue;
		last = input;
		more = terms_of(router, input, at);
		both = agreed;
		if (agreed.is_pending)
			agreed = more;
		else if (more.is_pending || dt_terms__meet(&both, &more, &router->arena))
			agreed = both;
		else if (!dt_terms__unite(&agreed, &more, index, &router->arena))
			return (struct dt_terms){ .is_lost = true };
	}
	/* Only numbers meet here. */
	if (!last.node)
		agreed.is_pending = false;
	agreed.has_rest = true;
	return agreed;
}

static struct dt_terms result_terms(struct dt_router *router, u32 index)
{
	const struct dt_function *fn = router->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	const struct dt_call *call = &fn->calls.at[node->a];
	struct dt_terms terms;

	if (!node->imm && call->name &&
	    (dt_is_one_of(call->name, fn->runtime->return_first_argument) ||
	     dt_is_one_of(call->name, DT_SEARCHES)))
		return terms_of(router, call->args[0], call->insn);
	terms = root_terms(router, index);
	if (call->callee && dt_type__is(dt_type__target(call->callee), DT_TYPE_SCALAR) &&
	    terms.at->nature != DT_POINTS)
		terms.at->nature = DT_COUNTS;
	return terms;
}

static struct dt_terms define(struct dt_router *router, u32 index)
{
	const struct dt_node *node = dt_function__node(router->fn, index);

	switch (node->kind) {
	case DT_NODE_LOAD:
		return load_terms(router, index);
	case DT_NODE_RESULT:
		return result_terms(router, index);
	case DT_NODE_AND:
		if (node->imm >= 0 && node->imm <= UINT32_MAX)
			return (struct dt_terms){ .has_rest = true };
		if ((~(u64)node->imm << 16 >> 16) >= LARGEST_ALIGNMENT)
			return root_terms(router, index);
		return terms_of(router, node->inputs[0], node->where);
	default:
		return merge_terms(router, index);
	}
}

static u32 last_change(const struct dt_router *router, u32 index, int depth)
{
	const struct dt_node *node = dt_function__node(router->fn, index);
	u32 a, b;

	if (node->kind != DT_NODE_SUM || depth == MAX_DEPTH)
		return router->values[index].changed_at;
	a = last_change(router, node->a, depth + 1);
	b = last_change(router, node->b, depth + 1);
	return DT_MAX(a, b);
}

static bool is_stale(const struct dt_router *router, u32 index)
{
	const struct dt_function *fn = router->fn;
	const struct dt_value *value = &router->values[index];

	for (u32 i = 0;
	     value->solved_at && i < dt_node__count_operands(fn, dt_function__node(fn, index));
	     i++) {
		if (last_change(router, dt_node__operand(fn, dt_function__node(fn, index), i), 0) >
		    value->solved_at)
			return value->changes <= MAX_CHANGES;
	}
	return !value->solved_at;
}

/* Returns whether it changed. */
static bool solve_value(struct dt_router *router, u32 index, u32 *clock)
{
	struct dt_value *value = &router->values[index];
	struct dt_terms terms = define(router, index);

	value->solved_at = ++*clock;
	if (terms.is_pending || (value->terms && dt_terms__equal(value->terms, &terms)))
		return false;
	if (terms.is_lost)
		value->changes = MAX_CHANGES;
	if (++value->changes > MAX_CHANGES)
		terms = root_terms(router, index);
	value->terms = dt_arena__copy(&router->arena, &terms, 1, sizeof(terms));
	value->changed_at = ++*clock;
	return true;
}

static void find_stores(struct dt_router *router)
{
	const struct dt_function *fn = router->fn;
	struct dt_value *values = router->values;
	u32 at;

	for (u32 i = (u32)fn->program.insns.count; i--;) {
		const struct dt_site *site = &fn->sites[i];

		if (site->address.node && !site->stored.offset &&
		    !dt_ref__is_frame(fn, site->address))
			values[site->stored.node].store = i + 1;
	}
	/* What is stored after a merge was meant for that member before it. */
	for (u32 i = (u32)fn->nodes.count; i--;) {
		const struct dt_node *node = dt_function__node(fn, i);

		for (u32 n = 0; values[i].store && dt_node__is_merge(node) &&
				n < dt_node__count_inputs(fn, node);
		     n++) {
			struct dt_ref input = dt_node__input(fn, node, n, &at);

			if (!input.offset && !values[input.node].store)
				values[input.node].store = values[i].store;
		}
	}
}

static void solve(struct dt_router *router)
{
	const struct dt_function *fn = router->fn;
	u32 clock = 0;

	if (router->values)
		return;
	router->values = dt_arena__alloc(&router->arena, fn->nodes.count, sizeof(*router->values));
	find_stores(router);
	for (bool changed = true; changed;) {
		changed = false;
		dt_vec_for_each(index, &fn->solved)
			changed |= is_stale(router, *index) && solve_value(router, *index, &clock);
	}
}

struct dt_route dt_router__access(struct dt_router *router, u32 insn, bool is_typed)
{
	const struct dt_function *fn = router->fn;
	struct access access = { fn->sites[insn].address, insn, NULL, false, false };
	struct dt_choice choice;
	struct dt_route route;
	struct dt_path path;

	if (fn->sites[insn].is_table)
		return dt_function__local_route(fn, "(jump table)", DT_NONE);
	if (is_typed)
		access.choice = choose(fn, access.address, insn,
				       dt_insn__touch(&fn->program.insns.at[insn]), &choice);
	route_of(router, &access, &path, &route);
	return route;
}

struct dt_route dt_router__nearby(struct dt_router *router, u32 insn)
{
	const struct dt_function *fn = router->fn;
	const struct dt_block *block = dt_function__block_of(fn, insn);
	struct dt_route route = { 0 };

	if (!router->loops)
		router->loops = dt_function__find_loops(fn);
	while (insn > block->first && !dt_insn__touches_memory(&fn->program.insns.at[insn]))
		insn--;
	if (router->loops[fn->sites[insn].block] &&
	    dt_insn__touches_memory(&fn->program.insns.at[insn]))
		route = dt_router__access(router, insn, false);
	route.hole.needs_bulk = true;
	return (struct dt_route){ .kind = DT_ROUTE_NO_MEMORY, .hole = route.hole };
}

struct dt_argument dt_router__argument(struct dt_router *router, struct dt_ref value, u32 insn)
{
	struct access access = { value, insn, NULL, false, true };
	struct dt_argument argument = { 0 };
	const struct dt_term *base;
	struct dt_choice choice;
	struct dt_terms sum;
	u16 arguments;

	solve(router);
	access.choice = value.node ?
				choose(router->fn, value, insn, (struct dt_touch){ 0 }, &choice) :
				NULL;
	sum = take_apart(router, value, insn, &access);
	base = dt_terms__base(&sum, &arguments);
	argument.object = object_of(router, &access, &sum);
	if (!access.choice || dt_type__only_wraps(choice.owner.type) ||
	    !dt_type__is_aggregate(choice.owner.type))
		ask_neighbours(router, &access, &sum, &argument.object);
	if (access.choice && !choice.inner.is_guess) {
		/* An object may be part of a larger one on some paths only. */
		const struct dt_place *place =
			choice.owner.pointer->rank < DT_RANK_BEFORE &&
					dt_type__is_aggregate(choice.inner.type) &&
					!dt_type__only_wraps(choice.inner.type) ?
				&choice.inner :
				&choice.owner;

		argument.type = place->type;
		argument.offset = place->offset;
		argument.is_indexed = is_indexed(&choice);
	}
	argument.nature = access.choice				     ? DT_POINTS :
			  base					     ? base->nature :
			  arguments || sum.is_lost || sum.is_pending ? DT_MAY_POINT :
								       DT_COUNTS;
	return argument;
}

void dt_router__free(struct dt_router *router)
{
	free(router->loops);
	dt_arena__free(&router->arena);
}
