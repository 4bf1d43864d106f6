/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The loops of a function, and which is inside which. A loop goes by 1 + its header's block. */
#pragma once

#include "track/flow/function.h"

struct dt_nest {
	u32 loop;  /* the innermost one around the block, or 0 */
	u32 outer; /* for a header: the one around its loop, or 0 */
	u32 latch; /* for a header: the last instruction that jumps back to it */
};

/* One for each block. The caller frees them. */
struct dt_nest *dt_function__find_nests(const struct dt_function *fn);

static inline bool dt_nest__holds(const struct dt_nest *nests, u32 loop, u32 block)
{
	u32 own = nests[block].loop;

	while (own && own != loop)
		own = nests[own - 1].outer;
	return own;
}
