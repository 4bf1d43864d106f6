// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/shape.h"

#include "types/member-chain.h"

struct shape_member {
	u64 name; /* as in a member_step; 0 for an unnamed struct or union */
	u64 offset;
	const struct shape *shape;
};

struct shape {
	u64 size;
	const struct shape *element; /* of an array; else NULL */
	u64 nr_elements;
	const struct shape_member *members;
	size_t nr_members;
};

static const struct shape *intern(struct shapes *shapes, const struct shape *shape)
{
	const u64 words[] = { shape->size, (uintptr_t)shape->element, shape->nr_elements };
	u64 key = dt_hash_bytes(0, (const char *)words, sizeof(words));
	struct shape *kept;

	for (size_t i = 0; i < shape->nr_members; i++)
		key = dt_hash_bytes(key, (const char *)&shape->members[i], sizeof(*shape->members));
	kept = dt_map__get(&shapes->by_content, key);
	if (kept)
		return kept;
	kept = dt_arena__copy(&shapes->arena, shape, 1, sizeof(*shape));
	if (shape->nr_members)
		kept->members = dt_arena__copy(&shapes->arena, shape->members, shape->nr_members,
					       sizeof(*shape->members));
	dt_map__set(&shapes->by_content, key, kept);
	return kept;
}

static const struct shape *copy_type(struct shapes *shapes, struct dt_type *type,
				     unsigned int depth)
{
	struct dt_type *body = dt_type__body(type);
	const struct shape *kept = dt_map__get(&shapes->by_type, (uintptr_t)body);
	DT_SCOPED DT_VEC(struct shape_member) copies = { 0 };
	struct shape shape = { 0 };

	if (kept)
		return kept;
	shape.size = dt_type__size(type);
	if (depth == DT_MAX_NESTING)
		return intern(shapes, &shape);
	if (body->kind == DT_TYPE_ARRAY) {
		shape.element = copy_type(shapes, dt_type__target(body), depth + 1);
		shape.nr_elements = body->count;
	} else if (dt_type__is_aggregate(body)) {
		struct dt_member *members = dt_type__members(body);

		for (u32 i = 0; members && i < body->nr_members; i++) {
			const struct shape *inner =
				copy_type(shapes, dt_member__type(body, &members[i]), depth + 1);

			dt_vec__add(&copies,
				    (struct shape_member){ member_step_name(body, &members[i]),
							   members[i].offset, inner });
		}
		shape.members = copies.at;
		shape.nr_members = copies.count;
	}
	kept = intern(shapes, &shape);
	dt_map__set(&shapes->by_type, (uintptr_t)body, (void *)kept);
	return kept;
}

const struct shape *shapes__of(struct shapes *shapes, struct dt_type *type)
{
	return copy_type(shapes, type, 0);
}

void shapes__forget_types(struct shapes *shapes)
{
	dt_map__free(&shapes->by_type);
	shapes->by_type = (struct dt_map){ 0 };
}

void shapes__free(struct shapes *shapes)
{
	dt_map__free(&shapes->by_content);
	dt_map__free(&shapes->by_type);
	dt_arena__free(&shapes->arena);
}

/* `budget` is how many unnamed structs and unions may still be searched. */
static const struct shape *enter_member(const struct shape *shape, u64 name, u64 *offset,
					unsigned int *budget)
{
	for (size_t i = 0; i < shape->nr_members; i++) {
		const struct shape_member *member = &shape->members[i];
		const struct shape *found = member->name == name ? member->shape : NULL;

		if (!member->name && *budget) {
			--*budget;
			found = enter_member(member->shape, name, offset, budget);
		}
		if (found) {
			*offset += member->offset;
			return found;
		}
	}
	return NULL;
}

/* An array of at most one element that ends its struct may be longer than it is declared. */
static const struct shape *enter_element(const struct shape *shape, u64 index, bool is_last,
					 u64 *offset)
{
	if (!shape->element ||
	    (index >= shape->nr_elements && (shape->nr_elements > 1 || !is_last)))
		return NULL;
	*offset += index * shape->element->size;
	return shape->element;
}

static bool is_after_all_members(const struct shape *shape, u64 offset)
{
	return !shape->nr_members || offset >= shape->members[shape->nr_members - 1].offset;
}

/* Returns the shape of the last step, or NULL. */
static const struct shape *follow(const struct shape *whole, const struct member_ref *place,
				  u64 *offset)
{
	const struct shape *shape = whole;

	*offset = 0;
	for (unsigned int i = 0; shape && i < place->count; i++) {
		const struct member_step *step = &place->steps[i];

		shape = step->name ? enter_member(shape, step->name, offset,
						  &(unsigned int){ DT_MAX_TYPE_DEPTH }) :
				     enter_element(shape, step->index,
						   is_after_all_members(whole, *offset), offset);
	}
	*offset += place->within;
	return shape;
}

bool shape__translate(const struct shape *own, const struct member_ref *place,
		      const struct shape *other, u64 *offset)
{
	const struct shape *leaf = follow(own, place, offset);

	return leaf && follow(other, place, offset) == leaf;
}
