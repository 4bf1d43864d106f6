// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/place.h"
#include "types/class.h"

#include "track/infer/arrays.h"

/*
 * A struct up to this size, such as a list node or a counter, is mostly a member of others, so
 * only its nearest neighbours are taken for elements. More loses `op[3].p1` in arrays of such.
 */
#define MAX_EMBEDDED 16

struct array_search {
	u64 stride;
	bool allows_fraction; /* the stride may be a mere factor of the element's size */
	bool found;
	s64 start;
	u64 index, element_size;
};

/* The outermost array on the path whose elements the stride steps through. */
static bool note_array(const struct dt_member_chain *chain, void *context)
{
	struct array_search *search = context;

	for (unsigned int i = 1; i < chain->depth; i++) {
		const struct dt_step *element = &chain->steps[i], *array = element - 1;
		u64 size = dt_type__size(element->type), count = dt_type__body(array->type)->count;

		if (element->member || (search->stride % size &&
					!(search->allows_fraction && size % search->stride == 0)))
			continue;
		if (search->stride >= count * size && !(array->is_open && count <= 1))
			continue;
		search->found = true;
		search->start = array->start;
		search->element_size = size;
		search->index = (u64)(element->start - array->start) / size;
		break;
	}
	return !search->found;
}

static bool find_array(struct dt_type *type, s64 offset, u64 stride, bool allows_fraction,
		       struct array_search *search)
{
	*search = (struct array_search){ .stride = stride, .allows_fraction = allows_fraction };
	dt_type__walk(type, offset, note_array, search);
	return search->found;
}

bool dt_type__same_array(struct dt_type *type, s64 a, s64 b)
{
	u64 distance = dt_abs(dt_sub(a, b));
	struct array_search first, second;

	return distance && find_array(type, a, distance, false, &first) &&
	       find_array(type, b, distance, false, &second) && first.start == second.start;
}

static s64 wrap(s64 offset, u64 size)
{
	return (offset % (s64)size + (s64)size) % (s64)size;
}

/* The compiler folds constants of the index into the offset: a[i - 1] starts before the array. */
static bool place_in_member_array(const struct dt_pointer *pointer, bool is_nearest_only,
				  struct dt_place *place)
{
	struct array_search search;
	bool found = find_array(place->type, pointer->offset, pointer->stride, false, &search);

	if (found) {
		place->offset = dt_sub(pointer->offset, (s64)(search.index * search.element_size));
		place->shift = (u8)DT_MIN(search.index, UINT8_MAX);
	}
	for (u8 shift = 1;
	     shift <= DT_MAX_FOLDED_INDEX && !is_nearest_only && (!found || shift < place->shift);
	     shift++) {
		s64 offset = dt_add(pointer->offset, (s64)shift * pointer->stride);

		if (find_array(place->type, offset, pointer->stride, false, &search) &&
		    !search.index &&
		    (search.element_size == pointer->stride ||
		     dt_type__is(place->type, DT_TYPE_ARRAY))) {
			place->offset = offset;
			place->shift = shift;
			place->rules |= DT_BY(FOLDED_INDEX);
			return true;
		}
	}
	return found;
}

bool dt_pointer__steps_by_elements(const struct dt_pointer *pointer)
{
	u64 size = dt_type__size(pointer->type);
	struct array_search search;

	return pointer->stride && size && pointer->stride % size == 0 &&
	       !(pointer->flags & (DT_BOUNDED | DT_NO_POINTER)) &&
	       !find_array(pointer->type, pointer->offset, pointer->stride, false, &search);
}

/* The stride is a mere factor of an element's size. */
static bool place_with_hidden_scale(const struct dt_function *fn, const struct dt_pointer *pointer,
				    bool may_repeat, struct dt_place *place)
{
	u64 size = dt_type__size(place->type);
	struct array_search search;

	place->rules |= DT_BY(HIDDEN_SCALE);
	if (find_array(place->type, pointer->offset, pointer->stride, true, &search)) {
		place->offset = dt_sub(pointer->offset, (s64)(search.index * search.element_size));
		return true;
	}
	if (!may_repeat || size % pointer->stride)
		return false;
	place->offset = wrap(pointer->offset, size);
	place->is_guess = true;
	return dt_function__steps_through(fn, place->type);
}

