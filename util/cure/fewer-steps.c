// SPDX-License-Identifier: GPL-2.0-or-later
/* A walk in which each step needs the one before, so that no prefetch can be early. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *first = cure__find_chain(cure);
	const struct dt_surroundings *around = evidence__surroundings(first);

	(void)review;
	if (around->origin != DT_ORIGIN_CARRIED)
		return false;
	dt_text__add(&cure->words, "Each step");
	cure__add_place(cure, " of the loop at ", first, around->origin_loop);
	dt_text__add(
		&cure->words,
		" needs the last, so a walk has nothing to look ahead to. Prefetch where the next walk starts, or keep the nodes together.");
	cure__add_key_advice(cure);
	cure->subject = first->key.path;
	return true;
}

const struct cure_kind cure_fewer_steps = { "fewer_steps", FOR(CACHE_MISS), propose, NULL };
