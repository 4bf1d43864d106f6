/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Why an answer is what it is, as data: a chain of links from the address back to a root. For
 *
 *	mov 0x8(%rdi),%rax		1: struct order +0x8, DT_FROM_VARIABLE 'order'
 *	mov 0x38(%rax),%rdx		0: struct customer +0x38, DT_FROM_LOAD at the line above
 *
 * link 0 is what the second instruction touches, and link 1, the root, is where that pointer was
 * loaded from. The whole evidence is a tree, with each link before those that it came from.
 */
#pragma once

#include "answer/rules.h"
#include "types/type.h"

/* How a value is known. */
enum dt_link_kind {
	/* Roots. The analysis ranks its facts in this order. */
	DT_FROM_VARIABLE,  /* the variable `name` holds it */
	DT_FROM_PLACE,	   /* it is the address of that variable */
	DT_FROM_SPILL,	   /* it is where that variable is kept for a while */
	DT_FROM_PARAMETER, /* it is the argument in register `reg`, by the prototype */
	DT_FROM_CALLERS,   /* the callers pass it in register `reg` */
	DT_FROM_CALLEE,	   /* the function `name` returned it, and made it of this type */
	DT_FROM_TESTING,   /* the code has compared its type with this one */
	DT_FROM_HOLDING,   /* the function touches such a struct around it */
	DT_FROM_PASSING,   /* it is passed to the function `name` */
	DT_FROM_STORING,
	DT_FROM_RETURNING,
	DT_FROM_FLOW,	/* it becomes a variable where paths meet */
	DT_FROM_GLOBAL, /* it is the address of `name` */
	DT_FROM_RESULT, /* the function `name` returned it */
	DT_FROM_ENTRY,	/* register `reg` held it on entry, and no more is known */
	DT_FROM_UNFOLLOWED,
	DT_FROM_FRAME,
	DT_FROM_CPU,
	DT_FROM_THREAD,
	DT_FROM_NUMBER,

	/* Steps: the links after it say what it was made from. */
	DT_FROM_LOAD,
	DT_FROM_MASK,
	DT_FROM_SELECT,
	DT_FROM_MERGE,
	DT_FROM_SUM,
};

/* A link's part among those at its depth. */
enum dt_role {
	DT_TAKEN,
	DT_OWNER,	/* the object that holds the one that was taken */
	DT_ALTERNATIVE, /* it holds too */
	DT_REJECTED,	/* it lost, or its type cannot hold the access */
};

/* The value is (char *)&object + offset + n * stride, for an object of the type and some n. */
struct dt_link {
	struct dt_type *type; /* NULL if it has none; void for a void pointer */
	s64 offset;
	u32 stride;
	dt_rules rules;		 /* that it rests on, with those of what it came from */
	u64 address;		 /* of the instruction where it is known so, or 0 */
	const char *name;	 /* or NULL */
	const char *instruction; /* the text of that one; in the whole evidence only */
	u8 source, role, depth, reg;
	bool is_one_of_several;
};

struct dt_evidence {
	const struct dt_link *links;
	u32 count;		 /* 0 for an instruction that touches no memory */
	const char *instruction; /* that the answer is about; in the whole evidence only */
};
