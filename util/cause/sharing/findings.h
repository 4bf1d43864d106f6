/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Joins the ranges that are paired into findings: one for each set of fields that meet. */
#pragma once

#include "cause/sharing/sharing.h"

struct joiner {
	struct dt_table nodes;
};

/* Two ranges that contend. They may be the same. */
struct pairing {
	enum sharing_kind kind;
	enum grounds grounds;
	struct line_range *a, *b;
	struct placement placement;
	u64 count; /* how often they were seen to; the placement of the most wins */
};

void joiner__init(struct joiner *joiner);
void joiner__pair(struct joiner *joiner, const struct pairing *pairing);
/* Moves the findings to `sharing`, and frees the rest. */
void joiner__finish(struct joiner *joiner, struct sharing *sharing);

/* contention.c and without-addresses.c: the two ways to find pairs. */
void sharing__judge_addresses(struct sharing *sharing, const struct usage *usage,
			      struct joiner *joiner);
void sharing__find_suspects(struct sharing *sharing, const struct usage *usage,
			    const struct dt_table *ranges, struct joiner *joiner);
