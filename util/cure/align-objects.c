// SPDX-License-Identifier: GPL-2.0-or-later
/* False sharing between objects that are whole lines, but do not start one. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	(void)review;
	if (!cure__is_for(cure, PLACED_IN_MISALIGNED))
		return false;
	dt_text__add(&cure->words, "These are neighbouring objects. Each ");
	add_finding_objects(&cure->words, cure->diagnosis.finding);
	dt_text__printf(&cure->words,
			" is whole cache lines, but starts at byte %" PRIu64
			" of one. Align the allocation to %u bytes, as aligned_alloc() does.",
			cure->diagnosis.finding->placement.start, cure->diagnosis.usage->line_size);
	return true;
}

const struct cure_kind cure_align_objects = { "align", FOR_SHARING, propose, NULL };
