/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What would make some data cost less. A cure is a proposal: nothing here measures it. A new one is
 * a file that defines a cure_kind, and a row in CURES.
 */
#pragma once

#include "cause/cause.h"
#include "layout/suggestion.h"

/* The first that fits is taken. */
#define CURES(row)                                                                                 \
	row(cure_see_finding) row(cure_part_members) row(cure_pad_objects) row(cure_align_objects) \
		row(cure_separate_objects) row(cure_split_data) row(cure_less_work)                \
			row(cure_reorder) row(cure_own_array) row(cure_shrink) row(cure_prefetch)

struct review;

#define MAX_LINKS 4

struct cure {
	const struct cure_kind *kind; /* NULL if none fits */
	struct diagnosis diagnosis;
	struct dt_text words; /* printable: its grounds, and what to change */
	double gain;	      /* the percentage of the profile that it could save at most */
	bool is_gain_known; /* a share of anything but time is no bound on the time that is saved */
	const void *subject; /* two cures with one subject and the same words are one; or NULL */
	const struct path *chain[MAX_LINKS + 1]; /* loads that wait for each other, and then NULL */
};

struct cure_kind {
	const char *name; /* in JSON */
	enum cause cause;
	/* Fills the cure and returns true, or leaves it as it is. */
	bool (*propose)(struct cure *cure, const struct review *review);
	const char *command; /* that goes on with the struct; NULL where the code tells more */
};

#define DECLARE_CURE(kind) extern const struct cure_kind kind;
CURES(DECLARE_CURE)

/* The caller frees the words. */
struct cure cure__find(struct diagnosis diagnosis, const struct review *review);
struct cure cure__of_finding(const struct finding *finding, const struct usage *usage);

/* For a cure that changes the struct. It sets the gain, unless that is too small. */
bool cure__saves(struct cure *cure, double before, double after);
/* The struct's new order, if its code was read and that gains anything; else NULL. */
const struct suggestion *cure__new_order(const struct cure *cure, const struct review *review);
/* Whether it is for a whole finding whose fields lie in this way. */
bool cure__is_for(const struct cure *cure, enum placement_kind placement);
