// SPDX-License-Identifier: GPL-2.0-or-later
/* False sharing between objects that are whole lines, but do not start one. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	u32 line_size = cure->diagnosis.usage->line_size;
	const struct placement *placement;

	(void)review;
	if (!cure__is_for(cure, PLACED_IN_MISALIGNED))
		return false;
	placement = &cure->diagnosis.finding->placement;
	dt_text__add(&cure->words, "These are neighbouring objects. Each ");
	add_finding_objects(&cure->words, cure->diagnosis.finding);
	dt_text__printf(&cure->words,
			" is whole cache lines, but starts at byte %" PRIu64 " of one. ",
			placement->start);
	if (cure__cannot_align(cure))
		dt_text__add(&cure->words, "Go cannot align it, so pad it.");
	else if (placement->type &&
		 dt_type__language(dt_type__body(placement->type)) == &dt_language_rust)
		dt_text__printf(&cure->words, "Give it #[repr(align(%u))].", line_size);
	else
		dt_text__printf(&cure->words,
				"Align the allocation to %u bytes, as aligned_alloc() does.",
				line_size);
	cure__point_to_suggestion(cure, placement->type);
	return true;
}

const struct cure_kind cure_align_objects = { "align", FOR_SHARING, propose, NULL };
