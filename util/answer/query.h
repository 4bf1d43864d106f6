/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The questions that the engine takes. */
#pragma once

#include "answer/answer.h"

/* The calls of a function, without their arguments. */
struct dt_calls {
	const struct dt_call_site *sites;
	struct dt_type *prototype; /* the function's own, or NULL */
	u32 count;
	bool is_known;
	bool makes_frame; /* and so shows in a chain of frame pointers */
};

enum dt_question {
	DT_ASK_TYPE,
	DT_ASK_PATH,	     /* and the type */
	DT_ASK_ADDRESS_EXPR, /* and both of those */
	DT_ASK_ARGUMENTS,    /* of the call that has a byte at `ip` */
	DT_ASK_CALLS,	     /* of the function around `ip` */
	DT_ASK_BLOCK,
};

/* A question, and its answer. */
struct data_loc_info {
	const struct dt_object *object;
	u64 ip;
	bool is_late;	/* `ip` is of the instruction after the one that was running */
	bool is_return; /* `ip` is where the call that was running returns to */
	bool wants_block;
	u8 question;
	union {
		struct dt_answer answer;
		const struct dt_call_site *site; /* or NULL */
		struct dt_calls calls;
		const struct dt_block_accesses *block_accesses; /* or NULL */
	};
};
