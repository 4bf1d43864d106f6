// SPDX-License-Identifier: GPL-2.0-or-later
/* A path that is part of a finding of sharing has the cure of that finding. */
#include "cure/review.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct diagnosis *d = &cure->diagnosis;

	if (!d->path)
		return false;
	cure->gain = usage__percent(&review->seen.usage, d->path->sum);
	cure->is_gain_known &= !finding__is_suspect(d->finding);
	dt_text__add(
		&cure->words,
		finding__is_suspect(d->finding) ?
			"Threads may contend for its lines; 'perf data-type record' gives the addresses that would tell." :
			"Threads contend for its lines; see the cure of 'sharing'.");
	return true;
}

const struct cure_kind cure_see_finding = { "sharing", CAUSE_SHARING, propose, "layout --patch" };
