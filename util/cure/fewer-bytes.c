// SPDX-License-Identifier: GPL-2.0-or-later
/* A sweep that uses all that it loads. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *e = diagnosis__heaviest(&cure->diagnosis);

	(void)review;
	dt_text__add(
		&cure->words,
		e->hit->key.is_bulk || e->location->answer.repeats ?
			"Copy, clear or compare less of it." :
			"The CPU already fetches ahead. Use smaller elements, or do all passes on one cache-sized block at a time.");
	return true;
}

const struct cure_kind cure_fewer_bytes = { "fewer_bytes", FOR(BANDWIDTH), propose, NULL };
