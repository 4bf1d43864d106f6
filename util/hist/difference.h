/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two profiles side by side. Types and fields are matched by name, since their layouts may differ.
 */
#pragma once

#include "hist/runs.h"

enum side {
	OLD,
	NEW,
	SIDES
};

/* What makes a row. */
enum difference_key {
	DIFFERENCE_BY_TYPE,
	DIFFERENCE_BY_PATH,
	DIFFERENCE_BY_CAUSE, /* the usages are then of profiles that have causes */
};

struct measure {
	bool is_sampled;
	u64 samples, period;
	double percent;
	double amount; /* the period; the latency, where that is what the shares are of */
	u64 offset;    /* of a field; for a type, its size */
};

typedef DT_VEC(struct change *) change_list;

struct change {
	const char *name; /* NULL for the samples of a type that are in no field */
	bool has_offsets;
	struct measure sides[SIDES];
	change_list fields; /* of a type */
};

/* What one pair of runs shows. */
enum verdict {
	VERDICT_NONE,	     /* there are obstacles */
	VERDICT_NOISE,	     /* the samples are too few to tell the totals apart */
	VERDICT_SAME_BUILD,  /* the totals differ, but the code does not */
	VERDICT_UNCONFIRMED, /* they differ no more than two runs of one build may */
	VERDICT_CHANGED,     /* they differ by more, and are not time */
	VERDICT_FASTER,
	VERDICT_SLOWER,
};

/* Both lists have the largest change in amount first, or in share if the events differ. */
struct difference {
	const struct usage *sides[SIDES];
	enum verdict verdict;
	unsigned int obstacles; /* a bit for each */
	bool is_same_build;
	bool has_same_events; /* so that the amounts can be compared */
	/* The ratio is of the whole runs. IBS counts cycles, so there it is of time while the rows
	 * are of latency. */
	bool has_ratio, is_noise;
	enum metric quantity;
	double ratio;
	struct measure totals[SIDES];
	enum difference_key key;
	change_list types; /* or paths or causes, which have no fields */
	struct dt_arena arena;
};

/* A type or field that is below the percentage on both sides is left out. */
void difference__build(struct difference *difference, const struct usage *old,
		       const struct usage *new, enum difference_key key, double percent_limit);
void difference__free(struct difference *difference);

/* Whether the two have too few samples to tell them apart. */
bool difference__is_noise(const struct difference *difference, const struct measure sides[SIDES]);

static inline double change__delta(const struct change *change)
{
	return change->sides[NEW].percent - change->sides[OLD].percent;
}
