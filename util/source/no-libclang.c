// SPDX-License-Identifier: GPL-2.0-or-later
/* For a build without libclang. */
#include "source/patch.h"

bool patch__build(struct patch *patch, const struct review *review, const char *flags,
		  struct dt_error *error)
{
	(void)review;
	(void)flags;
	*patch = (struct patch){ 0 };
	return dt_fail(
		error,
		"--patch needs libclang, which this build lacks; install libclang-dev and build perf-data-type again");
}
