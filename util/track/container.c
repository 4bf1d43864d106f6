// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/container.h"

#define MAX_KNOWN_TYPES 64
#define MAX_DEPTH 4
#define MAX_MEMBERS_SEARCHED 4096

static void learn_type(struct dt_function *fn, struct dt_type *type)
{
	if (!type || !dt_type__is(type, DT_TYPE_STRUCT) || fn->known_types.count == MAX_KNOWN_TYPES)
		return;
	dt_vec_for_each(known, &fn->known_types) {
		if (dt_type__body(*known) == dt_type__body(type))
			return;
	}
	dt_vec__add(&fn->known_types, type);
}

/* Variables that were optimised out count too: the iterator of a list walk often is. */
static void learn_types(struct dt_function *fn)
{
	dt_vec_for_each(die, &fn->declared) {
		struct dt_type *type = dt_type__body(dt_type__of(fn->info, die));

		if (type->kind == DT_TYPE_POINTER)
			learn_type(fn, dt_type__target(type));
	}
	fn->declared.count = 0;
}

struct search {
	struct dt_function *fn;
	struct dt_pointer member;
	struct dt_touch touch;
	struct dt_type *container;
	struct dt_pointers *found;
	unsigned int budget;
};

static void search_members(struct search *s, struct dt_type *type, s64 start, int depth)
{
	struct dt_member *members = dt_type__members(type);

	for (u32 i = 0; i < dt_type__body(type)->nr_members && s->budget; i++, s->budget--) {
		struct dt_type *inner = dt_member__type(type, &members[i]);
		struct dt_pointer pointer = s->member;

		if (!dt_type__is_aggregate(inner) ||
		    dt_type__size(inner) < dt_type__size(s->member.type))
			continue;
		pointer.type = s->container;
		pointer.offset = dt_add(pointer.offset, start + (s64)members[i].offset);
		pointer.rank = DT_RANK_ASIDE;
		pointer.flags = DT_BOUNDED | DT_CONTAINER;
		if (!dt_type__same(inner, s->member.type) && depth < MAX_DEPTH)
			search_members(s, inner, start + (s64)members[i].offset, depth + 1);
		else if (dt_type__same(inner, s->member.type) &&
			 dt_type__fit(s->container, pointer.offset, s->touch) == DT_FIT_EXACT)
			dt_pointers__add(s->fn, s->found, pointer);
		if (!s->budget)
			return;
	}
}

void dt_function__add_containers(struct dt_function *fn, struct dt_pointer member,
				 struct dt_touch touch, struct dt_pointers *found)
{
	struct search s = { fn, member, touch, NULL, found, MAX_MEMBERS_SEARCHED };

	learn_types(fn);
	dt_vec_for_each(known, &fn->known_types) {
		s.container = *known;
		if (dt_type__size(*known) > dt_type__size(member.type))
			search_members(&s, *known, 0, 0);
	}
}
