// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/gather.h"

#include "track/flow/strides.h"
#include "track/infer/known-names.h"

/* How deeply nested additions are followed. Each level doubles the work; real addresses have three
 * terms at most. */
#define MAX_DEPTH 5
/* In instructions. More types more temporaries, and more bytes that something else had by then. */
#define MAX_TEMPORARY_SPAN 48
/* Zero-based per-CPU addresses below it look just like the offsets of fields. */
#define LOWEST_INDEXED_PERCPU 0x1000

struct gathering {
	const struct dt_function *fn;
	struct dt_pointers *found;
	u32 insn;
	bool skips_globals;
};

/* What is added to the node that is being looked at. */
struct rest {
	s64 offset;
	u32 stride;
	bool is_percpu;
	u8 depth;
};

static u32 depth_of(const struct dt_function *fn, const struct dt_pointer *pointer)
{
	u32 variable = pointer->fact == DT_NONE ? DT_NONE : fn->facts.at[pointer->fact].variable;

	return variable == DT_NONE ? 0 : dt_function__variable_depth(fn, variable);
}

void dt_pointers__add(const struct dt_function *fn, struct dt_pointers *set,
		      struct dt_pointer pointer)
{
	struct dt_pointer *worst = set->at;

	for (struct dt_pointer *other = set->at; other < set->at + set->count; other++) {
		if (other->offset == pointer.offset && other->stride == pointer.stride &&
		    (other->flags & DT_NO_POINTER) == (pointer.flags & DT_NO_POINTER) &&
		    dt_type__same(other->type, pointer.type)) {
			struct dt_type *vtable_of =
				other->vtable_of ? other->vtable_of : pointer.vtable_of;

			if (pointer.rank > other->rank ||
			    (pointer.rank == other->rank &&
			     depth_of(fn, &pointer) < depth_of(fn, other)))
				*other = pointer;
			other->vtable_of = vtable_of;
			return;
		}
		if (other->rank < worst->rank)
			worst = other;
	}
	if (set->count < DT_MAX_POINTERS)
		set->at[set->count++] = pointer;
	else if (pointer.rank > worst->rank)
		*worst = pointer;
}

static enum dt_rank rank_at(const struct gathering *g, const struct dt_fact *fact)
{
	u32 last = fact->to > fact->from ? fact->to - 1 : fact->from;
	enum dt_rank most = fact->kind <= DT_FROM_SPILL ? DT_RANK_ACTIVE :
			    fact->kind == DT_FROM_FLOW	? DT_RANK_AFTER :
							  DT_RANK_BEFORE;

	if (fact->rules & DT_BY(UNSET))
		most = DT_RANK_ASIDE;
	if ((g->insn >= fact->from && g->insn <= last) || fact->kind == DT_FROM_HOLDING)
		return most;
	if (dt_function__comes_first(g->fn, fact->from, g->insn) ||
	    dt_function__comes_first(g->fn, last, g->insn))
		return DT_MIN(most, DT_RANK_BEFORE);
	if (dt_function__comes_first(g->fn, g->insn, fact->from) ||
	    dt_function__comes_first(g->fn, g->insn, last))
		return DT_MIN(most, DT_RANK_AFTER);
	return DT_RANK_ASIDE;
}

static bool is_near(struct dt_type *type, s64 offset, u32 stride)
{
	return offset >= -(s64)stride * DT_MAX_FOLDED_INDEX && offset < (s64)dt_type__size(type);
}

/* The frame and the object's data hold many things; a fact on them is about one. */
static bool is_shared_base(const struct dt_node *node)
{
	return node->kind <= DT_NODE_FRAME && node->kind != DT_NODE_CURRENT;
}

/* A temporary is filled just before the call that takes it, and read just after. */
static bool is_close(const struct dt_function *fn, u32 insn, const struct dt_fact *fact)
{
	u32 first = DT_MIN(insn, fact->from), last = DT_MAX(insn, fact->from);

	if (last - first > MAX_TEMPORARY_SPAN)
		return false;
	for (u32 i = first + 1; i < last; i++) {
		if (fn->program.insns.at[i].flow > DT_FLOW_BRANCH)
			return false;
	}
	return dt_function__comes_first(fn, first, last);
}

/* Stack bytes are reused, so time matters more there. Returns false if the fact says nothing. */
static bool rank_in_frame(const struct gathering *g, const struct dt_fact *fact,
			  struct dt_pointer *pointer)
{
	if (pointer->rank == DT_RANK_ACTIVE)
		return true;
	if (fact->kind == DT_FROM_SPILL) {
		pointer->rank = DT_RANK_DERIVED;
		pointer->rules |= DT_BY(SPILL);
		return g->insn + 1 == fact->from &&
		       g->fn->program.insns.at[g->insn].flags & DT_WRITES;
	}
	if (fact->is_contested &&
	    (pointer->rank == DT_RANK_ASIDE || !is_close(g->fn, g->insn, fact)))
		return false;
	pointer->rank = fact->kind == DT_FROM_PLACE    ? DT_RANK_AFTER :
			is_close(g->fn, g->insn, fact) ? DT_RANK_BEFORE :
							 DT_RANK_ASIDE;
	if (pointer->rank != DT_RANK_BEFORE)
		pointer->rules |= DT_BY(STACK_OBJECT);
	return true;
}

