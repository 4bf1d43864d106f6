/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which types of different recordings are one. They have one name, and half of the members of the
 * smaller have namesakes in the other. So a struct may change between builds, and two that only
 * share a name such as `struct node` stay two.
 */
#pragma once

#include "profile/profile.h"

struct matched_member {
	u64 name, type; /* hashes; the first is the sort key */
	u64 offset;
};

/* As the first recording that has it knows it. */
struct matched_type {
	struct annotated_data_type data_type; /* which has no dt_type */
	u64 layout;			      /* its merge key; 0 if it has no type */
	struct {
		struct matched_member *at;
		size_t count;
	} members;
	struct matched_type *namesake; /* the next */
};

/* A zeroed one is empty. */
struct type_matcher {
	struct dt_map by_layout, by_name;
	struct dt_arena arena;
};

/* `type` is NULL for those in parentheses. */
struct matched_type *type_matcher__match(struct type_matcher *matcher, struct dt_type *type,
					 const char *name, bool has_offsets);
void type_matcher__free(struct type_matcher *matcher);
/* Where a place in a type that matches it is in its own layout. If that is not known, the place's
 * own offset. */
u64 matched_type__offset(const struct matched_type *matched, const struct dt_answer *place);
