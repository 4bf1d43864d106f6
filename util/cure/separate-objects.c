// SPDX-License-Identifier: GPL-2.0-or-later
/* False sharing between globals, or objects of different kinds. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	if (!cure__is_for(cure, PLACED_BY_CHANCE))
		return false;
	dt_text__add(&cure->words, "These only happen to lie side by side. Give each of ");
	add_finding_fields(&cure->words, cure->diagnosis.finding);
	dt_text__printf(&cure->words, " a cache line of its own: %s %u bytes.",
			cure__cannot_align(cure) ? "pad it on both sides with" : "align it to",
			cure->diagnosis.usage->line_size);
	return true;
}

const struct cure_kind cure_separate_objects = { "separate", FOR_SHARING, propose, NULL };
