/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Evaluates the locations of variables over refs, so that they name the same values as the code. */
#pragma once

#include "track/flow/ref.h"

#define DT_MAX_PIECES 8

/* The part of a variable at `offset` is the value, or is in memory at it. */
struct dt_piece {
	struct dt_ref ref;
	u32 offset;
	bool in_memory, is_whole;
};

struct dt_pieces {
	struct dt_piece at[DT_MAX_PIECES];
	u32 count;
	u64 inputs; /* the registers that they depend on, and DT_SLOTS_CHANGED */
};

void dt_location__evaluate(struct dt_function *fn, const struct dt_location *location,
			   const struct dt_ref *state, struct dt_pieces *pieces);
/* Whether the variable has one place in the frame for all of its life. */
bool dt_location__is_home(struct dt_function *fn, const struct dt_location *location,
			  struct dt_ref *address);
