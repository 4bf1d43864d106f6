/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An address space through time. A map stays until a newer one covers it. */
#pragma once

#include "base/hash.h"
#include "base/vec.h"

struct map {
	u64 start, last; /* inclusive, since a map may end with the address space */
	u64 pgoff;
	u64 time;
	u64 shared_file, shared_offset; /* equal for the memory that processes share; else 0 */
	struct dso *dso;
	bool is_code;
};

/*
 * A segment tree. Its leaves are the spans between `bounds`, and each map is listed in the few
 * nodes that together cover it. So a look-up does not depend on how often an address was mapped.
 */
struct map_index {
	DT_VEC(u64) bounds;
	u32 *firsts; /* by node, where its list starts */
	u32 *lists;  /* of maps, each list by time */
	size_t nr_maps;
};

struct maps {
	DT_VEC(struct map) all; /* by time */
	struct map_index index; /* of those that were there at the last maps__finish() */
	DT_VEC(u64) exec_times;
	u64 shared_start, shared_last; /* around all its shared maps, and its parent's */
	const struct maps *parent;     /* whose maps it had when it was forked */
	u64 fork_time;
	struct map program; /* the first code that was mapped since the last exec */
	/* By address: the ancestor that inherited the map there from its owner. */
	struct dt_map heirs;
};

/* In the order of time. */
void maps__add(struct maps *maps, struct map map);
/* After its parent's. */
void maps__finish(struct maps *maps);
/* NULL unless the map there is one that processes may share. */
const struct map *maps__find_shared(struct maps *maps, u64 address, u64 time);
const struct map *maps__find(struct maps *maps, u64 address, u64 time);
void maps__free(struct maps *maps);
