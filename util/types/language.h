/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the engine assumes of code because of the language that it was written in. */
#pragma once

#include "base/base.h"

/* How its types can be printed as source. */
enum dt_syntax {
	DT_SYNTAX_NONE,
	DT_SYNTAX_C,
	DT_SYNTAX_CXX,
	DT_SYNTAX_GO,
	DT_SYNTAX_RUST,
};

struct dt_language {
	enum dt_syntax syntax;
	bool is_assembly;
	bool has_scopes;	   /* so that a name is such as a::b::c */
	bool has_classes;	   /* whose methods decide how they are passed */
	bool has_vague_typedefs;   /* such as `value_type`, which say less than a class's name */
	bool defines_types_once;   /* most units only declare a class, even where they use it */
	bool has_loose_convention; /* the compiler passes arguments as it likes */
	bool has_dotted_names;	   /* so that a dot in a symbol marks no clone */
	bool has_unsized_tails;	   /* a struct's last member may be the first element of a slice */
	bool has_runtime_types;	   /* the code names a type by the address of a record on it */
	bool has_exact_alignments; /* each struct and member states the one that it has */
	u8 first_index;		   /* of an array */
	/* Lists of templates whose bytes, or whose pointer to bytes, stand for their first
	 * argument. */
	const char *raw_storage, *raw_pointers;
	const char *value_members; /* of the library's nodes, that hold what the user put there */
	const char *
		variant_unions; /* templates of unions of which a number elsewhere picks a member */
	/* Its library's types, which only wrap the user's data. A `*` stands for any ending. */
	const char *wrappers;
	const char *shared_boxes; /* templates that hold one value beside a count of its owners */
};

/* A loader says which of these a unit is in. */
extern const struct dt_language dt_language_c, dt_language_cxx, dt_language_rust, dt_language_go,
	dt_language_fortran, dt_language_assembly;
/* For a language that has no rules of its own, and for a unit that names none, as dwz makes. */
extern const struct dt_language dt_language_other, dt_language_unnamed;

static inline bool dt_language__is_c_or_cxx(const struct dt_language *language)
{
	return language->syntax == DT_SYNTAX_C || language->syntax == DT_SYNTAX_CXX;
}

/* For the cache. Any other pointer or number stands for C. */
u8 dt_language__number(const struct dt_language *language);
const struct dt_language *dt_language__numbered(u8 number);
