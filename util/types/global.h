/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Variables with a fixed address: globals, statics, thread-local and per-CPU ones. */
#pragma once

#include "types/type.h"

struct dt_unit;

struct dt_global {
	const char *name;
	struct dt_type *type;
	u64 start;
};

/*
 * The variable at the address, as `unit` (which may be NULL) knows it: by its own definition, by
 * a declaration with the symbol's name, or else by the definition in another unit.
 */
bool dt_global__find(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
		     struct dt_global *global);
