// SPDX-License-Identifier: GPL-2.0-or-later
/* The trials of a patch's changes. */
#include "trial/plan.h"

/* A short loop needs a small one, and a quick loop a large one. */
static const unsigned int distances[] = { DEFAULT_DISTANCE, 16, 4, 192 };

const char *patched__title(const struct patched *change, struct dt_arena *arena)
{
	return dt_arena__format(arena,
				change->kind == CHANGE_PREFETCH	  ? "Prefetch in the loop at %s" :
				change->kind == CHANGE_HUGE_PAGES ? "Huge pages at %s" :
								    "New layout of %s",
				change->name);
}

static enum family family_of(enum change_kind kind)
{
	return kind == CHANGE_PREFETCH	 ? FAMILY_PREFETCH :
	       kind == CHANGE_HUGE_PAGES ? FAMILY_HUGE_PAGES :
					   FAMILY_LAYOUT;
}

/* One that is too small to show alone may show with the others. */
static void add_together(struct search_for_gain *search, const struct patch *patch,
			 enum change_kind kind, unsigned int distance)
{
	struct trial trial = { .family = family_of(kind), .distance = distance };
	int count;

	dt_vec_for_each(change, &patch->all) {
		trial.edits |= change->kind == kind ? change->owner : 0;
		trial.name = change->kind == kind && change->owner ?
				     patched__title(change, &search->arena) :
				     trial.name;
	}
	count = __builtin_popcountll(trial.edits);
	if (count > 1)
		trial.name =
			dt_arena__format(&search->arena,
					 kind == CHANGE_PREFETCH ? "Prefetch in all %d loops" :
								   "Huge pages in all %d files",
					 count);
	if (count && distance)
		trial.name = dt_arena__format(&search->arena, "%s, %u ahead", trial.name, distance);
	if (count)
		search__add(search, trial);
}

void search__add_edits(struct search_for_gain *search, const struct patch *patch)
{
	add_together(search, patch, CHANGE_HUGE_PAGES, 0);
	for (size_t i = 0; i < DT_COUNT(distances); i++)
		add_together(search, patch, CHANGE_PREFETCH, distances[i]);
	dt_vec_for_each(change, &patch->all) {
		struct trial alone = { patched__title(change, &search->arena),
				       family_of(change->kind), .edits = change->owner,
				       .distance = change->kind == CHANGE_PREFETCH ?
							   DEFAULT_DISTANCE :
							   0 };

		dt_vec_for_each(trial, &search->all) {
			alone.family = (*trial)->edits & change->owner ? FAMILY_PART : alone.family;
			alone.edits = (*trial)->edits == change->owner ? 0 : alone.edits;
		}
		if (alone.edits)
			search__add(search, alone);
	}
}
