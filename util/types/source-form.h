/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What it takes to write a type as source again. The analysis needs none of it. */
#pragma once

#include "types/type.h"

#define DT_NO_BOUND UINT64_MAX /* as in `int tail[]` */

struct dt_enumerator {
	const char *name;
	u64 value;
	bool is_signed;
};

enum dt_access {
	DT_ACCESS_DEFAULT, /* private in a class, else public */
	DT_ACCESS_PUBLIC,
	DT_ACCESS_PROTECTED,
	DT_ACCESS_PRIVATE,
};

struct dt_source_form {
	u64 alignment; /* where the source states one; else 0 */
	u64 *bounds;   /* of each dimension of an array */
	struct dt_enumerator *enumerators;
	u32 nr_bounds, nr_enumerators;
	struct dt_type *owner; /* the class of a pointer to a member, or NULL */
	const char *name; /* that Go or Rust gives a type with no tag, such as a pointer; or NULL */
	enum dt_access access;
	bool is_built_in; /* a struct that stands for a Go slice or string */
};

struct dt_member_form {
	u64 alignment; /* where the source states one; else 0 */
	enum dt_access access;
	bool is_artificial; /* such as a vtable pointer */
	bool is_embedded;   /* in Go */
};

const struct dt_source_form *dt_type__source_form(struct dt_type *type);
struct dt_member_form dt_member__form(struct dt_type *owner, const struct dt_member *member);

/* As they were declared: with qualifiers, and a bare declaration not made complete. */
struct dt_qualified dt_type__declared_target(struct dt_type *type);
struct dt_qualified dt_member__declared(struct dt_type *owner, const struct dt_member *member);

/* Where they are defined. */
struct dt_position dt_type__position(struct dt_type *type);
struct dt_position dt_member__position(struct dt_type *owner, const struct dt_member *member);
