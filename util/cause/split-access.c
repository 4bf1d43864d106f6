// SPDX-License-Identifier: GPL-2.0-or-later
/* One access lies in two cache lines, or even in two pages. */
#include "cause/cause.h"

#define FEW_SPLITS 4

static size_t count_splits(const struct evidence *e, u64 border)
{
	size_t count = 0;

	for (size_t i = 0; i < e->accesses.count; i++)
		count += e->accesses.at[i]->address % border + e->location->answer.size > border;
	return count;
}

/* Where the lines miss, that costs more than the split. Some of a sweep's wide accesses always
 * split. */
static bool holds(const struct evidence *e, const struct observations *seen)
{
	size_t splits =
		e->stall == STALL_YES &&
				(e->reuse == REUSE_OFTEN || e->location->answer.is_atomic) &&
				!e->hit->key.is_bulk ?
			count_splits(e, seen->evidences.hardware.line) :
			0;

	return splits >= FEW_SPLITS && splits * 5 >= e->accesses.count * 4;
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__printf(text, "Its %u bytes lie across two %s, so each access is two.",
			e->location->answer.size,
			count_splits(e, SMALL_PAGE) * 2 > e->accesses.count ? "pages" :
									      "cache lines");
}

const struct cause_kind cause_split_access = { "split access", true, holds, add_grounds };
