/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each run gets the same input. A pipe that was only inherited may stay open, and never give any.
 */
#pragma once

#include "base/base.h"

#define FIRST_WAIT_MS 2000

enum input_end {
	INPUT_ENDED,
	INPUT_PAUSED, /* for too long */
	INPUT_FAILED, /* see errno */
};

/* Its end counts too. */
bool has_input(int fd, int milliseconds);
/* Reads to the end, into a new file. It waits that many seconds for each part. */
enum input_end copy_input(int from, const char *path, size_t seconds);

enum standard_input {
	INPUT_NONE,
	INPUT_KEPT,   /* in a file */
	INPUT_SILENT, /* so far, so the runs get none */
};

/* Once there is input, it waits that many seconds for more. */
bool standard_input__keep(enum standard_input *state, const char *path, size_t seconds,
			  struct dt_error *error);
/* Whether a silent one has had input after all. */
bool standard_input__is_late(enum standard_input *state);
