// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/uses.h"

/* A load through the word is sought in this many instructions after its own. */
#define WINDOW 24

static u32 loaded_node(const struct dt_function *fn, u32 insn)
{
	return fn->program.insns.at[insn].flags & DT_READS ?
		       dt_function__word_moved(fn, insn).node :
		       DT_NODE_NONE;
}

static bool is_said_to_point_to(const struct dt_function *fn, u32 node, struct dt_type *pointee)
{
	for (u32 next = node > DT_NODE_CFA && pointee ? dt_function__node(fn, node)->facts : 0;
	     next; next = fn->facts.at[next - 1].next) {
		const struct dt_fact *fact = &fn->facts.at[next - 1];

		if (!fact->offset && !(fact->rules & DT_BY(UNSET)) &&
		    dt_type__same(fact->type, pointee))
			return true;
	}
	return false;
}

static bool is_based_on(const struct dt_function *fn, u32 address, u32 base)
{
	const struct dt_node *node = dt_function__node(fn, address);

	return address == base || (node->kind == DT_NODE_SUM &&
				   (node->a == base || (node->b == base && node->imm == 1)));
}

bool dt_function__loads_pointer_to(const struct dt_function *fn, u32 insn, struct dt_ref address,
				   struct dt_type *pointee)
{
	u32 word = dt_ref__equal(fn->refs[insn].address, address) ? loaded_node(fn, insn) :
								    DT_NODE_NONE;

	if (is_said_to_point_to(fn, word, pointee))
		return true;
	for (u32 i = insn + 1; word && i < DT_MIN(insn + WINDOW, fn->program.insns.count); i++) {
		if (is_based_on(fn, fn->refs[i].address.node, word) &&
		    is_said_to_point_to(fn, loaded_node(fn, i),
					dt_type__pointee_at(pointee, fn->refs[i].address.offset)))
			return true;
	}
	return false;
}

struct search {
	const struct dt_function *fn;
	u32 insn;
	struct dt_ref address;
	bool is_found;
};

static bool try_chain(const struct dt_member_chain *chain, void *context)
{
	const struct dt_step *leaf = dt_member_chain__leaf(chain);
	struct search *s = context;

	s->is_found = !chain->in_hole && leaf->start == chain->offset &&
		      dt_type__is(leaf->type, DT_TYPE_POINTER) &&
		      dt_function__loads_pointer_to(s->fn, s->insn, s->address,
						    dt_member_chain__pointee(chain));
	return !s->is_found;
}

bool dt_function__loads_pointer_of(const struct dt_function *fn, u32 insn, struct dt_ref address,
				   struct dt_type *type, s64 offset)
{
	struct search search = { fn, insn, address, false };

	dt_type__walk(type, offset, try_chain, &search);
	return search.is_found;
}
