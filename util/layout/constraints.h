/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a program's source allows to be done with a struct. Members are numbered as in its shape. */
#pragma once

#include "base/vec.h"

struct member_rule {
	bool is_pinned; /* no member may pass it */
	bool is_joined; /* to the one before, with which it moves */
};

struct precedence {
	u32 earlier, later;
};

struct constraints {
	struct member_rule *members;
	DT_VEC(struct precedence) precedences;
	u64 size_unit; /* of which a new size must be a multiple; or 0 */
	bool keeps_size;
	bool forbids_growth;
	bool forbids_padding;	  /* between members */
	bool forbids_new_members; /* so also padding at the end */
	bool forbids_alignment;	  /* some allocation would not honour it */
};

static inline bool constraints__allow_size(const struct constraints *constraints, u64 before,
					   u64 after)
{
	return after == before ||
	       (!constraints->keeps_size && after % DT_MAX(constraints->size_unit, 1) == 0 &&
		(after < before || !constraints->forbids_growth));
}
