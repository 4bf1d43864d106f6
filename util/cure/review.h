/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that `layout` and the page say of a profile's types, built in the right order. */
#pragma once

#include "cause/diagnosis.h"

struct review_options {
	struct usage_options usage;
	double percent_limit;
	size_t most_types;
	int parts_writes; /* see struct advisor */
};

struct review {
	struct usage usage;
	struct path_usages paths; /* if the profile has them */
	struct object_counts object_counts;
	struct sharing sharing;
	type_usages types; /* those that the options pick */
	size_t nr_left_out;
	double percent_limit;
	struct advisor advisor;
};

/* Fills only the usage and the types, for a listing. Free the review even if this fails. */
bool review__select(struct review *review, const struct profile *profile,
		    const struct review_options *options, struct dt_error *error);
/* The same, the paths and findings, and what a diagnosis needs. The profile was loaded with
 * SHARING_NEEDS. */
bool review__find_causes(struct review *review, const struct profile *profile,
			 const struct review_options *options, struct dt_error *error);
/* The same, and all that advice needs. */
bool review__build(struct review *review, const struct profile *profile,
		   const struct review_options *options, struct dt_error *error);
struct diagnosis review__diagnose(const struct review *review, const struct path_usage *path);
void review__free(struct review *review);
