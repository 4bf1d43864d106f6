// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/choose.h"

#include "track/infer/container.h"
#include "track/infer/uses.h"

struct places {
	struct dt_place at[DT_MAX_POINTERS];
	u32 count;
};

static bool has_fields(const struct dt_place *place)
{
	return dt_type__is_aggregate(dt_type__element(place->type));
}

static bool is_bytes(const struct dt_place *place)
{
	return place->fit == DT_FIT_RAW || place->fit == DT_FIT_BYTE;
}

static bool is_strong(const struct dt_place *place)
{
	return place->pointer->rank >= DT_RANK_BEFORE && !place->is_guess;
}

/* Places of a higher tier win outright. Bytes say the least, since any object is made of them. */
static unsigned int tier(const struct dt_place *place)
{
	unsigned int detail = is_bytes(place) ? has_fields(place) : has_fields(place) ? 3 : 2;

	return detail << 2 | is_strong(place) << 1 | (place->fit >= DT_FIT_SIZE);
}

/* Within a tier. A guess at an array counts for little more than evidence from another path. */
static unsigned int weight(const struct dt_place *place)
{
	return place->is_guess ? place->pointer->rank >= DT_RANK_BEFORE : 2u * place->pointer->rank;
}

static bool holds(const struct dt_place *outer, const struct dt_place *inner)
{
	return dt_type__embeds(outer->type, outer->offset, inner->type, inner->offset);
}

static bool are_related(const struct dt_place *a, const struct dt_place *b)
{
	return holds(a, b) || holds(b, a);
}

/* The depth of the variable's scope, if there is one and the instruction is in it; else 0. */
static u32 scope_depth(const struct dt_function *fn, const struct dt_pointer *pointer, u32 insn)
{
	u32 variable = pointer->rank == DT_RANK_ACTIVE && pointer->fact != DT_NONE ?
			       fn->facts.at[pointer->fact].variable :
			       DT_NONE;

	if (variable == DT_NONE ||
	    !dt_locals__in_scope(fn->locals, variable, fn->program.insns.at[insn].address))
		return 0;
	return dt_function__variable_depth(fn, variable);
}

static u32 variable_of(const struct dt_function *fn, const struct dt_pointer *pointer)
{
	return pointer->fact == DT_NONE ? 0 : fn->facts.at[pointer->fact].variable + 1;
}

static bool is_better(const struct dt_function *fn, const struct dt_place *a,
		      const struct dt_place *b, u32 insn)
{
	u32 depth_a, depth_b;

	if (tier(a) != tier(b))
		return tier(a) > tier(b);
	if (weight(a) != weight(b))
		return weight(a) > weight(b);
	if (a->shift != b->shift)
		return a->shift < b->shift;
	depth_a = scope_depth(fn, a->pointer, insn);
	depth_b = scope_depth(fn, b->pointer, insn);
	if (depth_a != depth_b)
		return depth_a > depth_b;
	/* A cast is declared after what it casts. */
	return variable_of(fn, a->pointer) > variable_of(fn, b->pointer);
}

static bool has_rival(const struct places *places, const struct dt_place *best)
{
	for (const struct dt_place *other = places->at; other < places->at + places->count;
	     other++) {
		bool is_as_likely = tier(other) == tier(best) && weight(other) >= weight(best) &&
				    other->shift <= best->shift;

		if (other != best && is_as_likely && !are_related(best, other))
			return true;
	}
	return false;
}

/* A list's head is stored as if it were an element, as with sk_buff_head and sk_buff. */
static bool is_stored_in_disguise(const struct dt_function *fn, const struct places *places,
				  const struct dt_place *best)
{
	const struct dt_fact *fact =
		best->pointer->fact == DT_NONE ? NULL : &fn->facts.at[best->pointer->fact];

	for (const struct dt_place *other = places->at;
	     fact && fact->kind == DT_FROM_STORING && fact->offset &&
	     other < places->at + places->count;
	     other++) {
		if (has_fields(other) && !are_related(best, other))
			return true;
	}
	return false;
}

/*
 * `header[i + 1]` is what an index into the cells after a header looks like. It is not taken for
 * another header where the program also knows the memory as something else.
 */
static bool is_after_header(const struct places *places, const struct dt_place *best)
{
	for (const struct dt_place *other = places->at;
	     best->is_shifted && other < places->at + places->count; other++) {
		if (is_strong(other) && dt_type__size(other->type) > 1 && !are_related(best, other))
			return true;
	}
	return false;
}

