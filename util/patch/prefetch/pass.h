/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One pass of a loop, run on symbols. Each value becomes a term: source text that gives it from the
 * loop's counter, and that may be evaluated at the top of an earlier pass.
 */
#pragma once

#include "patch/prefetch/effects.h"
#include "patch/prefetch/loops.h"

enum precedence {
	PRECEDENCE_BITS = 1,
	PRECEDENCE_SUM,
	PRECEDENCE_PRODUCT,
	PRECEDENCE_PREFIX,
	PRECEDENCE_POSTFIX,
};

/* A variable that each pass moves by the same step. */
struct counter {
	CXCursor variable;
	const char *name;
	s64 step; /* 0 until that is known; a term then stands for the variable in this pass */
};

/* A zeroed one is unknown. */
struct term {
	const char *text;
	enum precedence precedence;
	u8 levels; /* the loads from the counter to here, one after the other */
	bool uses_counter;
	bool is_guess; /* the later pass may get another value, so nothing is read through it */
	bool may_not_exist; /* it comes from the address of something that the pass may skip */
	bool is_first_pass; /* of an inner loop */
	bool is_hidden;	    /* its text has names that only a callee may use */
	const struct counter *counter; /* that it is, plus `offset`; or NULL */
	s64 offset;
	const char *widened; /* the type that it is to be cast to before arithmetic; or NULL */
	const char *loaded;  /* the address of its last load, if that follows from another */
	u64 length; /* of the shortest array of a fixed size that the counter indexes in it; or 0 */

	/* For what can be loaded or stored. */
	bool is_place;
	bool is_valid;	   /* it can be read whatever the loop does */
	bool is_in_header; /* which may tell whether its object has the other members */
	const char *address, *object;
	const char
		*unchecked; /* the address, summed as integers so that any index will do; or NULL */
	struct storage storage;
	u64 slow_lines; /* that it is on */
};

typedef DT_VEC(struct binding {
	CXCursor variable;
	struct term term;
}) bindings;

struct call_frame {
	struct term object, result; /* `this` is the first's address */
	unsigned int depth;
	bool has_result;
	CXCursor function;
};

struct indirect_access {
	struct term place;
	CXCursor cursor;
};

/* The parts of a loop. Any but the body may be null. */
struct loop_parts {
	CXCursor start, condition, step, body;
	CXCursor element, range; /* of a loop over a range */
};

struct pass {
	struct unit *unit;
	struct dt_arena *arena;
	const slow_lines *lines;
	const struct effects *effects; /* of all passes */
	bool trusts_names;	       /* see effects__may_change() */

	bindings variables, continued;
	bool is_certain; /* each pass gets here */
	bool has_left, has_continued;
	unsigned int nr_loops; /* that it is in, inside the pass */
	CXCursor innermost_switch;
	struct call_frame frame;
	struct dt_map certain; /* the texts of what each pass reads */
	DT_VEC(struct indirect_access) accesses;
	const char *refusal; /* why a slow line's index cannot be read early */

	/* What is known where this inner loop starts. */
	CXCursor inner, inner_counter, inner_bound;
	struct term inner_first, inner_end;
	bool is_inner_certain;
};

/* statements.c */
bool loop__parts(struct unit *unit, CXCursor loop, struct loop_parts *parts);
void pass__run(struct pass *pass, CXCursor statement);
/* Goes on from the end of the body and from each `continue`. */
void pass__end_body(struct pass *pass);
/* Runs code that may be left out, or run many times. */
void pass__run_perhaps(struct pass *pass, CXCursor code);
void pass__bind(struct pass *pass, CXCursor variable, struct term term);
const struct term *pass__find(const struct pass *pass, CXCursor variable);
void pass__free(struct pass *pass);

/* expressions.c. The first may give a place, and the second loads that. */
struct term pass__evaluate(struct pass *pass, CXCursor expression);
struct term pass__value(struct pass *pass, CXCursor expression);
/* What a variable of the declaration's type gets from the expression. */
struct term pass__initial_value(struct pass *pass, CXType type, CXCursor expression);
struct term pass__element(struct pass *pass, struct term array, CXType type, struct term index);
struct term pass__load(struct pass *pass, struct term place, CXCursor cursor);
struct term pass__dereference(struct pass *pass, struct term pointer);
/* The slow lines that the cursor is on, as bits. */
u64 pass__slow_lines(struct pass *pass, CXCursor cursor);
/* Of an array or a std::array; else 0. An array of one stands for any length. */
u64 type__fixed_length(CXType type);
/* calls.c */
struct term pass__call(struct pass *pass, CXCursor call);

/* Of an integer. */
static inline bool type__is_signed(CXType type)
{
	return type.kind >= CXType_Char_S;
}

/* The cast of a number that may be any at all, so that no arithmetic overflows. */
#define WRAPPING_TYPE "unsigned long"

/* terms.c */
struct term pass__counter(struct pass *pass, const struct counter *counter, s64 offset);
/* Its text, in parentheses if it binds less tightly. */
const char *term__operand(struct pass *pass, struct term term, enum precedence precedence);
/* One that is made from these two, with no text yet. */
struct term term__from(struct term a, struct term b);
struct term term__binary(struct pass *pass, const char *name, struct term a, struct term b);
struct term term__convert(struct pass *pass, struct term term, CXType from, CXType to);
/* A literal, or a macro that stands for one; unknown for anything else. */
struct term term__of_constant(struct pass *pass, CXCursor cursor);
/* As it is written; NULL if a macro has a part in its ends. */
const char *pass__source(struct pass *pass, CXCursor cursor);

#define pass__format(pass, ...) dt_arena__format((pass)->arena, __VA_ARGS__)
