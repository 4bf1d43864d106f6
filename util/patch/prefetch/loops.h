/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Prefetches for loops whose later addresses can be read now:
 *
 *	for (i = 0; i < n; i++) {
 *		if (n - i > 32)
 *			__builtin_prefetch(a + b[i + 32]);
 *		sum += a[b[i]];
 *	}
 *
 * A prefetch cannot fault, but b[i + 32] is a real read. So it must be one that the loop is sure to
 * make: the loop runs to its bound, makes that read in every pass, and changes nothing that its
 * address is made from. Where the loop may skip a[b[i]], that sum may be undefined for pointers,
 * and is made of integers.
 */
#pragma once

#include "source/unit.h"

/* A line of source at which the program waits for memory. */
struct slow_line {
	struct source_file *file;
	u32 line;
	double percent;
	const char *refusal; /* why its innermost loop gets no prefetch; or NULL */
};

typedef DT_VEC(struct slow_line) slow_lines;

/* In the texts of a prefetch, this stands for how far it looks ahead. */
#define DISTANCE_MARK '\1'

struct prefetch {
	const char *guard, *address;
	u32 passes;	  /* the multiple of the distance */
	u32 max_distance; /* or 0 */
};

#define MAX_PREFETCHES 6

struct prefetched_loop {
	struct source_location place;
	struct span body;
	u32 first_statement;	 /* in a block, where the prefetches go before */
	const char *new_counter; /* for a loop over a range; else NULL */
	struct prefetch prefetches[MAX_PREFETCHES];
	size_t count; /* 0 if an instance or a unit allows none, or other ones */
	u64 lines;    /* the slow ones that it serves, as bits */
};

struct prefetched_loops {
	slow_lines lines; /* at most 64 */
	DT_VEC(struct prefetched_loop) all;
};

/* search.c */
void prefetched_loops__read(struct prefetched_loops *loops, struct unit *unit);
/* rewrite.c */
void prefetched_loop__rewrite(const struct prefetched_loop *loop, struct source_files *files,
			      u64 owner);