static void gather_facts(struct gathering *g, u32 index, struct rest rest)
{
	const struct dt_node *node = dt_function__node(g->fn, index);
	bool is_shared = is_shared_base(node);

	for (u32 next = node->facts; next; next = g->fn->facts.at[next - 1].next) {
		const struct dt_fact *fact = &g->fn->facts.at[next - 1];
		struct dt_pointer pointer = {
			.type = fact->type,
			.offset = dt_add(fact->offset, rest.offset),
			.stride = rest.stride,
			.rules = fact->rules,
			.fact = next - 1,
			.node = index,
		};

		/* That an `int *` is passed on says nothing of the bytes around that int. */
		if (is_shared || fact->kind == DT_FROM_PLACE ||
		    (fact->kind >= DT_FROM_PASSING && fact->offset &&
		     !dt_type__is_aggregate(fact->type))) {
			if (!is_near(fact->type, pointer.offset, rest.stride))
				continue;
			pointer.flags = DT_BOUNDED;
		}
		if (fact->kind == DT_FROM_HOLDING && fact->rules & DT_BY(ARRAY) &&
		    !pointer.stride) {
			pointer.stride = (u32)dt_type__size(fact->type);
			pointer.flags = DT_STEPPED;
		}
		if (fact->kind == DT_FROM_TESTING &&
		    !dt_function__comes_first(g->fn, fact->from, g->insn))
			continue;
		pointer.rank = rank_at(g, fact);
		if (!is_shared && fact->kind < DT_FROM_PARAMETER && !fact->rules &&
		    pointer.rank < DT_RANK_BEFORE)
			pointer.rules |= DT_BY(ELSEWHERE);
		if (!dt_ref__is_frame(g->fn, (struct dt_ref){ index, 0 }) ||
		    rank_in_frame(g, fact, &pointer))
			dt_pointers__add(g->fn, g->found, pointer);
	}
}

static void add_global(struct gathering *g, u32 index, u64 probe, u64 address, struct rest rest)
{
	struct dt_global global;
	dt_rules rules = 0;

	if (get_global_var_type(g->fn->info, g->fn->unit, probe, &global) ||
	    (rules = dt_function__guess_global(g->fn, probe, &global)))
		dt_pointers__add(g->fn, g->found,
				 (struct dt_pointer){
					 .type = global.type,
					 .offset = (s64)(address - global.start),
					 .rules = rules,
					 .stride = rest.stride,
					 .rank = DT_RANK_DERIVED,
					 .flags = DT_BOUNDED,
					 .fact = DT_NONE,
					 .node = index,
					 .global = global.name,
				 });
}

static void gather_globals(struct gathering *g, u32 index, u64 address, struct rest rest)
{
	const struct dt_object *object = g->fn->object;
	const struct dt_symbol *next;

	if (g->skips_globals)
		return;
	/* A module does not know which of its imports are per-CPU. */
	if (object->is_kernel && dt_object__section_at(object, address) &&
	    dt_section__contains(object->percpu, address) != rest.is_percpu)
		return;
	if (rest.is_percpu ? rest.stride && address < LOWEST_INDEXED_PERCPU :
			     object->is_fixed && dt_abs((s64)address) < DT_LOWEST_ADDRESS)
		return;
	add_global(g, index, address, address, rest);
	next = rest.stride ? dt_symtab__after(&object->data, address) : NULL;
	if (next && next->start - address <= (u64)rest.stride * DT_MAX_FOLDED_INDEX)
		add_global(g, index, next->start, address, rest);
}

/* For the register that the runtime reserves for its record of the thread. */
static void gather_self(struct gathering *g, u32 index, struct rest rest)
{
	const struct dt_runtime *runtime = g->fn->runtime;
	struct dt_type *type =
		g->fn->unit ? dt_unit__struct_named(g->fn->unit, runtime->self_type) : NULL;

	if (type)
		dt_pointers__add(g->fn, g->found,
				 (struct dt_pointer){
					 .type = type,
					 .offset = rest.offset,
					 .stride = rest.stride,
					 .rank = DT_RANK_DERIVED,
					 .flags = DT_BOUNDED,
					 .fact = DT_NONE,
					 .node = index,
					 .global = runtime->self_name,
				 });
}

