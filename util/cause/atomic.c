// SPDX-License-Identifier: GPL-2.0-or-later
/* An atomic instruction waits for all stores before it, even if no other CPU wants its cache line.
 */
#include "cause/cause.h"

static bool holds(const struct evidence *e, const struct observations *seen)
{
	(void)seen;
	return e->location->answer.is_atomic;
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__add(
		text,
		e->reuse == REUSE_SELDOM ?
			"An atomic instruction is slow by itself, and this one also misses the cache." :
		e->accesses.count ?
			"An atomic instruction is slow by itself. No other CPU was seen to contend." :
			"An atomic instruction is slow by itself. Without addresses, it is not known if CPUs contend.");
}

const struct cause_kind cause_atomic = { "atomic", true, holds, add_grounds };
