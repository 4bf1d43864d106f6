/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A type's members as they are, each with its declaration, its samples and the hole after it. */
#pragma once

#include "abi/layout.h"
#include "hist/usage.h"

struct listed_member {
	const struct abi_member *member;
	const char *declaration; /* on one line, and printable */
	u64 offset, size;
	u64 hole_bits; /* after it; 0 for the last */
	struct sample_sum sum;
};

struct listing {
	const struct type_usage *type;
	struct abi_layout abi;
	const char *opening, *closing; /* NULL if the type has no members */
	DT_VEC(struct listed_member) members;
	u64 nr_holes, hole_bits, padding; /* `padding` is at the end, in bytes */
	u64 nr_lines, nr_sampled_lines;	  /* if the object starts one */
	struct dt_arena arena;
};

void listing__build(struct listing *listing, const struct type_usage *type, u64 line_size);
void listing__free(struct listing *listing);
/* The member that a field is in, or NULL. */
struct listed_member *listing__member_of(const struct listing *listing,
					 const struct field_usage *field);
