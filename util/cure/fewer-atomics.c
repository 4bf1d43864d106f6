// SPDX-License-Identifier: GPL-2.0-or-later
/* An atomic that no other CPU contends for. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	dt_text__add(
		&cure->words,
		"Do it once for a batch of work, or keep the data to one thread and use none.");
	return true;
}

/* The listing tells how many threads use each object. */
const struct cure_kind cure_fewer_atomics = { "fewer_atomics", FOR(ATOMIC), propose, "layout" };
