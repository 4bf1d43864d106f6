// SPDX-License-Identifier: GPL-2.0-or-later
/* An access that lies across two cache lines. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	dt_text__printf(
		&cure->words,
		"Align it to %u bytes: drop the packing, move the member, or align the allocation.",
		diagnosis__heaviest(&cure->diagnosis)->location->answer.size);
	return true;
}

const struct cure_kind cure_align_field = { "align_field", FOR(SPLIT_ACCESS), propose, NULL };
