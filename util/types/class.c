// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/loader.h"

#define MAX_BASES 32
#define MAX_CLASSES 512

static struct dt_class *class_of(struct dt_type *body)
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

struct virtual_bases {
	struct dt_type *sole;
	bool has_several;
	u64 end; /* of all that is not in them */
	unsigned int classes_left;
};

static void find_virtual_bases(struct virtual_bases *found, struct dt_type *body, u64 start)
{
	struct dt_member *members = dt_type__members(body);
	const struct dt_class *class = class_of(body);

	for (u32 i = 0; i < class->nr_entries; i++) {
		if (class->entries[i].offset >= 0)
			continue;
		found->has_several |=
			found->sole && !dt_type__same(found->sole, class->entries[i].type);
		found->sole = class->entries[i].type;
	}
	for (struct dt_member *m = members; m < members + body->nr_members; m++) {
		struct dt_type *type = dt_type__body(dt_member__type(body, m));

		if (!m->is_base)
			found->end =
				DT_MAX(found->end, start + m->offset + dt_member__size(body, m));
		else if (found->classes_left && found->classes_left-- &&
			 dt_type__is_aggregate(type) && !type->is_declaration)
			find_virtual_bases(found, type, start + m->offset);
		else
			found->has_several = true;
	}
}

static bool starts_with_vtable(struct dt_type *body)
{
	for (int depth = 0; body && dt_type__is_aggregate(body) && depth < MAX_BASES; depth++) {
		const struct dt_member *first = dt_type__members(body);

		body = dt_type__body(body);
		if (body->nr_members && first->name && dt_starts_with(first->name, "_vptr"))
			return true;
		body = primary_base(body);
	}
	return false;
}

struct dt_member *dt_class__sole_virtual_base(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);
	struct virtual_bases found = { .classes_left = MAX_BASES };
	struct dt_class *class;
	u64 offset;

	if (!starts_with_vtable(body))
		return NULL;
	class = class_of(body);
	if (class->has_sought_base)
		return class->virtual_base;
	class->has_sought_base = true;
	find_virtual_bases(&found, body, 0);
	if (!found.sole || found.has_several)
		return NULL;
	/* It comes last. Where alignment leaves a choice, there is no answer. */
	found.sole = dt_type__complete(found.sole);
	offset = dt_type__size(body) - dt_type__size(found.sole);
	if (offset != found.end &&
	    (offset != dt_align(found.end, DT_POINTER_SIZE) || !starts_with_vtable(found.sole)))
		return NULL;
	class->virtual_base = dt_arena__copy(
		&body->info->arena,
		&(struct dt_member){ .offset = offset, .type = found.sole, .is_base = true }, 1,
		sizeof(struct dt_member));
	return class->virtual_base;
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