/*
 * The code at hand names the value by a variable whose type is too small. A variable of an outer
 * scope stands in only if it explains that, by holding such an object at that very place.
 */
static bool is_overruled(const struct dt_function *fn, const struct dt_choice *choice,
			 const struct dt_place *best, u32 insn, struct dt_touch touch)
{
	const struct dt_pointers *all = &choice->pointers;
	const struct dt_pointer *outer = best->pointer;
	struct dt_place place;

	if (outer->rank != DT_RANK_ACTIVE || outer->fact == DT_NONE)
		return false;
	for (const struct dt_pointer *inner = all->at; inner < all->at + all->count; inner++) {
		if (inner == outer || inner->rank != DT_RANK_ACTIVE ||
		    inner->offset != outer->offset || inner->flags & DT_BOUNDED ||
		    !dt_type__is_aggregate(inner->type) ||
		    dt_type__body(inner->type)->is_declaration)
			continue;
		if (!dt_pointer__place(fn, inner, touch, &place) &&
		    !dt_type__embeds(best->type, 0, inner->type, 0) &&
		    scope_depth(fn, inner, insn) >
			    dt_function__variable_depth(fn, fn->facts.at[outer->fact].variable))
			return true;
	}
	return false;
}

/* As where gcc has inlined its guesses at a virtual call, each with a `this` of another class. */
static bool is_contested(const struct places *places, const struct dt_place *wider,
			 const struct dt_place *inner)
{
	for (const struct dt_place *other = places->at;
	     wider->pointer->rank < DT_RANK_BEFORE && other < places->at + places->count; other++) {
		if (holds(other, inner) && !are_related(other, wider))
			return true;
	}
	return false;
}

static const struct dt_place *find_owner(const struct places *places, const struct dt_place *inner)
{
	const struct dt_place *owner = inner;

	for (u32 round = 0; round < places->count; round++) {
		const struct dt_place *wider = NULL;

		for (const struct dt_place *other = places->at; other < places->at + places->count;
		     other++) {
			bool is_trusted =
				!other->is_guess && (other->pointer->rank > DT_RANK_ASIDE ||
						     inner->pointer->rank == DT_RANK_ASIDE);

			if (is_trusted && !dt_type__same(other->type, owner->type) &&
			    holds(other, owner) &&
			    (!wider || other->pointer->rank > wider->pointer->rank))
				wider = other;
		}
		if (!wider || is_contested(places, wider, owner))
			break;
		owner = wider;
	}
	return owner;
}

static enum dt_verdict why_none(const struct dt_pointers *pointers)
{
	enum dt_verdict verdict = pointers->is_void ? DT_NO_TYPEINFO : DT_NO_VAR;

	for (u32 i = 0; i < pointers->count; i++) {
		if (dt_type__size(pointers->at[i].type))
			return DT_BAD_OFFSET;
		verdict = DT_INVALID_SIZE;
	}
	return verdict;
}

/*
 * Finding a definition takes a walk of all units. C++ compilers leave most classes to one unit,
 * but C code that reaches into a declared struct has mostly cast it to something that it knows.
 */
static void complete_types(const struct dt_function *fn, struct dt_pointers *pointers)
{
	for (u32 i = 0; i < pointers->count && !fn->language->defines_types_once; i++) {
		if (dt_type__size(pointers->at[i].type))
			return;
	}
	for (u32 i = 0; i < pointers->count; i++)
		pointers->at[i].type = dt_type__complete(pointers->at[i].type);
}

/* Of the pointers of a union, it keeps those that lead to what the loaded word is used as. */
static void drop_other_members(const struct dt_function *fn, struct dt_ref address, u32 insn,
			       struct dt_touch touch, struct dt_pointers *pointers)
{
	u32 members = 0, borne_out = 0, kept = 0;
	struct dt_place place;

	for (u32 i = 0; i < pointers->count && touch.size == DT_POINTER_SIZE; i++)
		members |= (u32)(pointers->at[i].rules & DT_BY(UNION) &&
				 pointers->at[i].rank == DT_RANK_ASIDE)
			   << i;
	for (u32 i = 0; i < pointers->count && members & (members - 1); i++)
		borne_out |= (u32)(members >> i & 1 &&
				   dt_pointer__place(fn, &pointers->at[i], touch, &place) &&
				   dt_function__loads_pointer_of(fn, insn, address, place.type,
								 place.offset))
			     << i;
	for (u32 i = 0; i < pointers->count && borne_out; i++) {
		if (!((members & ~borne_out) >> i & 1))
			pointers->at[kept++] = pointers->at[i];
	}
	pointers->count = borne_out ? kept : pointers->count;
}

