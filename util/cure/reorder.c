// SPDX-License-Identifier: GPL-2.0-or-later
/* A new order, which puts the members that are used together in fewer lines. */
#include "cure/cure.h"

/* The other cache lines have at least one part in this many of the misses. */
#define MIN_PART 5

/* No order saves the first miss on an object. */
static bool touches_several_lines(const struct diagnosis *d)
{
	const struct evidence *heaviest = diagnosis__heaviest(d);
	struct sample_sum others = { 0 };

	dt_vec_for_each(part, &d->parts) {
		if ((*part)->location->data_type == heaviest->location->data_type &&
		    (*part)->location->cache_line != heaviest->location->cache_line)
			sample_sum__add(&others, (*part)->sum);
	}
	return others.weight >= d->sum.weight / MIN_PART ||
	       evidence__surroundings(heaviest)->nr_lines > 2;
}

static bool propose(struct cure *cure, const struct review *review)
{
	const struct suggestion *order = cure__new_order(cure, review);

	if (!order || !touches_several_lines(&cure->diagnosis) ||
	    !cure__saves(cure, order->before.lines_per_use, order->after.lines_per_use))
		return false;
	dt_text__printf(
		&cure->words,
		"The members that are used together lie in %.1f cache lines of an object. Reorder them into %.1f.",
		order->before.lines_per_use, order->after.lines_per_use);
	cure__add_order_condition(cure);
	return true;
}

const struct cure_kind cure_reorder = { "reorder", FOR(CACHE_MISS) | FOR(BANDWIDTH), propose,
					"layout --patch" };
