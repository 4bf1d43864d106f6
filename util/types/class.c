// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/loader.h"

#define MAX_BASES 32
#define MAX_CLASSES 512

static const struct dt_class *class_of(struct dt_type *body)
{
	if (!body->class) {
		body->class = dt_arena__alloc(&body->info->arena, 1, sizeof(*body->class));
		if (body->info->loader->class)
			body->info->loader->class(body, body->class);
	}
	return body->class;
}

/* The base that shares the class's vtable pointer, or NULL. */
static struct dt_type *primary_base(struct dt_type *body)
{
	struct dt_member *members = dt_type__members(body);

	for (u32 i = 0; i < body->nr_members && !members[i].offset; i++) {
		if (members[i].is_base && dt_member__size(body, &members[i]) >= 8)
			return dt_member__type(body, &members[i]);
	}
	return NULL;
}

static struct dt_type *find_in_vtable(struct dt_type *type, s64 offset)
{
	for (int depth = 0; type && dt_type__is_aggregate(type) && depth < MAX_BASES; depth++) {
		const struct dt_class *class = class_of(dt_type__body(type));

		for (u32 i = 0; i < class->nr_entries; i++) {
			if (class->entries[i].offset == offset)
				return class->entries[i].type;
		}
		type = primary_base(dt_type__body(type));
	}
	return NULL;
}

struct dt_type *dt_class__virtual_method(struct dt_type *type, u64 slot)
{
	return find_in_vtable(type, dt_mul((s64)slot, DT_POINTER_SIZE));
}

struct dt_type *dt_class__virtual_base(struct dt_type *type, s64 vtable_offset)
{
	return find_in_vtable(type, vtable_offset);
}

static bool needs_address(struct dt_type *type, unsigned int *classes_left)
{
	struct dt_type *body = dt_type__body(dt_type__element(type));
	struct dt_member *members;

	if (!dt_type__is_aggregate(body) || !*classes_left || !dt_type__language(body)->has_classes)
		return false;
	--*classes_left;
	if (class_of(body)->passing != DT_PASSED_AS_ITS_MEMBERS)
		return class_of(body)->passing == DT_PASSED_BY_ADDRESS;
	members = dt_type__members(body);
	for (u32 i = 0; i < body->nr_members; i++) {
		if (needs_address(dt_member__type(body, &members[i]), classes_left))
			return true;
	}
	return false;
}

bool dt_class__needs_address(struct dt_type *type)
{
	unsigned int classes_left = MAX_CLASSES;

	return needs_address(type, &classes_left);
}
