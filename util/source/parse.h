/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parses the units that use the targets, on all threads: once as they are, and again with the
 * edits. */
#pragma once

#include "source/commands.h"
#include "source/survey.h"

#define VARIABLES_BIT ((u64)1 << MAX_TARGETS)

struct program_source {
	struct survey survey;
	dt_source_units units;
	commands commands;
	u64 *uses; /* the targets of each command */
	unsigned int threads;
	bool has_guesses; /* of the flags of a unit that was read */
};

/* A target that a missing or broken unit uses is refused. */
bool program_source__read(struct program_source *source, const char *flags, struct dt_error *error);
/* Returns the first error that the edits of these owners bring, or NULL. */
const char *program_source__check(struct program_source *source, u64 owners);
void program_source__free(struct program_source *source);
