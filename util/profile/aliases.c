// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The code may give some data only a variable's name, or none, where other code touches the very
 * same bytes at about that time under a member's name. A deferred unlock is such a case.
 */
#include "profile/draft.h"

/* In nanoseconds. Memory that was freed may be something else by then. */
#define NEAR_IN_TIME 50000000
/* How many accesses on each side are looked at. */
#define WINDOW 64
#define MIN_MATCHES 5

struct candidate {
	const struct hit *named; /* the first that it matched */
	u64 accesses, matches, mismatches;
};

static bool is_named(const struct hit *hit)
{
	return hit->location && hit__path(hit)->kind >= DT_PATH_GLOBAL;
}

static bool needs_name(const struct hit *hit)
{
	return hit->location &&
	       (hit__path(hit)->kind == DT_PATH_LOCAL || hit__path(hit)->kind == DT_PATH_UNKNOWN);
}

/* The nearest access in time, in one direction, that has the same address and a name; or NULL. They
 * are by line, and then by time. */
static const struct access *find_neighbour(const struct draft *draft,
					   const struct accesses *accesses, size_t index, int step)
{
	const struct access *own = &accesses->all.at[index];

	for (size_t at = index + (size_t)step, left = WINDOW; at < accesses->all.count && left--;
	     at += (size_t)step) {
		const struct access *other = &accesses->all.at[at];

		if (other->address == own->address && other->space == own->space &&
		    is_named(&draft->hits.at[other->hit]))
			return other;
	}
	return NULL;
}

/* The bytes had that name just then, or both before and after. */
static const struct hit *find_named(const struct draft *draft, const struct accesses *accesses,
				    size_t index)
{
	const struct access *before = find_neighbour(draft, accesses, index, -1),
			    *after = find_neighbour(draft, accesses, index, 1);
	u64 time = accesses->all.at[index].time;

	if (before && (time - before->time < NEAR_IN_TIME ||
		       (after && hit__path(&draft->hits.at[before->hit]) ==
					 hit__path(&draft->hits.at[after->hit]))))
		return &draft->hits.at[before->hit];
	return after && after->time - time < NEAR_IN_TIME ? &draft->hits.at[after->hit] : NULL;
}

void draft__name_aliases(struct draft *draft, const struct accesses *accesses)
{
	DT_SCOPED struct candidate *candidates = dt_zalloc(draft->hits.count, sizeof(*candidates));

	for (size_t i = 0; i < accesses->all.count; i++) {
		struct candidate *candidate = &candidates[accesses->all.at[i].hit];
		const struct hit *named = needs_name(&draft->hits.at[accesses->all.at[i].hit]) ?
						  find_named(draft, accesses, i) :
						  NULL;

		candidate->accesses++;
		candidate->named = candidate->named ? candidate->named : named;
		if (named)
			++*(hit__path(named) == hit__path(candidate->named) ?
				    &candidate->matches :
				    &candidate->mismatches);
	}
	for (size_t i = 0; i < draft->hits.count; i++) {
		const struct candidate *candidate = &candidates[i];
		struct hit *hit = &draft->hits.at[i];

		/* Three in four must bear it out, since one instruction may serve many owners. */
		if (candidate->matches < MIN_MATCHES || candidate->mismatches ||
		    candidate->matches * 4 < candidate->accesses * 3)
			continue;
		hit->key.path = hit__path(candidate->named);
		hit->key.owner_offset =
			candidate->named->key.path ?
				candidate->named->key.owner_offset :
				dt_answer__addressing(&candidate->named->location->answer)
					->path.owner_offset;
		hit->key.is_cut_short = false;
	}
}
