// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/member-ref.h"

#include "hist/field-span.h"
#include "profile/profile.h"

u64 member_name_key(struct dt_type *owner, struct dt_member *member)
{
	return member->name ? dt_hash_text(0, member->name) :
			      spelling_key(dt_type__name(dt_member__type(owner, member)));
}

/* A base is a step, since two bases may have a member of one name, as in a tuple. */
u64 member_step_name(struct dt_type *owner, struct dt_member *member)
{
	return member->name || member->is_base ? member_name_key(owner, member) : 0;
}

static struct member_ref describe(const struct dt_answer *place,
				  struct member_step steps[DT_MAX_NESTING])
{
	struct member_ref ref = { steps, 0, place->offset };
	struct dt_member_chain chain;

	find_member_chain(&chain, place);
	for (unsigned int i = 1; i < chain.depth; i++) {
		const struct dt_step *step = &chain.steps[i];
		u64 name = step->member ? member_step_name(step[-1].type, step->member) : 0,
		    size = DT_MAX(dt_type__size(step->type), 1);

		if (step->member && !name)
			continue;
		steps[ref.count++] = (struct member_step){
			name, name ? 0 : (u64)(step->start - step[-1].start) / size
		};
		ref.within = place->offset - (u64)step->start;
	}
	return ref;
}

u64 member_ref__key(const struct dt_answer *place)
{
	struct member_step steps[DT_MAX_NESTING];
	struct member_ref ref = describe(place, steps);

	return dt_hash_bytes(ref.within, (const char *)steps, ref.count * sizeof(*steps));
}

struct member_ref member_ref__to(const struct dt_answer *place, struct dt_arena *arena)
{
	struct member_step steps[DT_MAX_NESTING];
	struct member_ref ref = describe(place, steps);

	ref.steps = dt_arena__copy(arena, steps, ref.count, sizeof(*steps));
	return ref;
}

/* Returns the member's type, or NULL. */
static struct dt_type *step_to_member(struct dt_type *type, u64 name, u64 *offset,
				      unsigned int *budget)
{
	struct dt_member *members = dt_type__is_aggregate(type) ? dt_type__members(type) : NULL;

	for (u32 i = 0; members && i < dt_type__body(type)->nr_members; i++) {
		struct dt_type *found = NULL;
		u64 own = member_step_name(type, &members[i]);

		if (own == name) {
			found = dt_member__type(type, &members[i]);
		} else if (!own && *budget) {
			--*budget;
			found = step_to_member(dt_member__type(type, &members[i]), name, offset,
					       budget);
		}
		if (found) {
			*offset += members[i].offset;
			return found;
		}
	}
	return NULL;
}

static struct dt_type *step_to_element(struct dt_type *type, u64 index, u64 *offset)
{
	struct dt_type *body = dt_type__body(type);

	if (body->kind != DT_TYPE_ARRAY)
		return NULL;
	/* A shorter array takes it as its first, like an index that is not known. One of a single
	 * element may be longer than it is declared. */
	if (body->count <= 1 || index < body->count)
		*offset += index * dt_type__size(dt_type__target(body));
	return dt_type__target(body);
}

bool member_ref__find(const struct member_ref *ref, struct dt_type *type, u64 *offset)
{
	*offset = ref->within;
	for (unsigned int i = 0; type && i < ref->count; i++)
		type = ref->steps[i].name ? step_to_member(type, ref->steps[i].name, offset,
							   &(unsigned int){ DT_MAX_TYPE_DEPTH }) :
					    step_to_element(type, ref->steps[i].index, offset);
	return type && (!ref->within || !dt_type__size(type) || ref->within < dt_type__size(type));
}
