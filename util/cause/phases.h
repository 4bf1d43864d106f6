/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a run in which different functions take the time, as for loading and for computing.
 */
#pragma once

#include "cause/cause.h"

#define MAX_PHASES 4

struct phase {
	double start, end; /* in seconds since the first sample */
	u64 samples, waiting;
	const struct map_symbol *code; /* the function with most of them */
	enum cause cause;	       /* that has most of them */
};

struct phases {
	struct phase at[MAX_PHASES];
	unsigned int count; /* 0 if the profile does not change, or has no times */
};

struct causes_in_time {
	u64 samples[NR_CAUSES][TIME_SLICES];
};

struct causes_in_time observations__in_time(const struct observations *seen);
struct phases observations__phases(const struct observations *seen);
