/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Cures as edits of the user's own source: a new layout, a prefetch, or huge pages. Each change
 * stands alone, so any selection of them gives a diff that applies and compiles. Set conflicts and
 * split accesses have no edit, since no real program was found that they slow down.
 */
#pragma once

#include "cure/review.h"
#include "source/selection.h"

#define DEFAULT_DISTANCE 64
#define MAX_DISTANCE 4096

enum change_kind {
	CHANGE_LAYOUT,
	CHANGE_PREFETCH,
	CHANGE_HUGE_PAGES,
};

/* A change, or why there is none. */
struct patched {
	enum change_kind kind;
	const char *name; /* of a struct or a variable, or a file and line */
	u64 owner;	  /* its bit in a selection; 0 if nothing changes */
	const char *summary;
	DT_VEC(const char *) notes; /* sentences */
};

struct patch_options {
	const char *flags; /* for the compiler, or NULL */
	bool only_layout;
	bool is_for_trials; /* each change will be measured, so it may be less likely to pay */
	/* Lines to prefetch for, as FILE:LINE, in place of all that the causes suggest. */
	char *const *lines;
	size_t nr_lines;
};

struct patch {
	DT_VEC(struct patched) all;
	const char *note; /* on all of it, or NULL */
	struct program_source *source;
};

/* type-facts.c. Completes the facts of the review's types, where that is not done. */
void patch__find_facts(const struct review *review);
/* After review__build(). Free the patch even if this fails. */
bool patch__build(struct patch *patch, const struct review *review,
		  const struct patch_options *options, struct dt_error *error);
/* Adds the unified diff of the selected changes. */
bool patch__add_diff(const struct patch *patch, const struct selection *selection,
		     struct dt_text *diff, struct dt_error *error);
void patch__free(struct patch *patch);

static inline struct selection selection__of(u64 owners, unsigned int distance)
{
	struct selection selection = { .owners = owners };

	for (size_t i = 0; i < MAX_CHANGES; i++)
		selection.distances[i] = (u16)distance;
	return selection;
}

static inline struct selection patch__select_all(const struct patch *patch, unsigned int distance)
{
	struct selection selection = selection__of(0, distance);

	dt_vec_for_each(each, &patch->all)
		selection.owners |= each->owner;
	return selection;
}

static inline const char *change_kind__name(enum change_kind kind)
{
	return kind == CHANGE_LAYOUT   ? "layout" :
	       kind == CHANGE_PREFETCH ? "prefetch" :
					 "huge_pages";
}