static void gather_derived(struct gathering *g, u32 index, struct rest rest)
{
	const struct dt_node *node = dt_function__node(g->fn, index);

	for (u32 i = 0; i < node->nr_pointers; i++) {
		struct dt_pointer pointer = node->pointers[i];

		if (pointer.flags & DT_BASE_OFFSET && rest.depth) {
			pointer.flags = 0;
			pointer.offset = 0;
			pointer.rank =
				DT_RANK_ACTIVE; /* it outranks the class that it is added to */
		} else if (rest.stride) {
			pointer.stride = dt_common_stride(pointer.stride, rest.stride);
			pointer.flags &= ~DT_STEPPED;
		}
		pointer.offset = dt_add(pointer.offset, rest.offset);
		pointer.fact = DT_NONE;
		pointer.global = NULL;
		pointer.node = index;
		dt_pointers__add(g->fn, g->found, pointer);
	}
}

static void gather_node(struct gathering *g, u32 index, struct rest rest);

static bool is_base_offset(const struct dt_node *node)
{
	return node->nr_pointers && node->pointers->flags & DT_BASE_OFFSET;
}

/* Takes `base` for the pointer, and `other` times `scale` for a distance from it. */
static void gather_term(struct gathering *g, u32 base, u32 other, s64 scale, struct rest rest)
{
	struct dt_number number = dt_function__number(g->fn, other);

	if (is_base_offset(dt_function__node(g->fn, other)))
		return;
	if (other == DT_NODE_CPU) {
		rest.is_percpu = true;
	} else if (other != DT_NODE_THREAD && !is_base_offset(dt_function__node(g->fn, base))) {
		rest.offset = dt_add(rest.offset, dt_mul(number.offset, scale));
		rest.stride = dt_common_stride(rest.stride, dt_abs(dt_mul(number.stride, scale)));
	}
	gather_node(g, base, rest);
}

static bool may_be_pointer(struct gathering *g, u32 index, struct rest rest)
{
	struct dt_pointers found;
	struct gathering inner = { g->fn, &found, g->insn, g->skips_globals };

	found.count = 0;
	found.is_void = found.is_frame = false;
	gather_node(&inner, index, (struct rest){ .depth = rest.depth });
	return found.count || found.is_void || found.is_frame;
}

static void gather_sum(struct gathering *g, const struct dt_node *node, struct rest rest)
{
	if (++rest.depth > MAX_DEPTH)
		return;
	/* The difference of two pointers is a number. */
	if (node->imm == -1 && may_be_pointer(g, node->b, rest))
		return;
	gather_term(g, node->a, node->b, node->imm, rest);
	if (node->imm == 1)
		gather_term(g, node->b, node->a, 1, rest);
}

static void gather_node(struct gathering *g, u32 index, struct rest rest)
{
	const struct dt_node *node = dt_function__node(g->fn, index);
	const struct dt_object *object = g->fn->object;
	u64 address = (u64)dt_add(node->imm, rest.offset),
	    tls = (u64)dt_sub(rest.offset, object->tls_start);

	g->found->is_void |= node->is_void && !is_shared_base(node);
	gather_facts(g, index, rest);
	switch (node->kind) {
	case DT_NODE_CPU:
		rest.is_percpu = true;
		gather_globals(g, index, address, rest);
		break;
	case DT_NODE_ZERO:
	case DT_NODE_CONST:
	case DT_NODE_ADDRESS:
		if (object->is_fixed || node->kind == DT_NODE_ADDRESS)
			gather_globals(g, index, address, rest);
		break;
	case DT_NODE_THREAD:
		if (tls < object->tls_size)
			gather_globals(g, index, DT_TLS_SPACE + tls, rest);
		else if (g->fn->arch->tls_below && !object->is_kernel && rest.offset > 0 &&
			 !rest.depth) /* the C library's own */
			gather_self(g, index, rest);
		break;
	case DT_NODE_CURRENT:
		gather_self(g, index, rest);
		break;
	case DT_NODE_CFA:
	case DT_NODE_FRAME:
		g->found->is_frame = true;
		break;
	case DT_NODE_SUM:
		gather_sum(g, node, rest);
		break;
	default:
		gather_derived(g, index, rest);
		break;
	}
}

static void gather(struct gathering g, struct dt_ref ref)
{
	g.found->count = 0;
	g.found->is_void = g.found->is_frame = false;
	gather_node(&g, ref.node, (struct rest){ .offset = ref.offset });
}

void dt_function__gather(const struct dt_function *fn, struct dt_ref ref, u32 insn,
			 struct dt_pointers *found)
{
	gather((struct gathering){ fn, found, insn, false }, ref);
}

void dt_function__gather_but_globals(const struct dt_function *fn, struct dt_ref ref, u32 insn,
				     struct dt_pointers *found)
{
	gather((struct gathering){ fn, found, insn, true }, ref);
}
