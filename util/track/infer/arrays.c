// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/arrays.h"

#include "track/infer/place.h"

/* Each fact is compared with this many older ones. More finds little, in quadratic time. */
#define FACTS_COMPARED 8

static void note_array(struct dt_function *fn, struct dt_type *type)
{
	dt_map__set(&fn->array_types, (uintptr_t)dt_type__body(type), type);
}

/* Two pointers of one type, a whole number of elements apart, are in an array. */
static void compare_facts(struct dt_function *fn, const struct dt_fact *fact)
{
	const struct dt_fact *other = fact;
	u64 size = dt_type__size(fact->type);

	for (int tries = 0; size && other->next && tries < FACTS_COMPARED; tries++) {
		other = &fn->facts.at[other->next - 1];
		if (other->offset != fact->offset &&
		    dt_type__body(other->type) == dt_type__body(fact->type) &&
		    dt_abs(dt_sub(other->offset, fact->offset)) % size == 0)
			note_array(fn, fact->type);
	}
}

void dt_function__find_declared_arrays(struct dt_function *fn)
{
	for (u32 i = 0; i < fn->nodes.count; i++) {
		const struct dt_node *node = dt_function__node(fn, i);

		for (u32 next = node->facts; next && node->kind > DT_NODE_FRAME;
		     next = fn->facts.at[next - 1].next)
			compare_facts(fn, &fn->facts.at[next - 1]);
	}
}

static bool may_have_stride(const struct dt_node *node)
{
	for (u32 i = 0; i < node->nr_pointers; i++) {
		if (node->pointers[i].stride)
			return true;
	}
	return node->kind == DT_NODE_SUM;
}

void dt_function__find_indexed_arrays(struct dt_function *fn)
{
	struct dt_pointers found;

	for (u32 insn = 0; insn < fn->program.insns.count; insn++) {
		struct dt_ref address = fn->refs[insn].address;

		if (!may_have_stride(dt_function__node(fn, address.node)))
			continue;
		dt_function__gather_but_globals(fn, address, insn, &found);
		for (const struct dt_pointer *p = found.at; p < found.at + found.count; p++) {
			if (!dt_function__steps_through(fn, p->type) &&
			    dt_pointer__steps_by_elements(p))
				note_array(fn, p->type);
		}
	}
}
