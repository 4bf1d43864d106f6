/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The use of each type in several recordings, for `layout`. It is summed by the names of members.
 * To show a type, one recording that has it is read again, and the sums replace its own.
 */
#pragma once

#include "cure/review.h"
#include "merge/member-ref.h"
#include "merge/names.h"
#include "merge/totals.h"
#include "merge/type-match.h"
#include "view/source.h"

/* A source line of a function. */
struct merged_site {
	u64 key;
	struct location location;
	struct source_line source;
	struct sample_sum sum;
};

struct merged_field {
	u64 key;
	struct member_ref place;
	const char *name;
	u64 size;
	struct sample_sum sum;
	u64 sole_writer;
	size_t writer_recording; /* that says so */
	DT_VEC(struct merged_site *) sites;
};

struct merged_touch {
	struct member_ref place;
	u64 place_key, size;
	u32 user;
	bool writes;
	double weight;		/* of its user, times its likelihood */
	size_t last_user;	/* counted over all recordings */
	double last_likelihood; /* for that */
};

struct merged_user {
	u64 key;
	double weight;
};

struct merged_type {
	const struct matched_type *matched;
	struct sample_sum sum;
	size_t nr_recordings, last_recording;
	/* The recording to show it from, which has the layout of the first. Its number is from 1. 0
	 * is for a type that `layout` does not list. */
	size_t home;
	u64 layout, size;
	exact_weight home_weight;
	bool is_shared_at_home;
	const char *shared_in; /* the first recording in which threads share it; or NULL */
	u32 line_size;
	u64 *starts;
	struct type_facts facts;
	size_t writer_recording; /* the heaviest in which it is shared */
	exact_weight writer_weight;
	DT_VEC(struct merged_field *) fields;
	DT_VEC(struct merged_touch *) touches;
	struct dt_table users;
};

/* A zeroed one is empty. */
struct merged_layouts {
	struct totals totals;
	DT_VEC(struct merged_type *) types;
	size_t nr_users;       /* of all types and recordings so far */
	bool keeps_first_home; /* else one with sharing, or a much heavier one, takes its place */
	struct type_matcher matcher;
	struct kept_names names;
	struct dt_map by_key;
	struct dt_arena arena;
};

/* The review lists all of its types. */
bool merged_layouts__add(struct merged_layouts *merged, const struct review *review,
			 struct dt_error *error);
/* After the last was added. Joins the layouts that are one type, and puts the heaviest first. */
void merged_layouts__sort(struct merged_layouts *merged);
void merged_layouts__free(struct merged_layouts *merged);

/* put-back.c. Gives a type of its home's review the sums, and returns it; NULL if it is not there.
 */
struct type_usage *merged_type__put_back(const struct merged_type *type,
					 const struct totals *totals, struct usage *home);
