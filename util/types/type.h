/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The types of the profiled program. Each is loaded only as far as it is asked about, so a type
 * belongs to the thread of its dt_debuginfo, and what is not a plain field here comes through a
 * function. What the debug info lacks is void, never NULL.
 *
 * Qualifiers are not types of their own: they belong to the member or pointer that has them.
 */
#pragma once

#include "types/debuginfo.h"

/* A type above this size counts as damaged. */
#define DT_MAX_TYPE_SIZE ((u64)1 << 40)
/* How far a chain of typedefs or scopes is followed. Compilers stay far below it. */
#define DT_MAX_TYPE_DEPTH 200
#define DT_POINTER_SIZE 8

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

/* What tells types of one kind apart in the source. */
enum dt_flavour {
	DT_PLAIN,
	DT_ENUM, /* scalars */
	DT_COMPLEX,
	DT_MEMBER_POINTER,
	DT_REFERENCE, /* pointers */
	DT_RVALUE_REFERENCE,
	DT_VECTOR,     /* an array */
	DT_CLASS,      /* structs */
	DT_DESCRIPTOR, /* Fortran's, of an array */
};

enum dt_qualifier {
	DT_QUALIFIER_CONST = 1 << 0,
	DT_QUALIFIER_VOLATILE = 1 << 1,
	DT_QUALIFIER_RESTRICT = 1 << 2,
	DT_QUALIFIER_ATOMIC = 1 << 3,
};

struct dt_qualified {
	struct dt_type *type;
	u8 qualifiers;
};

/* What a member is to a Rust enum. */
enum dt_member_role {
	DT_FIELD,
	DT_DISCRIMINANT,
	DT_VARIANT,
	DT_DEFAULT_VARIANT, /* it is there for any other value */
};

struct dt_member {
	u64 offset;
	const char *name;     /* NULL for a base class or an unnamed member */
	struct dt_type *type; /* through dt_member__type() */
	struct dt_handle handle;
	u16 bits;     /* of a bit-field; else 0 */
	u8 first_bit; /* in the byte at `offset` */
	bool is_base;
	u8 role;
	u64 case_value; /* of a DT_VARIANT */
};

struct dt_type {
	struct dt_debuginfo *info;
	struct dt_unit *unit; /* NULL for void, and for what dt_type__pointer_to() made */
	struct dt_handle handle;
	const char *tag; /* its own name, with no keyword or scope; or NULL */
	u8 kind, flavour;
	bool is_float;
	bool is_declaration;
	bool is_storage;    /* it is declared as bytes, and its one member is what a library keeps
			       there */
	bool overlaps;	    /* its members share bytes, as a union's or a Rust enum's do */
	bool has_subscript; /* it declares operator[]; known once it has its members */
	bool is_reordered;  /* its members are not declared by offset; known at the same time */
	u64 count;	    /* an array's elements; 0 if unknown */

	/* Filled on first use. */
	bool has_size, has_members;
	u8 target_qualifiers;
	u8 wrapper_kind; /* for path/members.c */
	u32 nr_members;
	u64 size, identity;
	struct dt_type *target, *body, *pointer;
	struct dt_member *members;
	const char *name, *scoped_name;
	union {
		struct dt_prototype *prototype;
		struct dt_class *class;
	};
	struct dt_source_form *form;
};

struct dt_parameter {
	const char *name; /* NULL where the format keeps it with the variable */
	struct dt_qualified declared;
	bool is_artificial; /* such as `this` */
};

struct dt_prototype {
	struct dt_parameter *parameters;
	u32 count;
	u32 nr_listed; /* those before a pack of a C++ template, whose order is sure */
	bool is_variadic;
	bool is_old_style; /* as in `int f()` */
	bool is_external;
	bool is_irregular; /* it is said not to follow the calling convention */
	bool never_returns;
};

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

/* A class that is only declared, as the library's streams are. A member of it reaches up to the
 * next. */
static inline bool dt_type__is_opaque(struct dt_type *type)
{
	return dt_type__is_aggregate(type) && dt_type__body(type)->is_declaration;
}

/* The type itself, or for a bare declaration its definition from another unit or library. */
struct dt_type *dt_type__complete(struct dt_type *type);
/* What an array is of, through all arrays; any other type itself. */
struct dt_type *dt_type__element(struct dt_type *type);

/* By offset. Their number is the body's nr_members. */
struct dt_member *dt_type__members(struct dt_type *type);
struct dt_type *dt_member__type(struct dt_type *owner, struct dt_member *member);
u64 dt_member__size(struct dt_type *owner, struct dt_member *member);

/* The first type that a template is given, or what a Go map holds; or NULL. */
struct dt_type *dt_type__argument(struct dt_type *body);
/* Whether its name, without scope and arguments, is in the list, which may be NULL. */
bool dt_type__is_template(struct dt_type *body, const char *names);

const struct dt_prototype *dt_type__prototype(struct dt_type *function);
/* Sets the type of the parameter that each register holds at this entry, where that is stated. */
void dt_type__entry_registers(struct dt_type *function, u64 entry, struct dt_type *types[DT_REGS]);

static inline const struct dt_language *dt_type__language(struct dt_type *type)
{
	return type->unit ? type->unit->language : &dt_language_c;
}

/* Such as `a::b::name`, or NULL if it has no tag. */
const char *dt_type__scoped_name(struct dt_type *type);
/* As perf spells it: `struct page*`, `long int[]`. */
const char *dt_type__name(struct dt_type *type);
/* Equal for the same type from any unit, thread or object, whatever typedef names it. */
u64 dt_type__identity(struct dt_type *type);
/* Equal for types that a profile shows as one. */
u64 dt_type__merge_key(struct dt_type *type);
bool dt_type__same(struct dt_type *a, struct dt_type *b);
/* Adds the type unless one with its body is there. */
void dt_types__add_once(dt_types *types, struct dt_type *type);
