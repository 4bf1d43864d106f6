/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A function's variables and where each is, through all its blocks and inlined calls.
 *
 * A location is a small program for a stack of numbers. Its result is the variable's address, or
 * with DT_LOC_REGISTER or DT_LOC_IS_VALUE its value.
 */
#pragma once

#include "types/type.h"

enum dt_location_code {
	DT_LOC_UNKNOWN,	 /* this piece cannot be worked out */
	DT_LOC_REGISTER, /* push reg, as the value */
	DT_LOC_BASED,	 /* push reg + number */
	DT_LOC_ENTRY,	 /* push what reg held when the function was entered */
	DT_LOC_NUMBER,	 /* push number */
	DT_LOC_ADDRESS,	 /* push number, as an address in the object */
	DT_LOC_FRAME,	 /* push the frame base + number */
	DT_LOC_CFA,	 /* push the canonical frame address */
	DT_LOC_OFFSET,	 /* a -> a + number */
	DT_LOC_LOAD,	 /* a -> the word at a */
	DT_LOC_COPY,	 /* a -> a, a */
	DT_LOC_IS_VALUE, /* a -> a, as the value */
	DT_LOC_PLUS,	 /* a, b -> a + b */
	DT_LOC_MINUS,
	DT_LOC_TIMES,
	DT_LOC_SHIFT_LEFT,
	DT_LOC_SHIFT_RIGHT, /* with its sign */
	DT_LOC_AND,
	DT_LOC_PIECE, /* what came before is about the next `number` bits of the variable */
};

struct dt_location_op {
	s64 number;
	u8 code, reg;
};

struct dt_location {
	struct dt_range code; /* where it holds, for a variable with a list */
	u32 variable;
	u32 first_op, nr_ops;
};

struct dt_variable {
	struct dt_handle handle;
	struct dt_type *type;
	u32 scope;
	bool is_parameter;
	bool is_encoded; /* it is a word that an inlined call takes, which returns a pointer */
	bool is_list;	 /* else one location stands for its whole scope */
};

/* The function itself, a block or an inlined call. */
struct dt_scope {
	struct dt_handle handle;
	u32 depth;
	bool has_code; /* whether the next two are filled */
	u32 first_range, nr_ranges;
};

struct dt_locals {
	struct dt_debuginfo *info;
	DT_VEC(struct dt_scope) scopes;
	DT_VEC(struct dt_variable) variables; /* those with a location */
	DT_VEC(struct dt_location) locations;
	DT_VEC(struct dt_location_op) ops;
	DT_VEC(struct dt_handle) declared; /* all variables, also those that were optimised out */
	struct dt_map callees;		   /* by the address that a call returns to */
	struct dt_location_op frame_base;  /* DT_LOC_CFA, DT_LOC_REGISTER or DT_LOC_UNKNOWN */

	/* Filled on first use. */
	dt_ranges scope_code;
	dt_types pointees;
	size_t nr_surveyed; /* of the declared ones, for that */
};

/*
 * `function` may be NULL. Variables that are plain numbers have long lists, and only ever serve to
 * name a stack slot, so they are left out without `wants_numbers`.
 */
struct dt_locals *dt_locals__new(struct dt_type *function, bool wants_numbers);
void dt_locals__delete(struct dt_locals *locals);

/* Returns the number of ranges. They last until the next call. */
u32 dt_locals__scope_code(struct dt_locals *locals, u32 scope, const struct dt_range **ranges);
bool dt_locals__has_code(struct dt_locals *locals, u32 scope);
bool dt_locals__in_scope(struct dt_locals *locals, u32 variable, u64 address);
/* The scope directly in `outer` that has code at the address, or 0. */
u32 dt_locals__scope_in(struct dt_locals *locals, u32 outer, u64 address);
/* What an inlined call returns. For a block, that is void. */
struct dt_type *dt_locals__result(const struct dt_locals *locals, u32 scope);
const char *dt_locals__name(const struct dt_locals *locals, u32 variable);
/* The name of the function, inlined or not, that a scope is part of; or NULL. */
const char *dt_locals__function_name(const struct dt_locals *locals, u32 scope);
/* The structs that the declared variables point to, each once. */
const dt_types *dt_locals__pointees(struct dt_locals *locals);

/* Whether a variable that has a location points to the type. */
bool dt_locals__locates_pointer_to(const struct dt_locals *locals, struct dt_type *type);

struct dt_constructed {
	const char *name; /* NULL if there is none */
	struct dt_type *type;
	u32 scope;
};

/* constructed.c. The outermost variable whose constructor was inlined around the address. */
struct dt_constructed dt_locals__constructed_at(struct dt_locals *locals, u64 address);
