// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/roots.h"

struct dt_route dt_function__local_route(const struct dt_function *fn, const char *name,
					 u32 variable)
{
	const char *function =
		variable == DT_NONE ? NULL : dt_locals__inlined_name(fn->locals, variable);
	const struct dt_symbol *symbol = dt_symtab__find(&fn->object->functions, fn->entry);
	struct dt_text text = { 0 };

	if (!function && fn->type)
		function = fn->type->tag;
	if (!function && symbol)
		function = symbol->name;
	if (!name || !function)
		return (struct dt_route){ 0 };
	dt_text__printf(&text, "%s():%s", function, name);
	return (struct dt_route){ .text = dt_route__keep(fn->info, &text), .kind = DT_ROUTE_LOCAL };
}

static struct dt_route route_of_variable(const struct dt_function *fn, u32 variable)
{
	return dt_function__local_route(fn, dt_locals__name(fn->locals, variable), variable);
}

static bool note_pointer(const struct dt_path *path, void *found)
{
	if (!dt_type__is(dt_path__leaf(path)->type, DT_TYPE_POINTER))
		return true;
	*(struct dt_path *)found = *path;
	return false;
}

struct dt_route dt_function__variable_route(const struct dt_function *fn, u32 index)
{
	const struct dt_node *node = dt_function__node(fn, index);
	struct dt_route route;
	struct dt_type *type;
	struct dt_path path;

	if (!node->variable)
		return (struct dt_route){ 0 };
	route = route_of_variable(fn, node->variable - 1);
	type = dt_function__variable(fn, node->variable - 1)->type;
	path.depth = 0;
	/* The compiler may keep the members of a struct in registers. */
	if (dt_type__is_aggregate(type))
		dt_type__walk(type, node->piece, note_pointer, &path);
	if (path.depth)
		route = dt_route__enter(fn->info, route, &path, false);
	return dt_route__follow(fn->info, route);
}

struct dt_route dt_function__stack_route(const struct dt_function *fn,
					 const struct dt_choice *choice)
{
	const struct dt_pointer *pointer = choice ? choice->owner.pointer : NULL;
	u32 variable = pointer && pointer->fact != DT_NONE ? fn->facts.at[pointer->fact].variable :
							     DT_NONE;
	struct dt_route route = { 0 };

	if (variable != DT_NONE) {
		route = route_of_variable(fn, variable);
		/* A variable that only points there does not name it. */
		if (fn->facts.at[pointer->fact].kind == DT_FACT_VARIABLE)
			route.text = NULL;
	}
	route.kind = DT_ROUTE_STACK;
	return route;
}

static const char *global_name(const struct dt_choice *choice)
{
	for (u32 i = 0; choice && i < choice->pointers.count; i++) {
		const struct dt_pointer *pointer = &choice->pointers.at[i];

		if (pointer->global &&
		    (pointer == choice->owner.pointer || !choice->owner.pointer->global))
			return pointer->global;
	}
	return NULL;
}

bool dt_function__global_route(const struct dt_function *fn, u64 address,
			       const struct dt_choice *choice, bool is_indexed,
			       struct dt_route *route)
{
	const struct dt_section *section = dt_object__section_at(fn->object, address);
	const struct dt_symbol *symbol = dt_symtab__find(&fn->object->data, address);
	const struct dt_slot *slot = dt_object__slot(fn->object, address);
	const char *name = global_name(choice);
	struct dt_text text = { 0 };

	if (name) {
		dt_text__add(&text, name);
	} else if (slot && slot->symbol && section && dt_starts_with(section->name, ".got")) {
		dt_text__printf(&text, "%s@got", slot->symbol);
	} else if (symbol && address < DT_MAX(symbol->end, symbol->start + 1) && !is_indexed) {
		/* With an index, the constant may as well lie before another array. */
		dt_text__add(&text, symbol->name);
	} else if (symbol && address == symbol->start) {
		dt_text__printf(&text, "%s[]", symbol->name);
	} else if (section && !(section->flags & SHF_WRITE) && !symbol) {
		*route = dt_function__local_route(fn, "(constants)", DT_NONE);
		return true;
	} else {
		*route = (struct dt_route){ 0 };
		return section != NULL;
	}
	*route = (struct dt_route){ .text = dt_route__keep(fn->info, &text),
				    .kind = DT_ROUTE_GLOBAL };
	return true;
}

u16 dt_function__argument_bit(const struct dt_function *fn, const struct dt_node *node)
{
	for (u32 i = 0; node->kind == DT_NODE_OPAQUE && node->where == DT_NONE && i < DT_ARG_PLACES;
	     i++) {
		if (dt_convention__register(fn->convention, i) == node->a)
			return (u16)(1 << i);
	}
	return 0;
}
