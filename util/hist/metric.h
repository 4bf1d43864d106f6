/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the shares of a profile are shares of, and which events they come from.
 *
 * Only a timer or cycles measure time. Memory samples count accesses: perf takes as many of stores
 * that cost nothing as of loads that wait for RAM. So beside time they have no weight, and only add
 * their addresses, cache levels and HITM. Alone, they weigh their latency.
 */
#pragma once

#include "hist/hists.h"

enum metric {
	METRIC_TIME,
	METRIC_LATENCY,
	METRIC_COUNT, /* of other events, such as page faults */
	METRICS,
};

/* The events have samples. */
struct weighing {
	enum metric metric;
	struct event_group events; /* that the shares come from */
	struct event_group memory; /* beside time; else empty */
};

/* Fails if --event names none of the recording's. */
bool profile__check_event(const struct profile *profile, struct dt_error *error);
/* `wanted` is the only event that is to count, or NULL. It fails as the above does. */
bool weighing__choose(struct weighing *weighing, const struct profile *profile, const char *wanted,
		      struct dt_arena *arena, struct dt_error *error);
/* The weight of all of its samples. */
double weighing__total(const struct weighing *weighing, const struct profile *profile);
/* In cycles, an estimate for all the accesses that its samples stand for. */
double weighing__latency(const struct weighing *weighing);
