// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/casts.h"

/* With more, it is quicker to seek the uses of all than to compare each with each. */
#define MANY_SIBLINGS 64

static bool are_related(struct dt_type *a, struct dt_type *b, s64 offset)
{
	return dt_type__embeds(a, offset, b, offset) || dt_type__embeds(b, offset, a, offset);
}

/* An inlined call took the pointer just here, made no code, and returned one to another struct. */
static bool follows_cast(const struct dt_function *fn, u32 insn, const struct dt_place *place)
{
	struct dt_touch touch = dt_insn__touch(&fn->program.insns.at[insn]);

	for (u32 next = dt_function__node(fn, fn->refs[insn].address.node)->facts; next;
	     next = fn->facts.at[next - 1].next) {
		const struct dt_fact *fact = &fn->facts.at[next - 1];
		const struct dt_variable *variable =
			fact->variable == DT_NONE ? NULL :
						    dt_function__variable(fn, fact->variable);
		s64 offset = dt_add(fact->offset, fn->refs[insn].address.offset);
		struct dt_type *result;

		if (!variable || !variable->is_parameter || !variable->scope ||
		    fact->from != insn || fact->to != insn ||
		    dt_locals__has_code(fn->locals, variable->scope) ||
		    !(result = dt_type__pointee_at(dt_locals__result(fn->locals, variable->scope),
						   0)) ||
		    !dt_type__is(result, DT_TYPE_STRUCT) || are_related(result, fact->type, 0) ||
		    dt_type__embeds(place->type, place->offset, result, offset) ||
		    dt_type__leads_to(fact->type, result) || dt_type__leads_to(result, fact->type))
			continue;
		for (int tag = 0; tag < DT_LOW_TAGS; tag++) {
			if (dt_type__fit(result, offset + tag, touch) == DT_FIT_EXACT)
				return true;
		}
	}
	return false;
}

/* Where the members that the two have in common end. */
static u64 end_of_head(struct dt_type *a, struct dt_type *b)
{
	struct dt_member *own = dt_type__members(a), *their = dt_type__members(b);
	u64 end = 0;

	for (u32 i = 0; i < DT_MIN(a->nr_members, b->nr_members); i++) {
		if (!own[i].name || !their[i].name || strcmp(own[i].name, their[i].name) != 0 ||
		    dt_member__size(a, &own[i]) != dt_member__size(b, &their[i]))
			break;
		end = own[i].offset + dt_member__size(a, &own[i]);
	}
	return end;
}

/* The unit's structs that start with that member. Some that are declared with may be left out. */
static const dt_types *siblings_of(struct dt_unit *unit, const char *first)
{
	struct dt_debuginfo *info = unit->info;
	u64 key = dt_hash_text(dt_hash_mix(0, (uintptr_t)unit), first);
	dt_types *siblings = dt_map__get(&info->casts, key), kept = { 0 };
	DT_SCOPED dt_types all = { 0 };

	if (siblings)
		return siblings;
	dt_unit__structs_that_start_with(unit, first, &all);
	dt_vec_for_each(type, &all) {
		if (all.count <= MANY_SIBLINGS || !dt_type__is_declared_with(*type))
			dt_vec__add(&kept, *type);
	}
	siblings = dt_arena__alloc(&info->arena, 1, sizeof(*siblings));
	siblings->count = kept.count;
	siblings->at = dt_vec__move_to(&kept, &info->arena);
	dt_map__set(&info->casts, key, siblings);
	return siblings;
}

/* A struct that nothing is declared as is in the debug info because of a cast, most likely from one
 * with its head. */
static bool has_sibling(const struct dt_function *fn, u32 insn, const struct dt_place *place)
{
	struct dt_type *body = dt_type__body(place->type);
	struct dt_member *first = body->kind == DT_TYPE_STRUCT ? dt_type__members(body) : NULL;
	const dt_types *siblings;

	if (!first || !place->offset || body->nr_members < 2 || !first->name ||
	    body->unit != fn->unit || fn->runtime->embeds_heads ||
	    !dt_type__is(dt_member__type(body, first), DT_TYPE_SCALAR))
		return false;
	siblings = siblings_of(fn->unit, first->name);
	dt_vec_for_each(sibling, siblings) {
		u64 end = *sibling == body ? 0 : end_of_head(body, *sibling);

		if (end && (u64)place->offset >= end &&
		    dt_type__fit(*sibling, place->offset,
				 dt_insn__touch(&fn->program.insns.at[insn])) == DT_FIT_EXACT &&
		    !dt_type__is_declared_with(*sibling))
			return true;
	}
	return false;
}

bool dt_function__may_be_cast(const struct dt_function *fn, u32 insn,
			      const struct dt_choice *choice)
{
	const struct dt_place *place = &choice->owner;

	return fn->language == &dt_language_c && dt_type__is(place->type, DT_TYPE_STRUCT) &&
	       !(place->pointer->flags & DT_BOUNDED) && !(choice->rules & DT_BY(DECODED)) &&
	       (follows_cast(fn, insn, place) || has_sibling(fn, insn, place));
}
