// SPDX-License-Identifier: GPL-2.0-or-later
/* Rows or objects that lie a large power of two apart. */
#include "cure/review.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *e = diagnosis__heaviest(&cure->diagnosis);
	u32 line = cure->diagnosis.usage->line_size;
	u64 stride = evidence__step(e);

	for (size_t i = 1; !evidence__step(e) && i < e->accesses.count; i++)
		stride = dt_gcd(stride, (e->accesses.at[i]->address / line -
					 e->accesses.at[0]->address / line) *
						line);
	if (stride > line)
		dt_text__printf(&cure->words, "They lie a multiple of %" PRIu64 " bytes apart. ",
				stride);
	dt_text__printf(&cure->words, "Pad each row or object by %u bytes%s.", line,
			evidence__is_on_column(e, &review->seen.evidences.hardware) ?
				", or swap the loops" :
				"");
	return true;
}

const struct cure_kind cure_pad_stride = { "pad_stride", FOR(SET_CONFLICT), propose, NULL };
