// SPDX-License-Identifier: GPL-2.0-or-later
/* A load takes its data from a store that is still on its way only if that one store has all of it.
 */
#include "cause/cause.h"

/* Stores in other functions are only sought for so heavy a load, and one of so many bytes. */
#define MIN_PERCENT 2.0
#define MIN_SIZE 8

static bool stalls_in_cache(const struct evidence *e)
{
	return e->stall == STALL_YES && e->location->answer.reads && e->reuse != REUSE_SELDOM &&
	       !evidence__surroundings(e)->is_slow;
}

struct type_usage *evidence__forwarded_type(const struct evidence *e, const struct usage *usage)
{
	const struct field_usage *field =
		stalls_in_cache(e) && e->reuse == REUSE_OFTEN &&
				e->location->answer.size >= MIN_SIZE &&
				usage__percent(usage, e->sum) >= MIN_PERCENT ?
			usage__field_at(usage, e->location) :
			NULL;

	return field && field->owner->type && !field->span.array_size &&
			       !dt_type__only_wraps(field->owner->type) &&
			       dt_type__is(field->owner->type, DT_TYPE_STRUCT) ?
		       field->owner :
		       NULL;
}

/* Of a store to a part of its bytes, by sampled code; 0 if there is none. */
static u64 find_store_size(const struct evidence *e, const struct usage *usage)
{
	const struct type_usage *type = evidence__forwarded_type(e, usage);
	u64 offset = type ? usage__offset_at(usage, e->location) : 0,
	    size = e->location->answer.size, found = 0;

	if (evidence__surroundings(e)->store_size || !type)
		return evidence__surroundings(e)->store_size;
	dt_vec_for_each(touch, &type->touches) {
		if (touch->writes && touch->offset - offset < size && touch->size < size)
			found = DT_MAX(found, touch->size);
	}
	return found;
}

static bool holds(const struct evidence *e, const struct observations *seen)
{
	return stalls_in_cache(e) &&
	       (e->levels.of_blocks * 2 > e->levels.latency || find_store_size(e, &seen->usage));
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	u64 size = find_store_size(e, &seen->usage);

	if (size)
		dt_text__printf(
			text,
			"This load of %u bytes stalls on cached data that narrower stores, of %" PRIu64
			" bytes, have just written.",
			e->location->answer.size, size);
	else
		dt_text__add(text,
			     "The memory samples say that this load waits for an earlier store.");
}

const struct cause_kind cause_store_forwarding = { "store forwarding", true, holds, add_grounds };