static const struct dt_place *find_best(const struct dt_function *fn,
					const struct dt_pointers *pointers, u32 insn,
					struct dt_touch touch, struct places *places)
{
	const struct dt_place *best = NULL;

	places->count = 0;
	for (u32 i = 0; i < pointers->count; i++) {
		struct dt_place *place = &places->at[places->count];

		if (!dt_pointer__place(fn, &pointers->at[i], touch, place))
			continue;
		/* The weakest evidence needs the access to suit its field. */
		if (has_fields(place) && place->fit == DT_FIT_PART &&
		    place->pointer->rank == DT_RANK_ASIDE)
			continue;
		places->count++;
		if (!best || is_better(fn, place, best, insn))
			best = place;
	}
	return best;
}

/* Returns whether it found any. */
static bool add_containers(const struct dt_function *fn, struct dt_pointers *pointers,
			   struct dt_touch touch, enum dt_rank least)
{
	const struct dt_pointer *member = NULL;
	u32 count = pointers->count;

	for (const struct dt_pointer *p = pointers->at; p < pointers->at + count; p++) {
		u64 size = dt_type__size(p->type);

		if (p->rank >= least && !(p->rules & DT_BY(UNION) && p->rank < DT_RANK_BEFORE) &&
		    !(p->flags & ~DT_STEPPED) && dt_type__is(p->type, DT_TYPE_STRUCT) && size &&
		    (u64)p->offset >= size && (!member || size > dt_type__size(member->type)))
			member = p;
	}
	if (member && count < DT_MAX_POINTERS / 2)
		dt_function__add_containers(fn, *member, touch, pointers);
	return pointers->count > count;
}

/* A variable may name a lone field, or bytes, of a struct that no variable names. NULL if there is
 * nothing to try. */
static const struct dt_place *try_around_scalar(const struct dt_function *fn,
						struct dt_pointers *pointers,
						struct dt_place scalar, u32 insn,
						struct dt_touch touch, struct places *places)
{
	bool is_exact = scalar.offset == scalar.pointer->offset && !is_bytes(&scalar);
	u32 count = pointers->count;
	const struct dt_place *best;

	if (!add_containers(fn, pointers, touch, is_exact ? DT_RANK_ASIDE : DT_RANK_BEFORE))
		dt_function__add_headers(fn, *scalar.pointer, touch, pointers);
	if (pointers->count == count)
		return NULL;
	best = find_best(fn, pointers, insn, touch, places);
	if (!has_rival(places, best) && (!is_exact || holds(best, &scalar)))
		return best;
	pointers->count = count;
	return find_best(fn, pointers, insn, touch, places);
}

enum dt_verdict dt_function__choose(const struct dt_function *fn, struct dt_ref address, u32 insn,
				    struct dt_touch touch, struct dt_choice *choice)
{
	const struct dt_place *best, *wider;
	struct places places;

	dt_function__gather(fn, address, insn, &choice->pointers);
	complete_types(fn, &choice->pointers);
	drop_other_members(fn, address, insn, touch, &choice->pointers);
	best = find_best(fn, &choice->pointers, insn, touch, &places);
	if (!best && add_containers(fn, &choice->pointers, touch, DT_RANK_BEFORE))
		best = find_best(fn, &choice->pointers, insn, touch, &places);
	else if (best && !has_fields(best) && !choice->pointers.is_frame &&
		 (wider = try_around_scalar(fn, &choice->pointers, *best, insn, touch, &places)))
		best = wider;
	if (!best)
		return why_none(&choice->pointers);
	choice->is_weak = !is_strong(best);
	if ((choice->is_weak && has_rival(&places, best)) ||
	    is_stored_in_disguise(fn, &places, best) || is_after_header(&places, best))
		return DT_AMBIGUOUS;
	if (choice->pointers.count > places.count && is_overruled(fn, choice, best, insn, touch))
		return DT_BAD_OFFSET;
	choice->inner = *best;
	choice->owner = *find_owner(&places, best);
	choice->rules = choice->inner.rules | choice->owner.rules;
	return DT_TYPED;
}
