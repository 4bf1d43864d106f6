// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/meet.h"

#include "track/flow/fixed-point.h"
#include "track/flow/values.h"
#include "track/infer/place.h"

/* How deeply nested additions are followed. A deeper one counts as unrelated to its terms. */
#define MAX_DEPTH 6
/* Past this many inputs, repeats are passed over. That is faster, and loses what each path adds. */
#define FEW_INPUTS 8
/* Inputs that are remembered for that. More spots more repeats, and costs more to clear. */
#define SEEN_INPUTS 32
/* NULL, and the error codes that the kernel passes as pointers. */
#define MAX_NON_POINTER 4095

struct inner_search {
	const struct dt_pointer *other;
	struct dt_pointer *common;
	bool found;
};

static bool note_common_part(const struct dt_member_chain *chain, void *context)
{
	struct inner_search *search = context;

	for (unsigned int i = 0; i < chain->depth && !search->found; i++) {
		const struct dt_step *step = &chain->steps[i];

		search->common->type = step->type;
		search->common->offset = chain->offset - step->start;
		search->found = dt_type__embeds(search->other->type, search->other->offset,
						step->type, search->common->offset);
	}
	return !search->found;
}

/* `c ? &a->list : &b->list` points to a list head, whatever holds it. */
static bool find_common_part(const struct dt_pointer *a, const struct dt_pointer *b,
			     struct dt_pointer *common)
{
	struct inner_search search = { b, common, false };

	dt_type__walk(a->type, a->offset, note_common_part, &search);
	/* One may point before a part, as a node's pointer does before its value. */
	if (!search.found && (a->offset < 0) != (b->offset < 0)) {
		const struct dt_pointer *part = a->offset < 0 ? a : b, *whole = part == a ? b : a;

		common->type = part->type;
		common->offset = part->offset;
		return dt_type__is_aggregate(part->type) &&
		       dt_type__embeds(whole->type, dt_sub(whole->offset, part->offset), part->type,
				       0);
	}
	/* Past the end of the part that they share, the two differ. */
	if (!dt_type__same(common->type, a->type) && !dt_type__same(common->type, b->type))
		common->flags |= DT_BOUNDED;
	return search.found;
}

static bool agree(const struct dt_pointer *a, const struct dt_pointer *b, bool is_loop,
		  struct dt_pointer *common)
{
	u64 distance = dt_abs(dt_sub(a->offset, b->offset)), size = dt_type__size(a->type);

	*common = *a;
	common->rank = DT_MIN(a->rank, b->rank);
	common->rules = a->rules | b->rules;
	common->stride = dt_common_stride(a->stride, b->stride);
	common->flags = a->flags & b->flags & (DT_BOUNDED | DT_NO_POINTER);
	if ((!a->stride || a->flags & DT_STEPPED) && (!b->stride || b->flags & DT_STEPPED))
		common->flags |= DT_STEPPED;
	if (a->vtable_of != b->vtable_of)
		common->vtable_of = NULL;
	if ((a->flags ^ b->flags) & DT_NO_POINTER)
		return false;
	if (dt_type__same(a->type, b->type)) {
		bool is_sure = !distance || (size && distance % size == 0) ||
			       dt_type__same_array(a->type, a->offset, b->offset);

		if (is_sure || is_loop) {
			common->rules |= is_sure ? 0 : DT_BY(LOOP);
			common->stride = dt_common_stride(common->stride, distance);
			return true;
		}
	}
	return find_common_part(a, b, common);
}

