/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The ways from a type down to one of its bytes. For
 *
 *	struct rq { ...; struct { union { int val; char locked; }; } lock; }
 *
 * the first byte of the lock has two: rq, lock, (union), val and rq, lock, (union), locked.
 */
#pragma once

#include "base/text.h"
#include "types/type.h"

#define DT_MAX_NESTING 64
/* How many tags the low bits of an aligned pointer can hold. */
#define DT_LOW_TAGS 8

struct dt_step {
	struct dt_type *type;
	struct dt_member *member; /* NULL for the outermost type and for an array's element */
	s64 start;		  /* in the outermost type */
	bool is_open; /* it ends the outermost type, so that it may be longer than declared */
};

struct dt_member_chain {
	struct dt_step steps[DT_MAX_NESTING];
	unsigned int depth;
	s64 offset;
	bool in_hole; /* the last step has no member at this byte */
};

/* Calls `visit` for each chain, in the order of declaration, until it returns false. */
void dt_type__walk(struct dt_type *type, s64 offset,
		   bool (*visit)(const struct dt_member_chain *chain, void *context),
		   void *context);

/* Returns false unless there is just one. */
bool dt_type__sole_chain(struct dt_type *type, s64 offset, struct dt_member_chain *chain);

/* How well an access suits the field that it starts in. */
enum dt_fit {
	DT_FIT_NONE, /* in padding, or across the end of a field or of the type */
	DT_FIT_RAW,  /* several elements of an array of bytes, which may hold anything */
	DT_FIT_SPAN, /* this field and more */
	DT_FIT_PART, /* some of it */
	DT_FIT_BYTE, /* one element of an array of bytes */
	DT_FIT_SIZE, /* all of it, but as an integer where it is a float, or the reverse */
	DT_FIT_EXACT,
};

struct dt_touch {
	u8 size; /* 0 if unknown */
	bool is_float;
};

enum dt_fit dt_member_chain__fit(const struct dt_member_chain *chain, struct dt_touch touch);
/* The best fit over all chains. */
enum dt_fit dt_type__fit(struct dt_type *type, s64 offset, struct dt_touch touch);

static inline const struct dt_step *dt_member_chain__leaf(const struct dt_member_chain *chain)
{
	return &chain->steps[chain->depth - 1];
}

/* Whether the chain leads through an object of this type that starts here. */
bool dt_member_chain__passes(const struct dt_member_chain *chain, struct dt_type *type, s64 start);
/* Whether the byte at `offset` of `outer` is the byte at `inner_offset` of an `inner` in it. */
bool dt_type__embeds(struct dt_type *outer, s64 offset, struct dt_type *inner, s64 inner_offset);

/* What the word at this offset of a type points to, if it can only be one thing. */
struct dt_type *dt_type__pointee_at(struct dt_type *type, s64 offset);
/* What the pointer at the end of a chain points to. A library may declare it as one to bytes. */
struct dt_type *dt_member_chain__pointee(const struct dt_member_chain *chain);

/* Whether a `from` holds a pointer to a `to`, or to something that does. It may say so wrongly of a
 * large one. */
bool dt_type__leads_to(struct dt_type *from, struct dt_type *to);
/* Adds the members' names as in `lock.owners[].count` or `flags:3`. */
void dt_member_chain__name(const struct dt_member_chain *chain, struct dt_text *name);