static bool place_indexed(const struct dt_function *fn, const struct dt_pointer *pointer,
			  struct dt_place *place)
{
	u64 size = dt_type__size(place->type);
	bool may_repeat = size && !(pointer->flags & DT_BOUNDED);

	if (place_in_member_array(pointer, may_repeat && pointer->stride % size == 0, place))
		return true;
	if (may_repeat && pointer->stride % size == 0) {
		place->offset = wrap(pointer->offset, size);
		place->is_shifted = place->offset != pointer->offset;
		return true;
	}
	return !(pointer->flags & DT_STEPPED) &&
	       place_with_hidden_scale(fn, pointer, may_repeat, place);
}

static bool place_in_scalar(const struct dt_pointer *pointer, struct dt_touch touch,
			    struct dt_place *place)
{
	u64 size = dt_type__size(place->type);

	if (!size ||
	    (pointer->flags & DT_BOUNDED && ((u64)pointer->offset >= size || pointer->stride)))
		return false;
	place->offset = wrap(pointer->offset, size);
	place->fit = size == 1 ? DT_FIT_RAW : dt_type__fit(place->type, place->offset, touch);
	/* A vector takes several elements at once. */
	if (!place->fit && !place->offset && touch.size % size == 0 &&
	    !(pointer->flags & DT_BOUNDED))
		place->fit = DT_FIT_SPAN;
	return place->fit != DT_FIT_NONE;
}

/* Past the ends lies the next element, but as often a larger object that holds this one. */
static bool place_in_next_element(const struct dt_function *fn, const struct dt_pointer *pointer,
				  struct dt_touch touch, struct dt_place *place)
{
	u64 size = dt_type__size(place->type);
	s64 offset = wrap(place->offset, size);

	if (!dt_function__knows_variables(fn) || !dt_function__steps_through(fn, place->type) ||
	    pointer->rank < DT_RANK_AFTER ||
	    (pointer->fact != DT_NONE && fn->facts.at[pointer->fact].kind > DT_FROM_VARIABLE))
		return false;
	/* A struct with an open end is in no array. */
	if (dt_type__fit(place->type, (s64)size, (struct dt_touch){ 0 }))
		return false;
	if (size <= MAX_EMBEDDED && dt_abs(dt_sub(place->offset, offset)) > size)
		return false;
	place->offset = offset;
	place->fit = dt_type__fit(place->type, offset, touch);
	if (!place->fit && touch.size > size - (u64)offset &&
	    dt_type__fit(place->type, offset, (struct dt_touch){ 0 }) >= DT_FIT_BYTE)
		place->fit = DT_FIT_SPAN;
	place->is_guess = true;
	place->rules |= DT_BY(NEXT_ELEMENT);
	return place->fit != DT_FIT_NONE && place->fit != DT_FIT_PART;
}

/* In an object of a derived class, something else would be there. */
static bool is_in_virtual_base(const struct dt_place *place)
{
	const struct dt_member *base =
		dt_type__language(place->type)->has_classes && dt_type__is_aggregate(place->type) ?
			dt_class__sole_virtual_base(place->type) :
			NULL;

	return base && (u64)place->offset >= base->offset;
}

bool dt_pointer__place(const struct dt_function *fn, const struct dt_pointer *pointer,
		       struct dt_touch touch, struct dt_place *place)
{
	*place = (struct dt_place){ .pointer = pointer,
				    .type = pointer->type,
				    .offset = pointer->offset,
				    .rules = pointer->rules };
	if (pointer->flags & DT_NO_POINTER)
		return false;
	if (!dt_type__is_aggregate(place->type) && !dt_type__is(place->type, DT_TYPE_ARRAY))
		return place_in_scalar(pointer, touch, place);
	if (pointer->stride && !place_indexed(fn, pointer, place))
		return false;
	place->fit = dt_type__fit(place->type, place->offset, touch);
	if (place->fit && !(pointer->flags & DT_BOUNDED) && is_in_virtual_base(place)) {
		place->is_guess = true;
		place->rules |= DT_BY(WHOLE_OBJECT);
	}
	/* What follows a header may be cells of another type. */
	if ((place->is_guess || place->is_shifted) && place->fit == DT_FIT_PART)
		return false;
	if (place->fit || !dt_type__size(place->type) || pointer->flags & DT_BOUNDED)
		return place->fit != DT_FIT_NONE;
	return place_in_next_element(fn, pointer, touch, place);
}
