/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a piece of code may write, with the functions that it calls, and whether it may be left
 * early. */
#pragma once

#include "source/unit.h"

enum storage_kind {
	STORAGE_VARIABLE,
	STORAGE_MEMBER,
	STORAGE_ELEMENT,
	STORAGE_POINTEE, /* of a reference or a lone pointer, so any of the above */
	STORAGE_ANY,
};

/* What an expression names, as far as its form and type tell. */
struct storage {
	enum storage_kind kind;
	CXCursor
		declaration; /* the variable or member; of an element, that of its array; or null */
	CXType type;
};

struct effects {
	struct unit *unit;
	CXCursor function; /* that the code is in */
	DT_VEC(struct storage) writes;
	const char *obstacle; /* why it may not run to its end; or NULL */
	struct source_location place;
};

/* An operator, which may be one of a vector's iterator. */
struct operation {
	const char *name; /* "" for anything else */
	CXCursor operands[2];
};

struct operation cursor__operation(struct unit *unit, CXCursor cursor);
/* What is inside parentheses, implicit casts and copies. */
CXCursor cursor__plain(CXCursor cursor);
/* The object of a call of a method, or of an operator that is one. */
CXCursor call__object(CXCursor call);
/* Whether it is one of these templates of C++'s library. */
bool type__is_standard(CXType type, const char *names);
#define CONTIGUOUS "vector array span basic_string basic_string_view"
#define SMART_POINTERS "unique_ptr shared_ptr __shared_ptr_access __shared_ptr"

struct storage cursor__storage(struct unit *unit, CXCursor cursor);
/* A `break` in `code` itself counts as an obstacle. */
void effects__add(struct effects *effects, CXCursor code);
/* Whether it declares the variable, or writes it by its name. */
bool effects__names(const struct effects *effects, CXCursor variable);
/* Whether it may write the variable through a pointer or a reference, or a member of it. */
bool effects__may_change_unnamed(const struct effects *effects, CXCursor variable);
/*
 * With `trusts_names`, two arrays that go by unrelated names are taken to be apart, unless both are
 * parameters that may be written. That is for the bounds of loops alone.
 */
bool effects__may_change(const struct effects *effects, struct storage storage, bool trusts_names);

static inline void effects__free(struct effects *effects)
{
	dt_vec__free(&effects->writes);
}
