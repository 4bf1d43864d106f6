/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the block accesses of a function's instructions, with each block answered once. */
#pragma once

#include "track/flow/function.h"

/* Starts with only `fn` and `symbol` set. What it finds lasts as long as the function's
 * dt_debuginfo. */
struct dt_block_cache {
	const struct dt_function *fn;	/* that was followed */
	const struct dt_symbol *symbol; /* the part of it that may be quoted */
	const struct dt_basic_block **blocks;
	u32 *loops;
	bool *is_typed; /* by instruction */
};

/* The block of the last instruction that starts at or before the address; or NULL. */
const struct dt_block_accesses *dt_block_cache__find(struct dt_block_cache *cache, u64 address);
void dt_block_cache__free(struct dt_block_cache *cache);
