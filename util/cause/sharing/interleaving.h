/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One cache line's samples, and which of them were taken at the same time. Threads that contend for
 * a line take turns in its samples: A, B, A within a few periods of the timer. Threads that hand it
 * on do not, however often they do that.
 */
#pragma once

#include "cause/sharing/line-ranges.h"

/* How many ranges of one line are judged. The samples of further ones are left out. */
#define MAX_LINE_RANGES 32
/* Chance puts a sample or two of different threads into many lines. */
#define MIN_MEETINGS 3

struct interleaving {
	struct line_range ranges[MAX_LINE_RANGES];
	unsigned int count;
	/* How often a sample of one range and a contender's of another were neighbours in time. It
	 * is symmetric. */
	u32 meetings[MAX_LINE_RANGES][MAX_LINE_RANGES];
	exact_weight *weights; /* by hit: what each of its accesses stands for */
};

void interleaving__init(struct interleaving *interleaving, const struct usage *usage);
/* For the accesses of one line, by time. Returns false if no contenders use it at once, and too few
 * have a HITM. It may be read into again and again. */
bool interleaving__read(struct interleaving *interleaving, const struct usage *usage,
			const struct access *first, const struct access *end);
void interleaving__free(struct interleaving *interleaving);
