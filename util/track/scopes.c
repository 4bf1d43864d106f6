// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a function's variables and call sites from DWARF, through all blocks and inlined calls. */
#include "track/function.h"

#define MAX_LOCATIONS (4 << 20)

static const struct dt_span *scope_spans(struct dt_function *fn, struct dt_scope_code *scope)
{
	Dwarf_Addr base, start, end;

	if (scope->first_span == DT_NONE) {
		scope->first_span = (u32)fn->spans.count;
		for (ptrdiff_t at = 0;
		     (at = dwarf_ranges(&scope->die, at, &base, &start, &end)) > 0;)
			dt_vec__add(&fn->spans,
				    (struct dt_span){ dt_function__insn_from(fn, start),
						      dt_function__insn_from(fn, end) });
		scope->nr_spans = (u32)fn->spans.count - scope->first_span;
	}
	return scope->nr_spans ? &fn->spans.at[scope->first_span] : NULL;
}

bool dt_function__in_scope(struct dt_function *fn, u32 variable, u32 insn)
{
	struct dt_scope_code *scope = &fn->scopes.at[fn->variables.at[variable].scope];
	const struct dt_span *spans = scope_spans(fn, scope);

	for (u32 i = 0; spans && i < scope->nr_spans; i++) {
		if (insn >= spans[i].from && insn < spans[i].to)
			return true;
	}
	return false;
}

static void add_location(struct dt_function *fn, struct dt_span span, const Dwarf_Op *ops,
			 size_t count)
{
	if (count && span.from <= span.to && span.from < fn->program.insns.count &&
	    fn->locations.count < MAX_LOCATIONS)
		dt_vec__add(&fn->locations,
			    (struct dt_location){ span.from, span.to, (u32)fn->variables.count - 1,
						  ops, count });
}

static void read_list(struct dt_function *fn, struct dt_variable *variable)
{
	Dwarf_Addr base, start, end;
	size_t count;
	Dwarf_Op *ops;

	for (ptrdiff_t at = 0; (at = dwarf_getlocations(&variable->location, at, &base, &start,
							&end, &ops, &count)) > 0;) {
		struct dt_span span = { dt_function__insn_from(fn, start),
					dt_function__insn_from(fn, end) };

		/* An empty range still tells where the variable is between two instructions. */
		if (span.from < span.to ||
		    (start == end && dt_function__insn_at(fn, start) != DT_NONE))
			add_location(fn, span, ops, count);
	}
}

static bool is_expression(Dwarf_Attribute *location)
{
	unsigned int form = dwarf_whatform(location);

	return form == DW_FORM_exprloc || form == DW_FORM_block || form == DW_FORM_block1 ||
	       form == DW_FORM_block2 || form == DW_FORM_block4;
}

static void read_variable(struct dt_function *fn, Dwarf_Die *die, u32 scope)
{
	struct dt_variable variable = { .die = *die, .scope = scope };
	const struct dt_span *spans;
	size_t count;
	Dwarf_Op *ops;

	if (!dwarf_hasattr(die, DW_AT_location) ||
	    !dwarf_attr(die, DW_AT_location, &variable.location))
		return;
	variable.type = dt_type__of(fn->info, die);
	variable.is_list = !is_expression(&variable.location);
	/* A number's locations are many, and only ever serve to name a stack slot. */
	if (variable.is_list && !fn->touches_stack && dt_type__is(variable.type, DT_TYPE_SCALAR))
		return;
	dt_vec__add(&fn->variables, variable);
	if (variable.is_list) {
		read_list(fn, &variable);
	} else if (!dwarf_getlocation(&variable.location, &ops, &count)) {
		spans = scope_spans(fn, &fn->scopes.at[scope]);
		for (u32 i = 0; spans && i < fn->scopes.at[scope].nr_spans; i++) {
			if (spans[i].from < spans[i].to)
				add_location(fn, spans[i], ops, count);
		}
		if (!spans) /* the scope's code was merged into other code */
			add_location(fn, (struct dt_span){ 0, 0 }, ops, count);
	}
}

static void read_call_site(struct dt_function *fn, Dwarf_Die *die)
{
	bool is_gnu = dwarf_tag(die) == DW_TAG_GNU_call_site;
	Dwarf_Attribute attribute;
	Dwarf_Addr after;
	Dwarf_Die origin;

	if (dt_die__follow_own(die, is_gnu ? DW_AT_abstract_origin : DW_AT_call_origin, &origin) &&
	    dwarf_attr(die, is_gnu ? DW_AT_low_pc : DW_AT_call_return_pc, &attribute) &&
	    !dwarf_formaddr(&attribute, &after))
		dt_map__set(&fn->call_origins, after,
			    dt_arena__copy(&fn->arena, &origin, 1, sizeof(origin)));
}

static void read_scope(struct dt_function *fn, Dwarf_Die *parent, u32 depth)
{
	u32 scope = (u32)fn->scopes.count;
	Dwarf_Die die;

	dt_vec__add(&fn->scopes, (struct dt_scope_code){ *parent, DT_NONE, 0, depth });
	dt_die_for_each_child(&die, parent) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_variable:
		case DW_TAG_formal_parameter:
			dt_vec__add(&fn->declared, die);
			read_variable(fn, &die, scope);
			break;
		case DW_TAG_call_site:
		case DW_TAG_GNU_call_site:
			read_call_site(fn, &die);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_inlined_subroutine:
		case DW_TAG_GNU_formal_parameter_pack:
			if (depth < DT_MAX_DIE_DEPTH)
				read_scope(fn, &die, depth + 1);
			break;
		default:
			break;
		}
	}
}

void dt_function__read_scopes(struct dt_function *fn)
{
	Dwarf_Op *ops;

	if (!fn->die)
		return;
	if (dt_die__expression(fn->die, DW_AT_frame_base, &ops) == 1)
		fn->frame_base = ops;
	read_scope(fn, fn->die, 0);
	dt_vec__sort_by_key(&fn->locations);
}
