// SPDX-License-Identifier: GPL-2.0-or-later
/* The cache lines fit the caches, but lie on more pages than the TLB holds. */
#include "cause/cause.h"

static bool is_told_by_pmu(const struct evidence *e)
{
	return e->levels.of_walks * 2 > e->levels.latency &&
	       e->levels.beyond_second * 2 < e->levels.latency;
}

static bool holds(const struct evidence *e, const struct observations *seen)
{
	const struct hardware *hardware = &seen->evidences.hardware;

	if (e->stall != STALL_YES || evidence__surroundings(e)->is_slow)
		return false;
	if (e->levels.samples >= FEW_ADDRESSES || !e->samples)
		return is_told_by_pmu(e);
	return e->used && e->used <= hardware->second_cache &&
	       e->footprint.hot_lines > hardware->tlb_entries &&
	       e->footprint.least_pages > hardware->tlb_entries && !dso__is_kernel(e->key.dso) &&
	       !evidence__streams(e, hardware) && !evidence__is_on_huge_pages(e);
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	if (e->levels.samples && is_told_by_pmu(e)) {
		dt_text__add(
			text,
			"The memory samples found the data in a cache, but its page in no TLB.");
		return;
	}
	dt_text__add(text, "It stalls on ");
	add_extent(text, e);
	dt_text__add(text, ", which fit L2, but lie on more pages than the TLB holds.");
}

const struct cause_kind cause_tlb_miss = { "TLB miss", true, holds, add_grounds };
