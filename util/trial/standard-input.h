/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each run gets the same input. A pipe that was only inherited may stay open, and never give any.
 */
#pragma once

#include "base/base.h"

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
