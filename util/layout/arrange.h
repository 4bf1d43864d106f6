/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Searches for a better order of a struct's members. Only the order of the runs that are in use is
 * searched. The others keep theirs, but move up to fill holes and to keep groups apart.
 */
#pragma once

#include "layout/access-model.h"

struct placed_run {
	u32 run;
	u64 padding; /* bytes that must be declared before it */
};

struct arrangement {
	DT_VEC(struct placed_run) order;
	u64 *starts; /* by member, in bits */
	u64 end;     /* of the last, in bytes */
	struct layout_cost cost;
	double score;
	unsigned int nr_breaches; /* of the constraints */
};

/*
 * The result depends on the access model alone. Where pinned members divide the struct, it reorders
 * the part between them that gains most.
 */
void arrangement__search(struct arrangement *best, const struct access_model *model);
void arrangement__free(struct arrangement *arrangement);
