// SPDX-License-Identifier: GPL-2.0-or-later
/* False sharing between members of one object. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	if (!cure__is_for(cure, PLACED_IN_ONE_OBJECT))
		return false;
	dt_text__add(&cure->words, "Put ");
	add_finding_fields(&cure->words, cure->diagnosis.finding);
	dt_text__add(&cure->words, " in different lines; 'layout --patch' makes that change.");
	return true;
}

const struct cure_kind cure_part_members = { "part", CAUSE_SHARING, propose, NULL };
