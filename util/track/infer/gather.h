/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All the things that a value may point to, as seen from one instruction. */
#pragma once

#include "track/flow/ref.h"

/* How far a pointer's type is to be trusted at an instruction. */
enum dt_rank {
	DT_RANK_ASIDE,	 /* it holds on another path, or is one of several possibilities */
	DT_RANK_AFTER,	 /* it holds on a path that goes on from here */
	DT_RANK_BEFORE,	 /* it held on every path to here */
	DT_RANK_DERIVED, /* it follows from where the value came from */
	DT_RANK_ACTIVE,	 /* a variable's location says so of this very instruction */
};

enum dt_pointer_flag {
	DT_BOUNDED = 1 << 0,	 /* the object is one variable, not an element of an array */
	DT_STEPPED = 1 << 1,	 /* the stride is how it really moves, not only a factor of that */
	DT_BASE_OFFSET = 1 << 2, /* no pointer: the distance to a virtual base of this type */
	DT_TAGGED = 1 << 3,	 /* no pointer until its flags are cleared */
};

#define DT_NO_POINTER (DT_BASE_OFFSET | DT_TAGGED)

/* (char *)&object + offset + n * stride, for an object of the type and some n. */
struct dt_pointer {
	struct dt_type *type;
	struct dt_type *vtable_of; /* the class, if it points into a vtable */
	s64 offset;
	u32 stride;
	dt_rules rules;
	u8 rank, flags;

	/* The evidence: a fact, else a global's name, else the definition of the node. */
	u32 fact, node;
	const char *global;
};

/* Inlined calls give a value many variables, but few types. Past this many, the weakest go. */
#define DT_MAX_POINTERS 24
/* An index may be off by this many elements, as in table[i - 1]. More takes neighbours for it. */
#define DT_MAX_FOLDED_INDEX 2

struct dt_pointers {
	struct dt_pointer at[DT_MAX_POINTERS];
	u32 count;
	bool is_void;  /* something says that it is a `void *` */
	bool is_frame; /* it points into the stack frame */
};

void dt_function__gather(const struct dt_function *fn, struct dt_ref ref, u32 insn,
			 struct dt_pointers *found);
/* Finding a global may take a walk of all units. */
void dt_function__gather_but_globals(const struct dt_function *fn, struct dt_ref ref, u32 insn,
				     struct dt_pointers *found);
/* Keeps the better of two that say the same. */
void dt_pointers__add(const struct dt_function *fn, struct dt_pointers *set,
		      struct dt_pointer pointer);
