// SPDX-License-Identifier: GPL-2.0-or-later
/* A sweep through more than the second cache. The CPU fetches ahead, and memory does not keep up.
 */
#include "cause/cause.h"

/* Where the code does not say, all addresses are still a multiple of it apart. */
static u64 step_of(const struct evidence *e)
{
	u64 step = evidence__step(e);

	for (size_t i = 1; !evidence__step(e) && i < e->accesses.count; i++)
		step = dt_gcd(step, (u64)dt_abs((s64)(e->accesses.at[i]->address -
						      e->accesses.at[0]->address)));
	return DT_MAX(step, e->location->answer.size);
}

/* A sweep that waits for memory does so where it enters a cache line. One that works does not care.
 */
static bool stalls_at_line_starts(const struct evidence *e, u64 line_size)
{
	u64 step = step_of(e);
	size_t first = 0, last = 0;
	double even = (double)step / (double)line_size;

	for (size_t i = 0; i < e->accesses.count; i++) {
		first += e->accesses.at[i]->address % line_size < step;
		last += e->accesses.at[i]->address % line_size + step >= line_size;
	}
	return e->accesses.count >= FEW_ADDRESSES &&
	       (double)DT_MAX(first, last) >= (even + (1 - even) / 3) * (double)e->accesses.count;
}

bool evidence__streams(const struct evidence *e, const struct hardware *hardware)
{
	s32 step = evidence__surroundings(e)->step;

	if (evidence__step(e) > MAX_FETCHED_STEP * hardware->line ||
	    evidence__is_on_column(e, hardware))
		return false;
	if (e->location->answer.repeats)
		return true;
	/* Objects that were allocated in order are in order too, but the CPU is not sure to foresee
	 * that. */
	if (e->motion.is_sequential)
		return step || (step_of(e) == e->location->answer.size &&
				evidence__surroundings(e)->origin != DT_ORIGIN_CARRIED);
	/* A short run misses at its first element, wherever in a cache line that is. */
	return step && step != DT_VARIABLE_STEP &&
	       evidence__surroundings(e)->origin == DT_ORIGIN_COUNTER &&
	       (e->hit->key.is_bulk || step_of(e) >= hardware->line ||
		stalls_at_line_starts(e, hardware->line));
}

static bool holds(const struct evidence *e, const struct observations *seen)
{
	const struct hardware *hardware = &seen->evidences.hardware;

	if (e->stall == STALL_NO || e->reuse != REUSE_SELDOM ||
	    evidence__surroundings(e)->is_slow || !evidence__streams(e, hardware) ||
	    DT_MAX(e->footprint.span, e->footprint.least_lines * hardware->line) <=
		    hardware->second_cache ||
	    (e->used && e->used <= hardware->second_cache))
		return false;
	if (e->location->answer.repeats || step_of(e) >= hardware->line)
		return e->stall == STALL_YES;
	return stalls_at_line_starts(e, hardware->line);
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__add(text, "A sweep through ");
	if (e->footprint.span)
		add_bytes(text, e->footprint.span);
	dt_text__add(text, e->footprint.span ? "" : "more than L2 holds");
	if (e->motion.rate >= 1e8)
		dt_text__printf(text, " at %.1f GB/s", e->motion.rate / 1e9);
	dt_text__add(text, " waits for each new cache line.");
}

const struct cause_kind cause_bandwidth = { "bandwidth", true, holds, add_grounds };
