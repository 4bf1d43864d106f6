/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which argument registers carry pointers, by the calling convention. */
#pragma once

#include "track/function.h"

/* What each of a dt_call's args points to, or NULL. */
struct dt_signature {
	struct dt_type *pointees[9];
	bool returns_in_memory;
};

/* `function` is a function type. The result is kept in it. */
const struct dt_signature *dt_signature__of(const struct dt_arch *arch, struct dt_type *function,
					    const struct dt_call *call);

/* What the word at this offset of a type points to, if it can only be one thing. */
struct dt_type *dt_type__pointee_at(struct dt_type *type, s64 offset);
