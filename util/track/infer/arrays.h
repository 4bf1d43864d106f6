/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which types the function steps through as arrays. Only for those is an offset past the end taken
 * for another element. Without that condition, wrong answers on the kernel grow about sixfold.
 */
#pragma once

#include "track/flow/function.h"

/* By the facts alone. */
void dt_function__find_declared_arrays(struct dt_function *fn);
/* By the addresses that the code uses, as far as they are solved. */
void dt_function__find_indexed_arrays(struct dt_function *fn);

static inline bool dt_function__steps_through(const struct dt_function *fn, struct dt_type *type)
{
	return dt_map__get(&fn->array_types, (uintptr_t)dt_type__body(type));
}
