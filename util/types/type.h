/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types of the profiled program, without their qualifiers. Each is read from DWARF only as far
 * as it is asked about, so a type belongs to the thread of its dt_debuginfo, and what is not a
 * plain field here comes through a function. None of them returns NULL: what DWARF lacks is void.
 */
#pragma once

#include "types/debuginfo.h"

/* A type above this size counts as damaged. */
#define DT_MAX_TYPE_SIZE ((u64)1 << 40)

enum dt_type_kind {
	DT_TYPE_VOID,
	DT_TYPE_SCALAR,
	DT_TYPE_POINTER, /* or reference */
	DT_TYPE_ARRAY,	 /* of all its dimensions together */
	DT_TYPE_STRUCT,	 /* or class */
	DT_TYPE_UNION,
	DT_TYPE_FUNCTION,
	DT_TYPE_TYPEDEF,
};

struct dt_member {
	u64 offset;
	const char *name; /* NULL for a base class or an unnamed member */
	struct dt_type *type;
	Dwarf_Die die;
	u16 bits;     /* of a bit-field; else 0 */
	u8 first_bit; /* in the byte at `offset` */
	bool is_base;
};

struct dt_type {
	struct dt_debuginfo *info;
	Dwarf_Die die;
	u8 kind;
	bool is_float;
	bool is_declaration;
	bool overlaps; /* its members share bytes, as a union's or a Rust enum's do */
	u64 count;     /* an array's elements; 0 if unknown */

	/* Filled on first use. */
	bool has_size, has_members;
	u32 nr_members;
	u64 size, identity;
	struct dt_type *target, *body, *pointer;
	struct dt_member *members;
	const char *name;
	struct dt_signature *signature;
};

/* The type that the entry is, and the type that it has. */
struct dt_type *dt_type__from_die(struct dt_debuginfo *info, Dwarf_Die *die);
struct dt_type *dt_type__of(struct dt_debuginfo *info, Dwarf_Die *die);
struct dt_type *dt_type__pointer_to(struct dt_type *type);

/* What a pointer, array or typedef is of, or what a function returns. */
struct dt_type *dt_type__target(struct dt_type *type);
struct dt_type *dt_type__find_body(struct dt_type *type);
u64 dt_type__find_size(struct dt_type *body);

/* The type behind any typedefs. */
static inline struct dt_type *dt_type__body(struct dt_type *type)
{
	return type->body ? type->body : dt_type__find_body(type);
}

static inline u64 dt_type__size(struct dt_type *type)
{
	type = dt_type__body(type);
	return type->has_size ? type->size : dt_type__find_size(type);
}

static inline bool dt_type__is(struct dt_type *type, enum dt_type_kind kind)
{
	return dt_type__body(type)->kind == kind;
}

static inline bool dt_type__is_aggregate(struct dt_type *type)
{
	return dt_type__is(type, DT_TYPE_STRUCT) || dt_type__is(type, DT_TYPE_UNION);
}

/* The type itself, or for a bare declaration its definition from another unit or library. */
struct dt_type *dt_type__complete(struct dt_type *type);
/* What an array is of, through all arrays; any other type itself. */
struct dt_type *dt_type__element(struct dt_type *type);

/* By offset. Their number is the body's nr_members. */
struct dt_member *dt_type__members(struct dt_type *type);
struct dt_type *dt_member__type(struct dt_type *owner, struct dt_member *member);
u64 dt_member__size(struct dt_type *owner, struct dt_member *member);

/* As perf spells it: `struct page*`, `long int[]`. */
const char *dt_type__name(struct dt_type *type);
/* Equal for the same type from any unit, thread or object, whatever typedef names it. */
u64 dt_type__identity(struct dt_type *type);
/* Equal for types that a profile shows as one. */
u64 dt_type__merge_key(struct dt_type *type);
bool dt_type__same(struct dt_type *a, struct dt_type *b);
