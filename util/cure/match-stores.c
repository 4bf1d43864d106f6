// SPDX-License-Identifier: GPL-2.0-or-later
/* A wide load of what was stored in parts. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *e = diagnosis__heaviest(&cure->diagnosis);

	(void)review;
	dt_text__add(&cure->words, "Load it member by member, or store it in one piece");
	if (evidence__surroundings(e)->store_size)
		cure__add_place(cure, " at ", e, evidence__surroundings(e)->store);
	dt_text__add(&cure->words, ".");
	return true;
}

const struct cure_kind cure_match_stores = { "match_stores", FOR(STORE_FORWARDING), propose, NULL };
