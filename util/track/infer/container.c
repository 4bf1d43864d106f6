// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/container.h"

/* A small struct that points to its own kind, as a list head does, may be anywhere in its owner. */
#define MAX_LINK 24
/* These bound the time for one access. A container that lies beyond them is missed. */
#define MAX_DEPTH 4
#define MAX_MEMBERS_SEARCHED 4096

struct search {
	const struct dt_function *fn;
	struct dt_pointer member;
	struct dt_touch touch;
	struct dt_type *container;
	struct dt_pointers *found;
	unsigned int budget;
};

/* Returns whether the container has a field just where the access is. */
static bool try_container(struct search *s, struct dt_type *container, s64 start)
{
	struct dt_pointer pointer = s->member;
	struct dt_place place;

	pointer.type = container;
	pointer.offset = dt_add(pointer.offset, start);
	pointer.rank = DT_RANK_ASIDE;
	pointer.flags = DT_BOUNDED;
	if (!dt_pointer__place(s->fn, &pointer, s->touch, &place) || place.shift ||
	    (place.fit != DT_FIT_EXACT && (place.fit != DT_FIT_BYTE || !pointer.stride)))
		return false;
	dt_pointers__add(s->fn, s->found, pointer);
	return true;
}

static void search_members(struct search *s, struct dt_type *type, s64 start, int depth)
{
	struct dt_member *members = dt_type__members(type);

	for (u32 i = 0; i < dt_type__body(type)->nr_members && s->budget; i++) {
		struct dt_type *inner = dt_member__type(type, &members[i]);

		s->budget--;
		if (!dt_type__is_aggregate(inner) ||
		    dt_type__size(inner) < dt_type__size(s->member.type))
			continue;
		if (dt_type__same(inner, s->member.type))
			try_container(s, s->container, start + (s64)members[i].offset);
		else if (depth < MAX_DEPTH)
			search_members(s, inner, start + (s64)members[i].offset, depth + 1);
	}
}

static void search_heirs(struct search *s, struct dt_type *type, int depth)
{
	DT_SCOPED dt_holders heirs = { 0 };

	dt_unit__holders(s->fn->unit, type, SIZE_MAX, &heirs);
	for (size_t i = 0; i < heirs.count && s->budget; i++) {
		s->budget--;
		if (!try_container(s, heirs.at[i].type, 0) && depth < MAX_DEPTH)
			search_heirs(s, heirs.at[i].type, depth + 1);
	}
}

/* Whether the function has a variable of a template that was given the same first argument. */
static bool is_node_in_use(const struct dt_function *fn, struct dt_type *node)
{
	const char *argument = node->tag ? strchr(dt_type__scoped_name(node), '<') : NULL;
	size_t length = 0;

	if (!argument)
		return false;
	argument++;
	for (int depth = 0; argument[length] && (depth || !strchr(",>", argument[length]));
	     length++)
		depth += (argument[length] == '<') - (argument[length] == '>');
	while (length && argument[length - 1] == ' ')
		length--;
	dt_vec_for_each(type, dt_locals__pointees(fn->locals)) {
		const char *name = dt_type__scoped_name(dt_type__body(*type));

		for (const char *at = name; at && (at = strpbrk(at, "<,")); at++) {
			const char *word = at + 1 + (at[1] == ' ');

			if (!strncmp(word, argument, length) && strchr(" ,>", word[length]))
				return true;
		}
	}
	return false;
}

/* A C++ library links its nodes by a base class, and casts them to a template that holds the value.
 */
static void search_nodes(struct search *s, struct dt_type *link, int depth)
{
	DT_SCOPED dt_holders heirs = { 0 };

	dt_unit__holders(s->fn->unit, link, SIZE_MAX, &heirs);
	dt_vec_for_each(heir, &heirs) {
		bool is_tried = is_node_in_use(s->fn, heir->type) && dt_type__members(heir->type) &&
				heir->type->nr_members && heir->type->members->is_base;

		if (!(is_tried && try_container(s, heir->type, 0)) && depth < MAX_DEPTH &&
		    s->budget && s->budget--)
			search_nodes(s, heir->type, depth + 1);
	}
}

static bool is_link(struct dt_type *type)
{
	struct dt_member *members = dt_type__members(type);

	for (u32 i = 0; i < dt_type__body(type)->nr_members; i++) {
		struct dt_type *member = dt_type__body(dt_member__type(type, &members[i]));

		if (member->kind == DT_TYPE_POINTER && dt_type__same(dt_type__target(member), type))
			return true;
	}
	return false;
}

void dt_function__add_containers(const struct dt_function *fn, struct dt_pointer member,
				 struct dt_touch touch, struct dt_pointers *found)
{
	struct search s = { fn, member, touch, NULL, found, MAX_MEMBERS_SEARCHED };
	const dt_types *candidates = dt_locals__pointees(fn->locals);
	u32 before = found->count;

	/* A container has a link of its own too, but what is read past a link is a node's value. */
	s.member.rules = member.rules | DT_BY(SUBCLASS);
	if (member.offset > 0 && fn->language->raw_storage && fn->unit &&
	    (is_link(member.type) || dt_type__size(member.type) == DT_POINTER_SIZE))
		search_nodes(&s, dt_type__body(member.type), 0);
	if (found->count > before)
		return;
	/* Variables that were optimised out count too: the iterator of a list walk often is. */
	s.member.rules = member.rules | DT_BY(CONTAINER);
	dt_vec_for_each(known, candidates) {
		s.container = *known;
		if (dt_type__size(*known) > dt_type__size(member.type))
			search_members(&s, *known, 0, 0);
	}
	s.member.rules = member.rules | DT_BY(SUBCLASS);
	if (found->count == before && member.offset > 0 && fn->unit &&
	    !fn->unit->lists_all_holders &&
	    (dt_type__size(member.type) > MAX_LINK || !is_link(member.type)))
		search_heirs(&s, member.type, 0);
}

void dt_function__add_headers(const struct dt_function *fn, struct dt_pointer bytes,
			      struct dt_touch touch, struct dt_pointers *found)
{
	struct search s = { fn, bytes, touch, NULL, found, 0 };

	if (!fn->unit || touch.size < 2 || s.member.offset >= 0 || s.member.stride ||
	    s.member.flags || s.member.rank < DT_RANK_BEFORE || dt_type__size(s.member.type) != 1)
		return;
	s.member.rules |= DT_BY(HEADER);
	dt_vec_for_each(header, dt_unit__headers(fn->unit))
		try_container(&s, *header,
			      (s64)(*header)->members[(*header)->nr_members - 1].offset);
}
