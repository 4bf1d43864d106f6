// SPDX-License-Identifier: GPL-2.0-or-later
/* For a build without libclang. */
#include "patch/patch.h"

#define MISSING \
	"a patch needs libclang, which this build lacks; install libclang-dev and build perf-data-type again"

void patch__find_facts(const struct review *review)
{
	(void)review;
}

bool patch__build(struct patch *patch, const struct review *review,
		  const struct patch_options *options, struct dt_error *error)
{
	(void)review;
	(void)options;
	*patch = (struct patch){ 0 };
	return dt_fail(error, MISSING);
}

bool patch__add_diff(const struct patch *patch, const struct selection *selection,
		     struct dt_text *diff, struct dt_error *error)
{
	(void)patch;
	(void)selection;
	(void)diff;
	return dt_fail(error, MISSING);
}

void patch__free(struct patch *patch)
{
	*patch = (struct patch){ 0 };
}
