/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where in a type an answer is, in more detail than the answer gives. */
#pragma once

#include "answer/answer.h"

struct field_span {
	struct dt_type *type;
	u64 offset, size; /* of the field */
	u64 skew;	  /* how far into the field the access starts */
	/* The outermost array around the field, whose index may be any; else 0. */
	u64 array_start, array_size;
};

/* The way from its type to its field. Its depth is 0 if the offset is outside the type. */
void find_member_chain(struct dt_member_chain *chain, const struct dt_answer *answer);
/*
 * With `inner`, the place is in the type of that name on the way to the field, and the result is
 * false if there is none. `name` gets the field's name in that type, unless it is NULL.
 */
bool field_span__find(struct field_span *span, const struct dt_answer *answer, const char *inner,
		      struct dt_text *name);
