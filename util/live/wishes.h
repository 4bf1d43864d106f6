/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the user's options for perf record ask for, as far as the choice of further options depends
 * on it. */
#pragma once

#include "base/vec.h"

#define DEFAULT_STACK_SIZE 512

struct wishes {
	bool has_event, has_chains, has_registers, is_system_wide, is_quiet;
	bool has_tracepoint; /* which may fire so often that each byte counts */
	bool has_trace;	     /* such as Arm's SPE, whose samples are made later */
	bool refuses_registers, refuses_copies, has_several_files;
	unsigned long stack_size;
	const char *output, *pids;    /* the second may be NULL */
	DT_VEC(const char *) options; /* those that are perf's */
	char **command;		      /* the word after the options */
};

/* The words end with NULL. The caller frees `options`. */
bool wishes__read(struct wishes *wishes, char **words, struct dt_error *error);

/* Whether the recording will be one file, named `output`. */
static inline bool wishes__has_one_file(const struct wishes *wishes)
{
	return !wishes->has_several_files && strcmp(wishes->output, "-") != 0;
}
