// SPDX-License-Identifier: GPL-2.0-or-later
/* Cache lines that would fit the cache fall in so few of its sets that they evict each other. */
#include "cause/cause.h"

#define MAX_SETS 256
/* They use at most one in this many of the sets. */
#define FEW_SETS 8

static u64 count_all_sets(const struct hardware *hardware)
{
	return DT_MIN(DT_MAX(hardware->first_cache / hardware->ways / hardware->line, 1), MAX_SETS);
}

static u64 count_used_sets(const struct evidence *e, const struct hardware *hardware)
{
	bool is_used[MAX_SETS] = { 0 };
	u64 count = 0;

	for (size_t i = 0; i < e->accesses.count; i++) {
		bool *set = &is_used[e->accesses.at[i]->address / hardware->line %
				     count_all_sets(hardware)];

		count += !*set;
		*set = true;
	}
	return count;
}

/* Each column has sets of its own, so the addresses of all together do not show it. */
static bool has_bad_pitch(const struct evidence *e, const struct hardware *hardware)
{
	u64 step = evidence__step(e), way = count_all_sets(hardware) * hardware->line;

	return step && evidence__is_on_column(e, hardware) && e->reuse == REUSE_SELDOM &&
	       dt_gcd(step, way) * 4 >= way;
}

/* The samples of a sweep gather where pages start, which is in one set too. */
static bool holds(const struct evidence *e, const struct observations *seen)
{
	const struct hardware *hardware = &seen->evidences.hardware;
	u64 sets;

	if (e->stall != STALL_YES || evidence__surroundings(e)->is_slow)
		return false;
	if (has_bad_pitch(e, hardware))
		return true;
	if (e->accesses.count < FEW_ADDRESSES || !e->footprint.used ||
	    e->footprint.used > hardware->second_cache || evidence__streams(e, hardware))
		return false;
	sets = count_used_sets(e, hardware);
	return sets * FEW_SETS <= count_all_sets(hardware) &&
	       e->footprint.nr_lines * 2 >= 3 * sets * hardware->ways;
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	const struct hardware *hardware = &seen->evidences.hardware;

	if (has_bad_pitch(e, hardware))
		dt_text__printf(
			text,
			"The inner loop steps by %" PRIu64
			" bytes, so its cache lines conflict: they fall in the same sets and evict each other.",
			evidence__step(e));
	else
		dt_text__printf(text,
				"Its %" PRIu64 " cache lines conflict: they fall in %" PRIu64
				" of L1's %" PRIu64 " sets, which hold %u each.",
				e->footprint.used / hardware->line, count_used_sets(e, hardware),
				count_all_sets(hardware), hardware->ways);
}

const struct cause_kind cause_set_conflict = { "set conflict", true, holds, add_grounds };
