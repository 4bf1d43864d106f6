/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where in its type one pointer leads an access, once any index is accounted for. */
#pragma once

#include "track/infer/gather.h"

struct dt_place {
	const struct dt_pointer *pointer;
	struct dt_type *type;
	s64 offset;	/* an unknown index counts as 0 */
	dt_rules rules; /* the pointer's, and those that placed it */
	u8 fit;
	u8 shift;	 /* how many elements from the start of its array the constant part leads */
	bool is_guess;	 /* it assumes an array for which there is no evidence in the types */
	bool is_shifted; /* the code's offset lies in another element than the first */
};

/* False if the type cannot hold the access. */
bool dt_pointer__place(const struct dt_function *fn, const struct dt_pointer *pointer,
		       struct dt_touch touch, struct dt_place *place);
/* Whether its index picks whole objects of its type, and not the elements of an array in one. */
bool dt_pointer__steps_by_elements(const struct dt_pointer *pointer);
/* Whether two offsets of a type are the same place in two elements of one array. */
bool dt_type__same_array(struct dt_type *type, s64 a, s64 b);
