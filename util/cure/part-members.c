// SPDX-License-Identifier: GPL-2.0-or-later
/* False sharing between members of one object. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct type_usage *type;

	(void)review;
	if (!cure__is_for(cure, PLACED_IN_ONE_OBJECT))
		return false;
	type = finding__next_field(cure->diagnosis.finding, NULL)->field->owner;
	dt_text__add(&cure->words, "Put ");
	add_finding_fields(&cure->words, cure->diagnosis.finding);
	dt_text__add(&cure->words, " in different cache lines, with padding");
	dt_text__add(&cure->words, type->type && type_usage__can_be_patched(type) ?
					   "; 'layout --patch' makes that change." :
					   ".");
	cure__point_to_suggestion(cure, type->type);
	return true;
}

const struct cure_kind cure_part_members = { "part", FOR_SHARING, propose, "layout --patch" };
