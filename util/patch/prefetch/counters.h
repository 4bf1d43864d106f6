/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A loop whose passes can be counted ahead: its counters, and its bound. */
#pragma once

#include "patch/prefetch/pass.h"

#define MAX_COUNTERS 8
#define HAS_MACRO "is made by a macro, or has a directive in it"

/* What all loops of a function are read with. */
struct loop_reader {
	struct prefetched_loops *found;
	struct unit *unit;
	struct dt_arena arena;
	CXCursor function;
};

struct loop {
	const struct loop *outer;
	CXCursor cursor;
	bool is_in_block;
	struct loop_parts parts;
	struct effects effects;
	/* The first is held against the bound. The others move as far, either way. */
	struct counter counters[MAX_COUNTERS];
	size_t nr_counters;   /* 0 if the passes cannot be counted */
	CXCursor bound;	      /* null for `while (n--)` */
	const char *relation; /* of the counter to the bound */
	s64 margin;	      /* as in `i + 1 < n` */
	bool steps_in_test, steps_in_body;
};

/* Returns why its passes cannot be counted, or NULL. Free its effects in either case. */
const char *loop__read(struct loop *loop, struct loop_reader *reader);
/* `effects` are its own, or those of the loop around it. */
struct term loop__bound(const struct loop *loop, struct loop_reader *reader,
			const struct effects *effects);
/* The bound that it reaches in the last pass of the loop around it; unknown if there is none. */
struct term loop__outer_bound(const struct loop *loop, struct loop_reader *reader);

struct pass loop_reader__start_pass(struct loop_reader *reader, const struct effects *effects);
void loop__run_body(const struct loop *loop, struct pass *pass, const struct counter *counters,
		    size_t count);
/* Whether the word is in the text, other than as a member's name. */
bool has_word(const char *text, const char *word);
