// SPDX-License-Identifier: GPL-2.0-or-later
/* False sharing between small objects that lie side by side. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct finding *finding = cure->diagnosis.finding;
	u32 line_size = cure->diagnosis.usage->line_size;

	(void)review;
	if (!cure__is_for(cure, PLACED_IN_NEIGHBOURS))
		return false;
	dt_text__add(&cure->words, "These are neighbouring objects. Pad each ");
	add_finding_objects(&cure->words, finding);
	if (cure__cannot_align(cure))
		dt_text__add(&cure->words, " with a cache line, since Go cannot align it.");
	else
		dt_text__printf(&cure->words,
				" from %" PRIu64 " to %" PRIu64
				" bytes, and align it and its allocation to %u.",
				finding->placement.size,
				dt_align(finding->placement.size, line_size), line_size);
	cure__point_to_suggestion(cure, finding->placement.type);
	return true;
}

const struct cure_kind cure_pad_objects = { "pad", FOR_SHARING, propose, NULL };
