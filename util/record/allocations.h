/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The kernel's slab objects through time, from the `kmem` tracepoints of a recording. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "record/tracepoint.h"

/* One event. An object lives until the next event at its address. */
struct allocation {
	u64 start, time;
	u64 size;	   /* 0 for a free */
	u64 site;	   /* the return address of the call */
	const char *cache; /* or NULL; one pointer for each distinct name */
	u64 reach;	   /* the highest end of this one and those that start before it */
};

struct allocations {
	DT_VEC(struct allocation) all;
	bool has_frees;
	struct dt_map names;
	struct dt_arena arena;
};

/* Events are added in any order, and then finished. */
void allocations__add(struct allocations *allocations, const struct tracepoint *tracepoint,
		      struct dt_cursor *raw, u64 time);
void allocations__finish(struct allocations *allocations);
/* The object that held the address at that time, or NULL. */
const struct allocation *allocations__find(const struct allocations *allocations, u64 address,
					   u64 time);
void allocations__free(struct allocations *allocations);
