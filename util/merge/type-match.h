/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which types of different recordings are one. Two layouts fit if they have one name, and half of
 * the members of the smaller have namesakes in the other, so a struct may change between builds.
 * Two that one build or one recording has are never one. A later recording may show that, or have
 * a better fit, so each layout is summed by itself, and they are matched after the last.
 */
#pragma once

#include "profile/profile.h"

/* One layout of a type, as the first recording that has it knows it. */
struct matched_type {
	struct annotated_data_type data_type; /* which has no dt_type */
	struct type_origin origin;
	u64 layout;		       /* its merge key; 0 if it has no type */
	size_t serial;		       /* in the order in which they were added */
	DT_VEC(u64) members;	       /* the hashes of their names, sorted */
	DT_VEC(u64) owners;	       /* the keys of the builds and recordings that have it */
	struct matched_type *namesake; /* the one before it with its name */
	/* Of the layouts that are one type. */
	struct matched_type *first, *next;
	bool is_ambiguous; /* it fits two types equally well, so it joins neither */
};

/* A zeroed one is empty. */
struct type_matcher {
	DT_VEC(struct matched_type *) all;
	struct dt_map by_layout, by_owner;
	struct dt_map by_name; /* the last of each */
	struct dt_arena arena;
};

/* `type` is NULL for those in parentheses. `recording` is its number. */
struct matched_type *type_matcher__add(struct type_matcher *matcher, struct dt_type *type,
				       const char *name, bool has_offsets, size_t recording);
/* Notes that the code of this object uses the layout. `dso` may be NULL. */
void type_matcher__add_user(struct type_matcher *matcher, struct matched_type *type,
			    const struct dso *dso);
/* After the last was added. It sets `first` in each. */
void type_matcher__match(struct type_matcher *matcher);
void type_matcher__free(struct type_matcher *matcher);
