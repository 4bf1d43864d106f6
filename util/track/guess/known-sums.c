// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/known-sums.h"

#include "track/flow/conditions.h"
#include "track/infer/choose.h"
#include "track/infer/facts.h"

static const struct dt_member *member_named(struct dt_type *type, const char *name)
{
	const struct dt_member *members = dt_type__members(type);

	for (u32 i = 0; i < dt_type__body(type)->nr_members; i++) {
		if (members[i].name && !strcmp(members[i].name, name))
			return &members[i];
	}
	return NULL;
}

/* The instruction that loaded a number, which is too narrow to have a node for that; or DT_NONE. */
static u32 load_of_number(const struct dt_function *fn, const struct dt_node *node)
{
	struct dt_origin origin = { 0 };

	if (node->kind == DT_NODE_NARROW && !node->imm)
		node = dt_function__node(fn, node->a);
	if (node->kind == DT_NODE_OPAQUE && node->where < fn->program.insns.count)
		origin = dt_function__trace(fn, node->where, (u8)node->a);
	return origin.kind == DT_ORIGIN_LOAD && !origin.number ? origin.insn : DT_NONE;
}

static void try_sum(struct dt_function *fn, u32 sum, const struct dt_node *pointer, u32 number)
{
	const struct dt_member *first, *second;
	struct dt_choice choice;
	struct dt_ref other;
	u32 load;

	if (pointer->kind != DT_NODE_LOAD || pointer->nr_pointers != 1 ||
	    dt_type__size(pointer->pointers->type) != 1 ||
	    (load = load_of_number(fn, dt_function__node(fn, number))) == DT_NONE)
		return;
	other = fn->refs[load].address;
	if (other.node != pointer->inputs[0].node ||
	    dt_function__choose(fn, pointer->inputs[0], pointer->where,
				(struct dt_touch){ DT_POINTER_SIZE, false }, &choice) != DT_TYPED)
		return;
	for (const struct dt_known_sum *known = fn->runtime->sums; known->owner; known++) {
		struct dt_type *owner = dt_type__body(choice.inner.type);

		if (owner->tag && !strcmp(owner->tag, known->owner) &&
		    (first = member_named(owner, known->pointer)) &&
		    (second = member_named(owner, known->distance)) &&
		    (s64)first->offset == choice.inner.offset &&
		    (s64)(second->offset - first->offset) ==
			    (s64)other.offset - pointer->inputs[0].offset)
			dt_function__add_fact(
				fn, (struct dt_ref){ sum, 0 },
				dt_fact__at(pointer->where, DT_FROM_HOLDING,
					    dt_unit__struct_named(fn->unit, known->type),
					    choice.rules | DT_BY(KNOWN_SUM)));
	}
}

void dt_function__add_known_sums(struct dt_function *fn)
{
	for (u32 i = 0; fn->runtime->sums && fn->unit && i < fn->nodes.count; i++) {
		const struct dt_node *node = dt_function__node(fn, i);

		if (node->kind != DT_NODE_SUM || node->imm != 1 || !node->is_needed || node->facts)
			continue;
		try_sum(fn, i, dt_function__node(fn, node->a), node->b);
		try_sum(fn, i, dt_function__node(fn, node->b), node->a);
	}
}
