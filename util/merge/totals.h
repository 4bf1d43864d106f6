/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the percentages of several recordings are of. One weighs as much as it has time, whatever
 * its rate and its event, or else as much as it has of what they all count.
 */
#pragma once

#include "hist/usage.h"

/* A zeroed one is empty. */
struct totals {
	struct usage usage; /* only its weight, its samples, and the names in its weighing */
	size_t nr_recordings;
	const char *first, *unit; /* its path, and what it counts */
	bool is_in_seconds;
	double amount_per_weight; /* of that unit */
	double scale;		  /* from the weights of the last recording to those here */
	DT_VEC(struct evsel *) events;
};

/* Fails if the recording counts something else than the first. */
bool totals__add(struct totals *totals, const struct usage *usage, struct dt_error *error);
void totals__free(struct totals *totals);

struct sample_sum sample_sum__scaled(struct sample_sum sum, double scale);

/* Adds a sum of the last recording. */
static inline void totals__count(const struct totals *totals, struct sample_sum *all,
				 struct sample_sum own)
{
	sample_sum__add(all, sample_sum__scaled(own, totals->scale));
}
