/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether the filters leave any sample. If not, a mistyped name would look like an idle program. */
#pragma once

#include "profile/profile.h"

/* A zeroed one has seen no recording. */
struct filtered {
	size_t nr_recordings;
	const char *path; /* of the last */
	u64 samples;	  /* before the filters */
	bool leaves_some;
};

void filtered__add(struct filtered *filtered, const struct profile *profile);
/* Prints a message if there is a filter, and no sample of any recording passed. */
void filtered__warn(const struct filtered *filtered, const struct profile_options *options);
