// SPDX-License-Identifier: GPL-2.0-or-later
/* A new order without holes, so that a sweep has fewer bytes to go through. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct suggestion *order = cure__new_order(cure, review);
	double size = order ? (double)dt_type__size(cure->diagnosis.type->type) : 0;

	if (!order || !cure__saves(cure, size, (double)order->after.size))
		return false;
	dt_text__printf(
		&cure->words,
		"Its objects have holes. Reorder the members, to shrink each from %.0f bytes to %" PRIu64
		".",
		size, order->after.size);
	cure__add_order_condition(cure);
	return true;
}

const struct cure_kind cure_shrink = { "shrink", FOR(BANDWIDTH), propose, "layout --patch" };
