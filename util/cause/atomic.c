// SPDX-License-Identifier: GPL-2.0-or-later
/* An atomic instruction waits for all stores before it, even if no other CPU wants its cache line.
 */
#include "cause/cause.h"

static bool holds(const struct evidence *e, const struct observations *seen)
{
	(void)seen;
	/* One that misses the cache waits far longer for that. */
	return e->location->answer.is_atomic &&
	       !(e->stall == STALL_YES && e->reuse == REUSE_SELDOM);
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__add(
		text,

		e->accesses.count ?
			"An atomic instruction is slow by itself. No other CPU was seen to contend." :
			"An atomic instruction is slow by itself. Without addresses, it is not known if CPUs contend.");
}

const struct cause_kind cause_atomic = { "atomic", true, holds, add_grounds };
