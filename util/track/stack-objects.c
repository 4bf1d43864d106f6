// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/stack-objects.h"

#include "track/ref.h"

/* Each is held against every access and every other. Those past this many count as contested. */
#define MAX_OBJECTS 64

static bool fits_all_accesses(const struct dt_function *fn, u32 frame, const struct dt_fact *fact)
{
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		struct dt_ref address = fn->sites[i].address;
		const struct dt_insn *insn = &fn->program.insns.at[i];
		s64 offset = dt_add(fact->offset, address.offset);
		enum dt_fit fit;

		/* Clearing a struct covers its padding too. */
		if (address.node != frame || (u64)offset >= dt_type__size(fact->type) ||
		    (insn->flags & DT_WRITES && fn->sites[i].stored.node == DT_NODE_ZERO))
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
