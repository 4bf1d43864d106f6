// SPDX-License-Identifier: GPL-2.0-or-later
/* An inner loop that goes down a column of a matrix that is stored by rows. */
#include "cure/review.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *e = diagnosis__heaviest(&cure->diagnosis);

	if (!evidence__is_on_column(e, &review->seen.evidences.hardware))
		return false;
	dt_text__add(&cure->words, "The inner loop goes down a column");
	if (evidence__step(e))
		dt_text__printf(&cure->words, ", in steps of %" PRIu64 " bytes", evidence__step(e));
	dt_text__add(&cure->words, ". Swap the loops, or work in tiles.");
	return true;
}

const struct cure_kind cure_swap_loops = { "swap_loops", FOR(CACHE_MISS) | FOR(TLB_MISS), propose,
					   NULL };
