/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The advice as a diff of the user's own source. It reads the units that use a struct (survey.h),
 * asks layout/ for the best order that they allow, edits the text (rewrite.c), and parses the
 * result.
 */
#pragma once

#include "cure/review.h"

struct patched {
	const char *name; /* of a struct or a variable */
	bool is_changed;
	const char *summary;	    /* what changes, or why nothing does */
	DT_VEC(const char *) notes; /* sentences */
};

struct patch {
	struct dt_text diff;
	DT_VEC(struct patched) all;
	const char *note; /* on all of it, or NULL */
	struct dt_arena arena;
};

/* After review__build(). `flags` are for the compiler, or NULL. Free the patch even if this fails.
 */
bool patch__build(struct patch *patch, const struct review *review, const char *flags,
		  struct dt_error *error);

static inline void patch__free(struct patch *patch)
{
	dt_vec_for_each(each, &patch->all)
		dt_vec__free(&each->notes);
	dt_vec__free(&patch->all);
	dt_text__free(&patch->diff);
	dt_arena__free(&patch->arena);
}