void dt_pointers__intersect(const struct dt_function *fn, struct dt_pointers *agreed,
			    const struct dt_pointers *other, bool is_loop)
{
	struct dt_pointers both;
	struct dt_pointer common;

	both.count = 0;
	for (u32 i = 0; i < agreed->count; i++) {
		const struct dt_pointer *own = &agreed->at[i], *twin = NULL;

		for (u32 j = 0; j < other->count; j++) {
			if (own->offset == other->at[j].offset &&
			    own->stride == other->at[j].stride &&
			    dt_type__same(own->type, other->at[j].type))
				twin = &other->at[j];
		}
		for (const struct dt_pointer *their = other->at; their < other->at + other->count;
		     their++) {
			if ((!twin || their == twin) && agree(own, their, is_loop, &common))
				dt_pointers__add(fn, &both, common);
		}
	}
	memcpy(agreed->at, both.at, both.count * sizeof(*both.at));
	agreed->count = both.count;
}

/* Whether the value is the node itself, moved by some amount. */
static bool steps_from(const struct dt_function *fn, u32 index, u32 origin, int depth)
{
	const struct dt_node *node = dt_function__node(fn, index);

	if (index == origin || node->kind != DT_NODE_SUM || depth == MAX_DEPTH)
		return index == origin;
	return steps_from(fn, node->a, origin, depth + 1) ||
	       (node->imm == 1 && steps_from(fn, node->b, origin, depth + 1));
}

/* After a large switch, hundreds of paths bring the same few values. One of each stands for all. */
static bool is_repeated(struct dt_ref seen[SEEN_INPUTS], struct dt_ref input)
{
	struct dt_ref *place = &seen[(input.node * 31 + (u32)input.offset) % SEEN_INPUTS];
	bool is_known = input.node && dt_ref__equal(*place, input);

	*place = input;
	return is_known;
}

/* A variable has one type on all paths, but need not be in the same struct on all. */
static void assume_on_all_paths(struct dt_pointers *agreed)
{
	u32 kept = 0;

	for (u32 i = 0; i < agreed->count; i++) {
		struct dt_pointer pointer = agreed->at[i];

		if (pointer.offset > 0 || !dt_type__is_aggregate(pointer.type))
			continue;
		pointer.rank = DT_MIN(pointer.rank, DT_RANK_AFTER);
		pointer.rules |= DT_BY(ONE_PATH);
		agreed->at[kept++] = pointer;
	}
	agreed->count = kept;
}

bool dt_function__meet(const struct dt_function *fn, u32 index, struct dt_pointers *agreed)
{
	const struct dt_problem types = dt_problem__of_types(fn);
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_ref seen[SEEN_INPUTS] = { 0 };
	struct dt_pointers found;
	bool has_any = false, has_untyped = false;
	s64 value;
	u32 at;

	/* The ways into a loop come first, so that offsets count from where it starts. */
	for (int is_loop = 0; is_loop < 2; is_loop++) {
		for (u32 i = 0; i < dt_node__count_inputs(fn, node) && (agreed->count || !has_any);
		     i++) {
			struct dt_ref input = dt_node__input(fn, node, i, &at);

			if (steps_from(fn, input.node, index, 0) != is_loop ||
			    dt_problem__last_change(&types, input.node, 0) == DT_NONE ||
			    (input.node == index && !input.offset) || (is_loop && !has_any))
				continue;
			if (input.node == DT_NODE_ZERO && dt_ref__constant(fn, input, &value) &&
			    dt_abs(value) <= MAX_NON_POINTER)
				continue;
			if (dt_node__count_inputs(fn, node) > FEW_INPUTS &&
			    is_repeated(seen, input))
				continue;
			dt_function__gather(fn, input, at, has_any ? &found : agreed);
			if (!(has_any ? &found : agreed)->count &&
			    !dt_function__knows_variables(fn)) {
				has_untyped = true;
				continue;
			}
			if (has_any)
				dt_pointers__intersect(fn, agreed, &found, is_loop);
			has_any = true;
		}
	}
	for (u32 i = 0; i < agreed->count; i++)
		agreed->at[i].rank = DT_MIN(agreed->at[i].rank, DT_RANK_DERIVED);
	if (has_untyped)
		assume_on_all_paths(agreed);
	return has_any || has_untyped;
}
