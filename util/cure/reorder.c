// SPDX-License-Identifier: GPL-2.0-or-later
/* A new order, which puts the members that are used together in fewer lines. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct suggestion *order = cure__new_order(cure, review);

	if (!order || !cure__saves(cure, order->before.lines_per_use, order->after.lines_per_use))
		return false;
	dt_text__printf(
		&cure->words,
		"The members that are used together lie in %.1f lines of an object. Reorder them into %.1f.",
		order->before.lines_per_use, order->after.lines_per_use);
	return true;
}

const struct cure_kind cure_reorder = { "reorder", CAUSE_CACHE_MISS, propose, "layout --patch" };
