// SPDX-License-Identifier: GPL-2.0-or-later
/* The variable that an inlined constructor makes. An optimised one may have no location. */
#include "types/loader.h"

/* Of several on one line, it is the last that starts before the call ends. */
static struct dt_handle find_declared(struct dt_locals *locals, const char *constructor,
				      struct dt_position call)
{
	const struct dt_loader *loader = locals->info->loader;
	struct dt_handle found = { 0 };
	size_t length = strcspn(constructor, "<");
	int column = -1;

	dt_vec_for_each(variable, &locals->declared) {
		const char *tag =
			dt_type__body(loader->variable_type(locals->info, *variable))->tag;
		struct dt_position at;

		if (!tag || strcspn(tag, "<") != length || strncmp(tag, constructor, length) != 0)
			continue;
		at = loader->position(locals->info, *variable);
		if (at.line != call.line || !at.file || strcmp(at.file, call.file) != 0 ||
		    at.column > call.column || at.column < column)
			continue;
		/* Without columns, two cannot be told apart. */
		if (!at.column && !column)
			return (struct dt_handle){ 0 };
		found = *variable;
		column = at.column;
	}
	return found;
}

struct dt_constructed dt_locals__constructed_at(struct dt_locals *locals, u64 address)
{
	const struct dt_loader *loader = locals->info ? locals->info->loader : NULL;
	DT_SCOPED dt_inlined_calls calls = { 0 };
	u32 scope = 0, inner;

	if (loader && loader->inlined_calls)
		loader->inlined_calls(locals->info, address, &calls);
	for (size_t n = 0; n < calls.count && (inner = dt_locals__scope_in(locals, scope, address));
	     scope = inner) {
		const char *name = loader->variable_name(locals->scopes.at[inner].handle);
		struct dt_handle variable;

		if (!name || !calls.at[n++].position.file)
			continue;
		variable = find_declared(locals, name, calls.at[n - 1].position);
		if (variable.entry)
			return (struct dt_constructed){
				loader->variable_name(variable),
				loader->variable_type(locals->info, variable), scope
			};
	}
	return (struct dt_constructed){ 0 };
}
