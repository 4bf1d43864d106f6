// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/loader.h"

const struct dt_source_form *dt_type__source_form(struct dt_type *type)
{
	if (!type->form) {
		type->form = dt_arena__alloc(&type->info->arena, 1, sizeof(*type->form));
		if (type->unit)
			type->info->loader->source_form(type, type->form);
	}
	return type->form;
}

struct dt_member_form dt_member__form(struct dt_type *owner, const struct dt_member *member)
{
	struct dt_debuginfo *info = dt_type__body(owner)->info;
	struct dt_member_form form = { 0 };

	if (info->loader->member_form)
		info->loader->member_form(info, member->handle, &form);
	return form;
}

struct dt_qualified dt_type__declared_target(struct dt_type *type)
{
	struct dt_type *target = dt_type__target(type);

	return (struct dt_qualified){ target, type->target_qualifiers };
}

struct dt_qualified dt_member__declared(struct dt_type *owner, const struct dt_member *member)
{
	struct dt_debuginfo *info = dt_type__body(owner)->info;

	return info->loader->member_type(info, member->handle);
}

static struct dt_position position_of(struct dt_debuginfo *info, struct dt_handle handle)
{
	return handle.entry && info->loader->position ? info->loader->position(info, handle) :
							(struct dt_position){ 0 };
}

struct dt_position dt_type__position(struct dt_type *type)
{
	return position_of(type->info, type->handle);
}

struct dt_position dt_member__position(struct dt_type *owner, const struct dt_member *member)
{
	return position_of(dt_type__body(owner)->info, member->handle);
}
