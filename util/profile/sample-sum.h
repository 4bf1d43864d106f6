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

struct sample_sum {
	exact_weight weight;
	u64 samples, period;
	u64 writes;  /* the samples of instructions that write, whether or not they also read */
	u64 atomics; /* those of the writes that are atomic */
};

static inline void sample_sum__add(struct sample_sum *sum, struct sample_sum more)
{
	sum->weight += more.weight;
	sum->samples += more.samples;
	sum->period += more.period;
	sum->writes += more.writes;
	sum->atomics += more.atomics;
}

/* In samples of the mean weight. */
static inline double sample_sum__weight(struct sample_sum sum)
{
	return (double)sum.weight / (double)WEIGHT_OF_A_SAMPLE;
}

static inline u64 sample_sum__reads(struct sample_sum sum)
{
	return sum.samples - sum.writes;
}
