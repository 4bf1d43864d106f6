// SPDX-License-Identifier: GPL-2.0-or-later
/* True sharing, which no layout cures. */
#include "cure/cure.h"

static bool is_on_lock(const struct finding *finding)
{
	const struct finding_field *shared = finding__next_field(finding, NULL);

	return shared->heaviest->key.naming_call || strcasestr(shared->path->name, "lock") ||
	       strcasestr(shared->path->name, "mutex");
}

static bool propose(struct cure *cure, const struct review *review)
{
	const struct finding *finding = cure->diagnosis.finding;

	(void)review;
	if (!cure__is_for(cure, PLACED_IN_SAME_BYTES))
		return false;
	if (finding->kind == SHARING_UNCLEAR) {
		dt_text__add(&cure->words, "Record stores too, and all CPUs.");
		return true;
	}
	dt_text__add(&cure->words, "Split ");
	add_finding_fields(&cure->words, finding);
	dt_text__add(
		&cure->words,
		is_on_lock(finding) ?
			": one for each part of the data, or take it less often. Padding will not help." :
			": give each thread or CPU a copy and add them up, or write it less often. Padding will not help.");
	return true;
}

const struct cure_kind cure_split_data = { "split", FOR_SHARING, propose, NULL };
