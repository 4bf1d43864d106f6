/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that `summary`, `layout` and the page say of a profile, built in the right order. */
#pragma once

#include "cure/cure.h"

struct review_options {
	struct usage_options usage;
	double percent_limit;
	size_t most_types;
	bool omits_objects;
	bool omits_causes, omits_code; /* in review__build() */
	int parts_writes;	       /* see struct advisor */
};

struct review {
	struct observations seen;
	struct object_counts object_counts;
	struct path_usages paths;
	DT_VEC(struct cure) cures; /* one for each diagnosis, the heaviest first */
	struct dt_map by_evidence;
	type_usages types; /* those that the options pick */
	size_t nr_left_out;
	double percent_limit;
	struct advisor advisor;
	struct suggestions suggestions;
};

/* Fills the usage, the types, the paths, the causes and their cures. The profile was loaded with
 * NEED_CAUSES. Free the review even if this fails. */
bool review__find_causes(struct review *review, const struct profile *profile,
			 const struct review_options *options, struct dt_error *error);
/* Also reads the code of all the types, for their suggestions. With `omits_causes`, it has no
 * paths, causes or cures, and NEED_TYPES will do. */
bool review__build(struct review *review, const struct profile *profile,
		   const struct review_options *options, struct dt_error *error);
/* The cure of the path's heaviest instruction. */
const struct cure *review__cure(const struct review *review, const struct path_usage *path);
/* Its sum, which is 0 if there is none. */
struct sample_sum review__heaviest_finding(const struct review *review);
/* The cache misses that huge pages might make shorter. */
struct sample_sum review__beyond_tlb(const struct review *review, const struct evidence **heaviest);
/* `type` points into the review's types. */
const struct suggestion *review__suggestion(const struct review *review,
					    struct type_usage *const *type);
void review__free(struct review *review);
