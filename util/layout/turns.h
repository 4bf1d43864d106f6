/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One cache line's samples, and which of them were taken at the same time. Threads that contend for
 * a line take turns in its samples: A, B, A within a few periods of the timer. Threads that hand it
 * on do not, however often they do that.
 */
#pragma once

#include "hist/spots.h"

/* Of a line. The samples of further ones are left out. */
#define MOST_LINE_SPOTS 32
/* Chance puts a sample or two of different threads into many lines. */
#define LEAST_MEETINGS 3

struct turns {
	struct spot spots[MOST_LINE_SPOTS];
	unsigned int count;
	/* How often a sample of one spot and a rival's of another were neighbours in time. It is
	 * symmetric. */
	u32 meetings[MOST_LINE_SPOTS][MOST_LINE_SPOTS];
	exact_weight *weights; /* by hit: what each of its accesses stands for */
};

void turns__init(struct turns *turns, const struct usage *usage);
/* For the accesses of one line, by time. Returns false if no rivals use it at once, and too few
 * have a HITM. It may be read into again and again. */
bool turns__read(struct turns *turns, const struct usage *usage, const struct access *first,
		 const struct access *end);
void turns__free(struct turns *turns);
