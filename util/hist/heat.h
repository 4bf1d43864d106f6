/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How much some samples weigh.
 *
 * Events count in different units, so a sample's weight is its period over the mean period of its
 * event. With one event, shares of weight are perf's percentages. A memory sample's weight is also
 * in proportion to its latency. Weights are whole numbers of a tiny unit, so a sum does not depend
 * on the order of its terms, and equal periods tie.
 */
#pragma once

#include "base/base.h"

typedef unsigned __int128 exact_weight __attribute__((aligned(8)));

/* Leaves room for 2^40 samples. */
#define WEIGHT_OF_A_SAMPLE ((exact_weight)1 << 88)

struct heat {
	exact_weight weight;
	u64 samples, period;
	u64 writes;  /* the samples of instructions that write, whether or not they also read */
	u64 atomics; /* those of the writes that are atomic */
};

static inline void heat__add(struct heat *heat, struct heat more)
{
	heat->weight += more.weight;
	heat->samples += more.samples;
	heat->period += more.period;
	heat->writes += more.writes;
	heat->atomics += more.atomics;
}

/* In samples of the mean weight. */
static inline double heat__weight(struct heat heat)
{
	return (double)heat.weight / (double)WEIGHT_OF_A_SAMPLE;
}

static inline u64 heat__reads(struct heat heat)
{
	return heat.samples - heat.writes;
}
