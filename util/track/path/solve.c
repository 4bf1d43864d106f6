// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/path/solve.h"

#include "track/field/field.h"
#include "track/flow/fixed-point.h"
#include "track/flow/values.h"
#include "track/path/results.h"
#include "track/path/roots.h"

/* How deeply nested additions are followed. */
#define MAX_DEPTH 8
/* A mask that clears more low bits than a page has gives another object. */
#define MAX_ALIGNMENT 4096
/* NULL, and the error codes that the kernel passes as pointers. */
#define MAX_NON_POINTER 4095

struct dt_value {
	struct dt_terms *terms; /* NULL until it is worked out */
	u32 store; /* 1 + the first instruction that stores it outside the frame, or 0 */
	struct dt_progress progress;
};

/* An address that is being taken apart. */
struct access {
	struct dt_ref address;
	u32 insn;
	const struct dt_choice *choice; /* NULL if it has no type */
	bool is_pointer;		/* as for dt_function__find_member() */
	bool is_argument;
};

static struct dt_terms terms_of(struct dt_path_solver *solver, struct dt_ref value, u32 insn);

static struct dt_terms one_term(struct dt_path_solver *solver, struct dt_path path, u32 node,
				u8 value_class)
{
	return (struct dt_terms){ .at = { { dt_arena__copy(&solver->arena, &path, 1, sizeof(path)),
					    node, 1, value_class } },
				  .count = 1 };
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
static struct dt_path path_by_use(struct dt_path_solver *solver, u32 node)
{
	const struct dt_function *fn = solver->fn;
	u32 insn = solver->values[node].store - 1;
	struct dt_choice choice;
	struct dt_member_chain chain;

	if (insn != DT_NONE &&
	    choose(fn, fn->refs[insn].address, insn, (struct dt_touch){ DT_POINTER_SIZE, false },
		   &choice) &&
	    dt_function__find_member(fn, insn, fn->refs[insn].address, &choice, true, &chain) &&
	    dt_member_chain__is_named(&chain) &&
	    dt_type__is(dt_member_chain__leaf(&chain)->type, DT_TYPE_POINTER))
		return dt_path__follow(
			fn->info, dt_path__enter(fn->info, (struct dt_path){ 0 }, &chain, false));
	return dt_function__variable_path(fn, node);
}

static struct dt_terms root_terms(struct dt_path_solver *solver, u32 index)
{
	const struct dt_node *node = dt_function__node(solver->fn, index);
	struct dt_path path;

	if (dt_function__is_number(solver->fn, node))
		return (struct dt_terms){ .has_rest = true };
	path = path_by_use(solver, index);
	if (path.kind != DT_PATH_MEMBER)
		path.root.arguments = dt_function__argument_bit(solver->fn, node);
	return one_term(solver, path, index,
			is_known_to_point(node) || node->facts ? DT_POINTS : DT_MAY_POINT);
}

/* What a sum has besides its roots. */
struct fixed_part {
	u32 frame, image; /* their nodes, or 0 */
	bool is_local;	  /* to a thread or CPU */
};

static void add_node(struct dt_path_solver *solver, struct dt_terms *sum, struct fixed_part *fixed,
		     u32 index, s64 factor, int depth)
{
	const struct dt_node *node = dt_function__node(solver->fn, index);
	struct dt_value *value = &solver->values[index];
	struct dt_terms terms;

	if (node->kind == DT_NODE_ZERO)
		return;
	if ((factor != 1 && factor != -1) || node->kind == DT_NODE_NARROW) {
		sum->has_rest = true;
	} else if (node->kind == DT_NODE_NONE || depth == MAX_DEPTH) {
		sum->is_lost = true;
	} else if (node->kind == DT_NODE_SUM) {
		add_node(solver, sum, fixed, node->a, factor, depth + 1);
		add_node(solver, sum, fixed, node->b, dt_mul(factor, node->imm), depth + 1);
	} else if (node->kind == DT_NODE_CPU || node->kind == DT_NODE_THREAD) {
		fixed->is_local = true;
	} else if (node->kind <= DT_NODE_FRAME) {
		*(dt_ref__is_frame(solver->fn, (struct dt_ref){ index, 0 }) ? &fixed->frame :
									      &fixed->image) =
			index;
		sum->is_lost |= factor < 0;
	} else if (!value->terms && node->kind != DT_NODE_OPAQUE) {
		sum->is_pending = true;
	} else {
		if (!value->terms) {
			terms = root_terms(solver, index);
			value->terms = dt_arena__copy(&solver->arena, &terms, 1, sizeof(terms));
		}
		dt_terms__add(sum, value->terms, (int)factor);
	}
}

static bool has_pointer(const struct dt_terms *sum)
{
	u16 arguments;
	const struct dt_term *base = dt_terms__base(sum, &arguments);

	return base && base->value_class == DT_POINTS;
}

/* `access` is NULL, or has the value's type. */
static struct dt_terms take_apart(struct dt_path_solver *solver, struct dt_ref value, u32 insn,
				  const struct access *access)
{
	const struct dt_function *fn = solver->fn;
	struct fixed_part fixed = { 0 };
	struct dt_terms sum = { 0 }, base;
	const struct dt_choice *typed;
	struct dt_choice choice;
	struct dt_path path;
	u64 address;

	add_node(solver, &sum, &fixed, value.node, 1, 0);
	address = (u64)dt_add(dt_function__node(fn, fixed.image)->imm, value.offset);
	if (!fixed.frame && !fixed.image && !(fixed.is_local && !has_pointer(&sum)) &&
	    !(fn->object->is_fixed && dt_abs(value.offset) >= DT_LOWEST_ADDRESS &&
	      (dt_object__section_at(fn->object, address) ||
	       dt_symtab__find(&fn->object->data, address))))
		return sum;
	typed = access ? access->choice : choose(fn, value, insn, (struct dt_touch){ 0 }, &choice);
	if (fixed.frame) {
		path = dt_function__stack_path(fn, typed);
	} else if (!dt_function__global_path(fn, address, typed, sum.count || sum.has_rest,
					     &path)) {
		sum.has_rest = true;
		return sum;
	}
	/* The constant may be a large offset from a pointer, or cancel against one. */
	if (!fixed.frame && has_pointer(&sum) && !(typed && typed->owner.pointer->global))
		return (struct dt_terms){ .is_lost = true };
	base = one_term(solver, path, DT_NONE - (u32)value.offset, DT_POINTS);
	base.has_rest = sum.count || sum.has_rest;
	if (fixed.frame)
		dt_terms__add(&base, &sum, 1);
	return base;
}

static struct dt_terms terms_of(struct dt_path_solver *solver, struct dt_ref value, u32 insn)
{
	struct dt_terms sum = take_apart(solver, value, insn, NULL);

	/* A loop may count back from the end of an array, which is also where the next global
	 * starts. */
	for (u8 i = 0; i < sum.count && value.offset <= -MAX_ALIGNMENT &&
		       dt_ref__kind(solver->fn, value) > DT_NODE_FRAME;
	     i++)
		sum.is_lost |= sum.at[i].path->kind == DT_PATH_GLOBAL &&
			       sum.at[i].node >= solver->fn->nodes.count;
	return sum;
}

/* A variable may hold the address itself, or one of the two parts that it is the sum of. */
static struct dt_path name_address(struct dt_path_solver *solver, u32 index, int depth)
{
	const struct dt_node *node = dt_function__node(solver->fn, index);
	struct dt_path path = dt_function__variable_path(solver->fn, index);

	if (!path.text && node->kind == DT_NODE_SUM && depth < MAX_DEPTH)
		path = name_address(solver, node->a, depth + 1);
	if (!path.text && node->kind == DT_NODE_SUM && depth < MAX_DEPTH && node->imm == 1)
		path = name_address(solver, node->b, depth + 1);
	return path;
}

/* The path to the object that an address is in. */
static struct dt_path object_of(struct dt_path_solver *solver, const struct access *access,
				const struct dt_terms *sum)
{
	const struct dt_node *node = dt_function__node(solver->fn, access->address.node);
	struct dt_path path = { 0 }, named;
	u16 arguments;
	const struct dt_term *base = dt_terms__base(sum, &arguments);
	struct dt_argument_root root = { .arguments = arguments };

	if (!(access->choice && dt_type__is_aggregate(access->choice->owner.type)) &&
	    dt_function__trailing_path(solver->fn, access->address, access->insn,
				       access->is_argument, &path))
		return path;
	if (base) {
		path = *base->path;
		root = path.root;
	}
	if (path.kind == DT_PATH_UNKNOWN) {
		named = name_address(solver, access->address.node, 0);
		path.kind = named.kind;
		path.text = named.text;
		path.owner = named.owner;
		path.in_container |= named.in_container;
	}
	if (root.arguments && !root.nr_loads) {
		root.has_offset = dt_function__argument_bit(solver->fn, node);
		root.offset = access->address.offset;
		root.size = access->is_pointer ? DT_POINTER_SIZE :
						 solver->fn->program.insns.at[access->insn].size;
	}
	path.root = root;
	return path;
}

/* For a sample or an argument, a pointer that has no name may get one from a callee or a caller. */
static void ask_neighbours(struct dt_path_solver *solver, const struct access *access,
			   const struct dt_terms *sum, struct dt_path *path)
{
	const struct dt_function *fn = solver->fn;
	u16 arguments;
	const struct dt_term *base = dt_terms__base(sum, &arguments);
	u32 root = base && base->node < fn->nodes.count ? base->node : DT_NODE_NONE;
	struct dt_argument_root place = {
		.offset = access->address.offset,
		.size = access->is_argument ? 0 : fn->program.insns.at[access->insn].size,
		.has_offset = root == access->address.node && !access->is_argument
	};
	bool is_found = false;

	if (path->kind >= DT_PATH_GLOBAL || path->kind == DT_PATH_STACK || path->root.arguments)
		return;
	if (dt_function__node(fn, root)->kind == DT_NODE_RESULT && solver->depth < DT_MAX_CALLS) {
		solver->depth++;
		is_found = dt_path_solver__result_path(solver, dt_function__node(fn, root), place,
						       path);
		solver->depth--;
	}
	if (is_found || fn->is_summarised || dt_function__kept_path(fn, root, path))
		return;
	place.has_offset = dt_function__returns(fn, access->address.node, access->insn);
	place.arguments = 1 << DT_CALL_RESULT;
	if (place.has_offset ||
	    (root != access->address.node && dt_function__returns(fn, root, access->insn)))
		path->root = place;
}

static bool is_indexed(const struct dt_choice *choice)
{
	for (u32 i = 0; i < choice->pointers.count; i++) {
		if (choice->pointers.at[i].stride)
			return true;
	}
	return false;
}

static void solve(struct dt_path_solver *solver);

/* Only in a language with containers may a struct of the user's go by what holds it. */
static bool is_named_alone(const struct dt_function *fn, const struct dt_choice *choice,
			   const struct dt_member_chain *chain)
{
	return dt_member_chain__is_named(chain) &&
	       dt_type__body(chain->steps[0].type)->nr_members > 2 &&
	       !dt_type__only_wraps(chain->steps[0].type) &&
	       !(fn->language->wrappers && is_indexed(choice));
}

/* Returns false if it waits for a loop. `chain` gets the member, or a depth of 0. */
static bool path_of(struct dt_path_solver *solver, const struct access *access,
		    struct dt_member_chain *chain, struct dt_path *path)
{
	const struct dt_function *fn = solver->fn;
	struct dt_terms sum = { 0 };

	*path = (struct dt_path){ 0 };
	if (!access->choice || !dt_function__find_member(fn, access->insn, access->address,
							 access->choice, access->is_pointer, chain))
		chain->depth = 0;
	if (!chain->depth || !is_named_alone(fn, access->choice, chain)) {
		solve(solver);
		sum = take_apart(solver, access->address, access->insn, access);
		*path = object_of(solver, access, &sum);
		if (!access->is_pointer && !(chain->depth && dt_member_chain__is_named(chain)))
			ask_neighbours(solver, access, &sum, path);
	}
	if (chain->depth)
		*path = dt_path__enter(fn->info, *path, chain, is_indexed(access->choice));
	return !sum.is_pending;
}

static struct dt_terms load_terms(struct dt_path_solver *solver, u32 index)
{
	const struct dt_function *fn = solver->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	struct access access = { node->inputs[0], node->where, NULL, true, false };
	u8 value_class = is_known_to_point(node) ? DT_POINTS : DT_MAY_POINT;
	struct dt_choice choice;
	struct dt_path path;
	struct dt_member_chain chain;

	if (dt_function__argument_bit(fn, node))
		return root_terms(solver, index);
	access.choice = choose(fn, access.address, access.insn,
			       (struct dt_touch){ DT_POINTER_SIZE, false }, &choice);
	if (!path_of(solver, &access, &chain, &path))
		return (struct dt_terms){ .is_pending = true };
	/* A local variable in memory holds what was put there. */
	if (node->inputs[1].node && path.kind != DT_PATH_MEMBER)
		return terms_of(solver, node->inputs[1], node->where);
	if (chain.depth && value_class != DT_POINTS &&
	    dt_type__is(dt_member_chain__leaf(&chain)->type, DT_TYPE_SCALAR) &&
	    dt_type__size(dt_member_chain__leaf(&chain)->type) == DT_POINTER_SIZE)
		value_class = DT_COUNTS;
	for (const struct dt_region *region = fn->runtime->regions; region && region->base;
	     region++) {
		if (path.kind == DT_PATH_GLOBAL && !strcmp(path.text, region->base))
			return one_term(
				solver,
				(struct dt_path){ .text = region->path, .kind = DT_PATH_GLOBAL },
				index, DT_POINTS);
	}
	path = dt_path__follow(fn->info, path);
	if (path.kind == DT_PATH_UNKNOWN && !path.root.arguments)
		path = path_by_use(solver, index);
	return one_term(solver, path, index, value_class);
}

/* Where a pointer into a struct's array meets others, its struct is lost. So it takes the array's
 * name first. */
static struct dt_terms terms_of_input(struct dt_path_solver *solver, struct dt_ref input, u32 insn)
{
	const struct dt_function *fn = solver->fn;
	struct dt_terms sum = terms_of(solver, input, insn);
	struct dt_member_chain chain;
	struct dt_choice choice;
	u16 arguments;
	const struct dt_term *base = dt_terms__base(&sum, &arguments);

	if (!base || base->value_class != DT_POINTS ||
	    !choose(fn, input, insn, (struct dt_touch){ 0 }, &choice) || choice.is_weak ||
	    !dt_type__is_aggregate(choice.owner.type) ||
	    !dt_type__sole_chain(choice.owner.type, choice.owner.offset, &chain) ||
	    dt_member_chain__leaf(&chain)->member || !dt_member_chain__is_named(&chain))
		return sum;
	return one_term(solver, dt_path__enter(fn->info, *base->path, &chain, false), input.node,
			DT_POINTS);
}

static struct dt_terms merge_terms(struct dt_path_solver *solver, u32 index)
{
	const struct dt_function *fn = solver->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_terms agreed = { .is_pending = true }, more, both;
	struct dt_ref last = DT_NO_REF;
	bool is_in_array = node->nr_pointers || node->facts;
	u32 at;

	for (u32 i = 0; i < node->nr_pointers; i++)
		is_in_array &= !dt_type__is_aggregate(node->pointers[i].type);

	for (u32 i = 0; i < dt_node__count_inputs(fn, node); i++) {
		struct dt_ref input = dt_node__input(fn, node, i, &at);

		if (input.node == index || (input.node && dt_ref__equal(input, last)) ||
		    (input.node == DT_NODE_ZERO && dt_abs(input.offset) <= MAX_NON_POINTER))
			continue;
		last = input;
		more = is_in_array ? terms_of_input(solver, input, at) :
				     terms_of(solver, input, at);
		both = agreed;
		if (agreed.is_pending)
			agreed = more;
		else if (more.is_pending || dt_terms__meet(&both, &more, &solver->arena))
			agreed = both;
		else if (!dt_terms__unite(&agreed, &more, index, &solver->arena))
			return (struct dt_terms){ .is_lost = true };
	}
	/* Only numbers meet here. */
	if (!last.node)
		agreed.is_pending = false;
	agreed.has_rest = true;
	return agreed;
}

static struct dt_terms result_terms(struct dt_path_solver *solver, u32 index)
{
	const struct dt_function *fn = solver->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	const struct dt_call *call = &fn->calls.at[node->a];
	struct dt_terms terms;

	if (!node->imm && call->name &&
	    (dt_is_one_of(call->name, fn->runtime->return_first_argument) ||
	     dt_is_one_of(call->name, DT_SEARCHES)))
		return terms_of(solver, call->args[0], call->insn);
	terms = root_terms(solver, index);
	if (call->callee && dt_type__is(dt_type__target(call->callee), DT_TYPE_SCALAR) &&
	    terms.at->value_class != DT_POINTS)
		terms.at->value_class = DT_COUNTS;
	return terms;
}

static struct dt_terms define(struct dt_path_solver *solver, u32 index)
{
	const struct dt_node *node = dt_function__node(solver->fn, index);

	switch (node->kind) {
	case DT_NODE_LOAD:
		return load_terms(solver, index);
	case DT_NODE_RESULT:
		return result_terms(solver, index);
	case DT_NODE_AND:
		if (node->imm >= 0 && node->imm <= UINT32_MAX)
			return (struct dt_terms){ .has_rest = true };
		if ((~(u64)node->imm << 16 >> 16) >= MAX_ALIGNMENT)
			return root_terms(solver, index);
		return terms_of(solver, node->inputs[0], node->where);
	default:
		return merge_terms(solver, index);
	}
}

/* A value that is given up becomes a root of its own. */
static bool solve_value(void *path_solver, u32 index)
{
	struct dt_path_solver *solver = path_solver;
	struct dt_value *value = &solver->values[index];
	struct dt_terms terms = define(solver, index);

	value->progress.solved_at = ++solver->clock;
	if (terms.is_pending || (value->terms && dt_terms__equal(value->terms, &terms)))
		return false;
	if (terms.is_lost)
		value->progress.changes = DT_MAX_CHANGES;
	if (++value->progress.changes > DT_MAX_CHANGES)
		terms = root_terms(solver, index);
	value->terms = dt_arena__copy(&solver->arena, &terms, 1, sizeof(terms));
	value->progress.changed_at = ++solver->clock;
	return true;
}

static void find_stores(struct dt_path_solver *solver)
{
	const struct dt_function *fn = solver->fn;
	struct dt_value *values = solver->values;
	u32 at;

	for (u32 i = (u32)fn->program.insns.count; i--;) {
		const struct dt_insn_refs *refs = &fn->refs[i];

		if (refs->address.node && !refs->stored.offset &&
		    !dt_ref__is_frame(fn, refs->address))
			values[refs->stored.node].store = i + 1;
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

static void solve(struct dt_path_solver *solver)
{
	const struct dt_function *fn = solver->fn;

	if (solver->values)
		return;
	solver->values = dt_arena__alloc(&solver->arena, fn->nodes.count, sizeof(*solver->values));
	find_stores(solver);
	dt_problem__solve(
		(struct dt_problem){ fn, &solver->values->progress, sizeof(*solver->values) },
		solve_value, solver);
}

/* The kernel picks one of several versions at boot, so no call in its image leads there. */
static bool is_page_routine(const struct dt_function *fn)
{
	const struct dt_symbol *symbol =
		fn->runtime->page_routines ? dt_symtab__find(&fn->object->functions, fn->entry) :
					     NULL;

	return symbol && dt_is_one_of(symbol->name, fn->runtime->page_routines);
}

struct dt_path dt_path_solver__access(struct dt_path_solver *solver, u32 insn, bool is_typed)
{
	const struct dt_function *fn = solver->fn;
	struct access access = { fn->refs[insn].address, insn, NULL, false, false };
	struct dt_choice choice;
	struct dt_path path, source;
	struct dt_member_chain chain;

	if (fn->refs[insn].is_table)
		return dt_function__local_path(fn, "(jump table)", 0);
	if (is_typed)
		access.choice = choose(fn, access.address, insn,
				       dt_insn__touch(&fn->program.insns.at[insn]), &choice);
	path_of(solver, &access, &chain, &path);
	if (path.root.arguments && is_page_routine(fn))
		return (struct dt_path){ .text = DT_PAGE_CONTENTS,
					 .kind = DT_PATH_GLOBAL,
					 .is_bulk = true };
	if (!(fn->program.insns.at[insn].flags & DT_COPIES))
		return path;
	access.address = fn->refs[insn].source;
	access.choice = choose(fn, access.address, insn, (struct dt_touch){ 0 }, &choice);
	path_of(solver, &access, &chain, &source);
	return dt_path__of_copy(path, source);
}

struct dt_path dt_path_solver__nearby(struct dt_path_solver *solver, u32 insn)
{
	const struct dt_function *fn = solver->fn;
	const struct dt_block *block = dt_function__block_of(fn, insn);
	struct dt_path path = { 0 };

	if (!solver->loops)
		solver->loops = dt_function__find_loops(fn);
	while (insn > block->first && !dt_insn__touches_memory(&fn->program.insns.at[insn]))
		insn--;
	if (solver->loops[fn->refs[insn].block] &&
	    dt_insn__touches_memory(&fn->program.insns.at[insn]))
		path = dt_path_solver__access(solver, insn, false);
	path.root.needs_bulk = true;
	return (struct dt_path){ .kind = DT_PATH_NO_MEMORY, .root = path.root };
}

struct dt_argument dt_path_solver__argument(struct dt_path_solver *solver, struct dt_ref value,
					    u32 insn)
{
	struct access access = { value, insn, NULL, false, true };
	struct dt_argument argument = { 0 };
	const struct dt_term *base;
	struct dt_choice choice;
	struct dt_terms sum;
	u16 arguments;

	solve(solver);
	access.choice = value.node ?
				choose(solver->fn, value, insn, (struct dt_touch){ 0 }, &choice) :
				NULL;
	sum = take_apart(solver, value, insn, &access);
	base = dt_terms__base(&sum, &arguments);
	argument.object = object_of(solver, &access, &sum);
	if (!access.choice || dt_type__only_wraps(choice.owner.type) ||
	    !dt_type__is_aggregate(choice.owner.type))
		ask_neighbours(solver, &access, &sum, &argument.object);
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
	argument.value_class = access.choice				  ? DT_POINTS :
			       base					  ? base->value_class :
			       arguments || sum.is_lost || sum.is_pending ? DT_MAY_POINT :
									    DT_COUNTS;
	return argument;
}

void dt_path_solver__free(struct dt_path_solver *solver)
{
	free(solver->loops);
	free(solver->nests);
	dt_arena__free(&solver->arena);
}
