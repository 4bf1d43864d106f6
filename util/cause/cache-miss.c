// SPDX-License-Identifier: GPL-2.0-or-later
/* The instruction stalls, on addresses that seldom repeat. */
#include "cause/cause.h"

/* With no address to go by, only a miss explains a stall this long. Other causes reach about half
 * of it. */
#define LONG_STALL_RATIO 100

/* A short loop may spend all of its time on one load that hits, and a wide load may wait for
 * stores. */
static bool stalls_long(const struct evidence *e)
{
	return e->reuse == REUSE_UNKNOWN && e->stall_ratio >= LONG_STALL_RATIO &&
	       e->location->answer.reads && e->location->answer.size <= DT_POINTER_SIZE &&
	       e->key.path->kind != DT_PATH_STACK &&
	       evidence__surroundings(e)->nr_plain >= SHORT_LOOP;
}

static bool holds(const struct evidence *e, const struct observations *seen)
{
	/* Where threads contend, it may as well be one of their cache lines. */
	return (e->stall == STALL_YES && e->reuse == REUSE_SELDOM) ||
	       (stalls_long(e) && !seen->sharing.findings.count);
}

void add_extent(struct dt_text *text, const struct evidence *e)
{
	u64 bytes = e->used ? e->used : e->footprint.span;

	dt_text__add(text, e->used ? "about " :
			   bytes   ? "addresses spread over " :
				     "addresses that seldom repeat");
	if (bytes)
		add_bytes(text, bytes);
	dt_text__add(text, e->used ? " of cache lines" : "");
}

static void add_levels(struct dt_text *text, const struct levels *levels)
{
	const char *separator = "Memory samples: ";

	for (enum memory_level level = LEVEL_RAM; level; level--) {
		if (!levels->served[level])
			continue;
		dt_text__printf(text, "%s%" PRIu64 " %s", separator, levels->served[level],
				memory_level__name(level));
		separator = ", ";
	}
	dt_text__add(text, ".");
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	if (e->levels.samples) {
		add_levels(text, &e->levels);
		return;
	}
	if (stalls_long(e)) {
		dt_text__add(
			text,
			"This load stalls for far longer than one that hits. Its addresses are not known.");
		return;
	}
	dt_text__add(text, "This access stalls on ");
	add_extent(text, e);
	dt_text__add(text, e->used && e->used <= seen->evidences.hardware.second_cache ?
				   ", which fit L2 but not L1." :
				   ".");
}

const struct cause_kind cause_cache_miss = { "cache miss", true, holds, add_grounds };
