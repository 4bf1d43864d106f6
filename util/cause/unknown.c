// SPDX-License-Identifier: GPL-2.0-or-later
/* No other cause has evidence. */
#include "cause/cause.h"

static bool holds(const struct evidence *e, const struct observations *seen)
{
	(void)e;
	(void)seen;
	return true;
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	if (e->key.event)
		dt_text__add(text, "This event does not say what it costs.");
	else if (!evidence__touches_memory(e))
		dt_text__add(text,
			     "It is not known which instruction was slow, or what that touches.");
	else if (e->stall != STALL_YES)
		dt_text__add(text, "The samples do not decide whether it stalls.");
	else if (e->footprint.used)
		dt_text__add(
			text,
			"It stalls on few cache lines, but other accesses were seen to miss them.");
	else
		dt_text__add(text,
			     "It stalls, but too few of its samples have an address to tell why.");
}

const struct cause_kind cause_unknown = { "(cause not known)", false, holds, add_grounds };
