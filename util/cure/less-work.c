// SPDX-License-Identifier: GPL-2.0-or-later
/* Data that is not waited for. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	dt_text__add(
		&cure->words,
		"It fits in the first cache, so no layout will help. Only less work on it will.");
	return true;
}

const struct cure_kind cure_less_work = { "none", CAUSE_WORKING, propose, NULL };
