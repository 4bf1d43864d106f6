/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The profiles of several recordings as one, for `report`. It holds copies of what sort keys and
 * call graphs read, so each recording can be closed once it is added. Whatever has one name is
 * one, so its memory follows the distinct code.
 */
#pragma once

#include "merge/names.h"
#include "merge/shape.h"
#include "merge/type-match.h"

struct merged_profile {
	struct profile profile;
	/* What the profile refers to. */
	struct session session; /* only events, cgroups and lost samples */
	struct resolver resolver;
	struct counts counts; /* only frames */
	struct dt_table hits;
	DT_VEC(struct location) locations;
	DT_VEC(const struct merged_place *) location_places;
	DT_VEC(struct map_symbol) calls;

	struct dt_table location_keys, call_keys;
	struct dt_map paths, threads, places;
	struct dt_map first_places; /* by matched_type */
	size_t nr_recordings;
	struct shapes shapes;
	struct kept_names names;
	struct type_matcher types;
};

/* `needs` are those of the report's columns. Data addresses cannot be among them. */
void merged_profile__init(struct merged_profile *merged, const struct profile_options *options,
			  unsigned int needs);
bool merged_profile__add(struct merged_profile *merged, const struct profile *profile,
			 struct dt_error *error);
/* After the last was added. */
const struct profile *merged_profile__finish(struct merged_profile *merged);
void merged_profile__free(struct merged_profile *merged);
