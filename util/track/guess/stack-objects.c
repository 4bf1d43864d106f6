// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/stack-objects.h"

#include "track/flow/ref.h"

/* Each is held against every access and every other. Those past this many count as contested. */
#define MAX_OBJECTS 64

/* How far a class with no definition is taken to reach. The library's streams have up to 520 bytes.
 */
#define OPAQUE_SIZE 520

static bool fits_all_accesses(const struct dt_function *fn, u32 frame, const struct dt_fact *fact)
{
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		struct dt_ref address = fn->refs[i].address;
		const struct dt_insn *insn = &fn->program.insns.at[i];
		s64 offset = dt_add(fact->offset, address.offset);
		enum dt_fit fit;

		/* Clearing a struct covers its padding too. */
		if (address.node != frame || (u64)offset >= dt_type__size(fact->type) ||
		    (insn->flags & DT_WRITES && fn->refs[i].stored.node == DT_NODE_ZERO))
			continue;
		fit = dt_type__fit(fact->type, offset, dt_insn__touch(insn));
		if ((fit == DT_FIT_NONE && insn->flags & DT_READS) ||
		    (fit == DT_FIT_PART && insn->size > 1))
			return false;
	}
	return true;
}

static bool clash(const struct dt_fact *a, const struct dt_fact *b)
{
	s64 distance = dt_sub(a->offset, b->offset); /* from a's start to b's */

	return (u64)distance < dt_type__size(a->type) && dt_type__is_aggregate(b->type) &&
	       !dt_type__embeds(a->type, distance, b->type, 0) &&
	       !dt_type__embeds(b->type, dt_sub(0, distance), a->type, 0);
}

static bool is_contested(const struct dt_function *fn, u32 frame, const struct dt_fact *fact)
{
	for (u32 next = dt_function__node(fn, frame)->facts; next;
	     next = fn->facts.at[next - 1].next) {
		const struct dt_fact *other = &fn->facts.at[next - 1];

		if (clash(fact, other) || clash(other, fact))
			return true;
	}
	return !fits_all_accesses(fn, frame, fact);
}

static void contest_frame(struct dt_function *fn, u32 frame)
{
	const struct dt_fact *judged[MAX_OBJECTS];
	u32 count = 0;

	for (u32 next = dt_function__node(fn, frame)->facts; next;
	     next = fn->facts.at[next - 1].next) {
		struct dt_fact *fact = &fn->facts.at[next - 1];
		u32 same = 0;

		while (same < count &&
		       (judged[same]->type != fact->type || judged[same]->offset != fact->offset))
			same++;
		fact->is_contested = same < count ?
					     judged[same]->is_contested :
					     count == MAX_OBJECTS || is_contested(fn, frame, fact);
		if (same == count && count < MAX_OBJECTS)
			judged[count++] = fact;
	}
}

void dt_function__contest_stack_objects(struct dt_function *fn)
{
	for (u32 i = 0; !dt_function__knows_variables(fn) && i < fn->nodes.count; i++) {
		if (dt_ref__is_frame(fn, (struct dt_ref){ i, 0 }))
			contest_frame(fn, i);
	}
}

static bool note_opaque_member(const struct dt_member_chain *chain, void *context)
{
	const struct dt_step *leaf = dt_member_chain__leaf(chain);
	struct dt_type *body = dt_type__body(leaf->type);
	size_t before = chain->in_hole ? dt_count_up_to(body->members, body->nr_members,
							sizeof(*body->members),
							(u64)(chain->offset - leaf->start)) :
					 0;

	*(bool *)context =
		before &&
		dt_type__body(dt_member__type(body, &body->members[before - 1]))->is_declaration;
	return false;
}

bool dt_function__may_be_opaque(const struct dt_function *fn, struct dt_ref address, u32 insn,
				struct dt_type *taken, bool is_unsure)
{
	bool is_opaque = false;

	for (u32 next = dt_function__node(fn, address.node)->facts; next && !is_opaque;
	     next = fn->facts.at[next - 1].next) {
		const struct dt_fact *fact = &fn->facts.at[next - 1];
		s64 offset = dt_add(fact->offset, address.offset);
		struct dt_type *type;

		if (fact->kind != DT_FROM_PLACE || (u64)offset >= OPAQUE_SIZE ||
		    fact->type == taken || !(is_unsure || (insn >= fact->from && insn < fact->to)))
			continue;
		type = dt_type__body(dt_type__complete(fact->type));
		if (type->is_declaration)
			is_opaque = is_unsure;
		else
			dt_type__walk(type, offset, note_opaque_member, &is_opaque);
	}
	return is_opaque;
}
