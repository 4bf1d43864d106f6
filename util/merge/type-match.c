// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/type-match.h"

#include "hist/field-span.h"
#include "merge/member-ref.h"

static struct matched_member describe_member(struct dt_type *owner, struct dt_member *member)
{
	return (struct matched_member){ member_name_key(owner, member),
					dt_type__merge_key(dt_member__type(owner, member)),
					member->offset };
}

static const struct matched_member *find_member(const struct matched_type *matched, u64 name)
{
	const struct matched_member *members = matched->members.at;
	size_t count = members ? dt_vec__count_up_to(&matched->members, name) : 0;

	return count && members[count - 1].name == name ? &members[count - 1] : NULL;
}

static void list_members(struct matched_type *matched, struct dt_type *type, struct dt_arena *arena)
{
	struct dt_member *members = dt_type__members(type);

	matched->members.count = dt_type__body(type)->nr_members;
	matched->members.at =
		dt_arena__alloc(arena, matched->members.count, sizeof(*matched->members.at));
	for (size_t i = 0; i < matched->members.count; i++)
		matched->members.at[i] = describe_member(type, &members[i]);
	dt_vec__sort_by_key(&matched->members);
}

static bool are_alike(const struct matched_type *a, const struct matched_type *b)
{
	size_t common = 0;

	dt_vec_for_each(member, &a->members)
		common += find_member(b, member->name) != NULL;
	return 2 * common >= DT_MIN(a->members.count, b->members.count);
}

struct matched_type *type_matcher__match(struct type_matcher *matcher, struct dt_type *type,
					 const char *name, bool has_offsets)
{
	u64 name_key = spelling_key(type_matching_name(type, name)),
	    key = type ? dt_type__merge_key(type) : name_key;
	struct matched_type *found = dt_map__get(&matcher->by_layout, key),
			    new = { .layout = type ? key : 0 };

	if (found)
		return found;
	if (type && dt_type__is_aggregate(type))
		list_members(&new, type, &matcher->arena);
	new.namesake = found = dt_map__get(&matcher->by_name, name_key);
	while (found && !are_alike(found, &new))
		found = found->namesake;
	if (!found) {
		new.data_type =
			(struct annotated_data_type){ .name = dt_arena__strndup(&matcher->arena,
										name, SIZE_MAX),
						      .keeps_offsets = has_offsets };
		found = dt_arena__copy(&matcher->arena, &new, 1, sizeof(new));
		dt_map__set(&matcher->by_name, name_key, found);
	}
	dt_map__set(&matcher->by_layout, key, found);
	return found;
}

void type_matcher__free(struct type_matcher *matcher)
{
	dt_map__free(&matcher->by_layout);
	dt_map__free(&matcher->by_name);
	dt_arena__free(&matcher->arena);
}

u64 matched_type__offset(const struct matched_type *matched, const struct dt_answer *place)
{
	const struct matched_member *theirs;
	struct dt_member_chain chain;
	struct matched_member own;

	if (dt_type__merge_key(place->type) == matched->layout)
		return place->offset;
	find_member_chain(&chain, place);
	if (chain.depth < 2 || !chain.steps[1].member)
		return place->offset;
	own = describe_member(place->type, chain.steps[1].member);
	theirs = find_member(matched, own.name);
	return theirs && theirs->type == own.type ? theirs->offset + place->offset - own.offset :
						    place->offset;
}
