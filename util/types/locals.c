// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/loader.h"

/* More would find a container in a few huge functions, at a cost for each access in them. */
#define MAX_POINTEES 64

struct dt_locals *dt_locals__new(struct dt_type *function, bool wants_numbers)
{
	struct dt_locals *locals = dt_zalloc(1, sizeof(*locals));

	if (function && function->info->loader->locals) {
		locals->info = function->info;
		function->info->loader->locals(function, wants_numbers, locals);
	}
	return locals;
}

void dt_locals__delete(struct dt_locals *locals)
{
	if (!locals)
		return;
	dt_vec__free(&locals->scopes);
	dt_vec__free(&locals->variables);
	dt_vec__free(&locals->locations);
	dt_vec__free(&locals->ops);
	dt_vec__free(&locals->declared);
	dt_map__free(&locals->callees);
	dt_vec__free(&locals->scope_code);
	dt_vec__free(&locals->pointees);
	free(locals);
}

u32 dt_locals__scope_code(struct dt_locals *locals, u32 index, const struct dt_range **ranges)
{
	struct dt_scope *scope = &locals->scopes.at[index];

	if (!scope->has_code) {
		scope->has_code = true;
		scope->first_range = (u32)locals->scope_code.count;
		locals->info->loader->scope_code(scope, &locals->scope_code);
		scope->nr_ranges = (u32)locals->scope_code.count - scope->first_range;
	}
	*ranges = scope->nr_ranges ? &locals->scope_code.at[scope->first_range] : NULL;
	return scope->nr_ranges;
}

bool dt_locals__has_code(struct dt_locals *locals, u32 scope)
{
	const struct dt_range *ranges;

	for (u32 n = dt_locals__scope_code(locals, scope, &ranges); n--;) {
		if (ranges[n].start < ranges[n].end)
			return true;
	}
	return false;
}

static bool has_code_at(struct dt_locals *locals, u32 scope, u64 address)
{
	const struct dt_range *ranges;
	u32 count = dt_locals__scope_code(locals, scope, &ranges);

	for (u32 i = 0; i < count; i++) {
		if (address >= ranges[i].start && address < ranges[i].end)
			return true;
	}
	return false;
}

bool dt_locals__in_scope(struct dt_locals *locals, u32 variable, u64 address)
{
	return has_code_at(locals, locals->variables.at[variable].scope, address);
}

u32 dt_locals__scope_in(struct dt_locals *locals, u32 outer, u64 address)
{
	const struct dt_scope *scopes = locals->scopes.at;

	for (u32 i = outer + 1; i < locals->scopes.count && scopes[i].depth > scopes[outer].depth;
	     i++) {
		if (scopes[i].depth == scopes[outer].depth + 1 && has_code_at(locals, i, address))
			return i;
	}
	return 0;
}

struct dt_type *dt_locals__result(const struct dt_locals *locals, u32 scope)
{
	return locals->info->loader->variable_type(locals->info, locals->scopes.at[scope].handle);
}

const char *dt_locals__name(const struct dt_locals *locals, u32 variable)
{
	return locals->info->loader->variable_name(locals->variables.at[variable].handle);
}

const char *dt_locals__function_name(const struct dt_locals *locals, u32 scope)
{
	const char *name = NULL;
	u32 depth = UINT32_MAX;

	/* Each scope comes before those inside it, and only a block has no name. */
	for (u32 i = scope; i < locals->scopes.count && !name; i--) {
		if (locals->scopes.at[i].depth < depth) {
			depth = locals->scopes.at[i].depth;
			name = locals->info->loader->variable_name(locals->scopes.at[i].handle);
		}
	}
	return name;
}

const dt_types *dt_locals__pointees(struct dt_locals *locals)
{
	while (locals->nr_surveyed < locals->declared.count) {
		struct dt_type *type = dt_type__body(locals->info->loader->variable_type(
			locals->info, locals->declared.at[locals->nr_surveyed++]));

		if (type->kind == DT_TYPE_POINTER && locals->pointees.count < MAX_POINTEES &&
		    dt_type__is(dt_type__target(type), DT_TYPE_STRUCT))
			dt_types__add_once(&locals->pointees, dt_type__target(type));
	}
	return &locals->pointees;
}

bool dt_locals__locates_pointer_to(const struct dt_locals *locals, struct dt_type *type)
{
	dt_vec_for_each(variable, &locals->variables) {
		if (dt_type__is(variable->type, DT_TYPE_POINTER) &&
		    dt_type__same(dt_type__target(dt_type__body(variable->type)), type))
			return true;
	}
	return false;
}
