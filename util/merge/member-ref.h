/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A place in a type, by the names and indexes that lead to it, such as `lock.owners[2]`. Unlike an
 * offset, it holds in each build that has those members.
 */
#pragma once

#include "answer/answer.h"

struct member_step {
	u64 name; /* its hash; 0 for an element of an array */
	u64 index;
};

struct member_ref {
	const struct member_step *steps;
	unsigned int count;
	u64 within; /* the bytes from the start of the last */
};

/* Equal for one member, in any build. One with no name goes by its type's. */
u64 member_name_key(struct dt_type *owner, struct dt_member *member);
/* The same, but 0 for an unnamed struct or union, which is no step. */
u64 member_step_name(struct dt_type *owner, struct dt_member *member);
/* Equal for one place, in any build. The answer has a type. */
u64 member_ref__key(const struct dt_answer *place);
struct member_ref member_ref__to(const struct dt_answer *place, struct dt_arena *arena);
/* Returns false if the type has no such place. */
bool member_ref__find(const struct member_ref *ref, struct dt_type *type, u64 *offset);
