/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a function's argument registers carry pointers, by a calling convention. */
#pragma once

#include "types/type.h"

struct dt_signature {
	struct dt_type *pointees[DT_ARG_REGISTERS]; /* or NULL */
	bool returns_in_memory;
};

/*
 * `function` is a function type, and `entry` is where its code starts, or 0. A clone is a copy
 * whose parameters the compiler may have changed. The result lasts as long as the type.
 */
const struct dt_signature *dt_signature__of(const struct dt_convention *convention,
					    struct dt_type *function, u64 entry, bool is_clone);
