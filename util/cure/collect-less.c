// SPDX-License-Identifier: GPL-2.0-or-later
/* The misses of a program's own garbage collector. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	if (cure->diagnosis.is_collector)
		dt_text__add(
			&cure->words,
			"This is the garbage collector. Make it run less often, or make fewer objects.");
	return cure->diagnosis.is_collector;
}

const struct cure_kind cure_collect_less = { "collect_less", FOR(CACHE_MISS), propose, NULL };
