/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The second stage of a profile: for each location that was counted, its symbol, and what the
 * engine says that it touches.
 */
#pragma once

#include "profile/counts.h"

struct answered_location {
	struct map_symbol sampled;  /* where the sample says */
	struct map_symbol blamed;   /* the instruction that the type is for */
	struct data_loc_info query; /* its object is NULL unless the engine was asked */
	bool is_shown;		    /* by the filters on objects and symbols */
};

struct answers {
	DT_VEC(struct answered_location) all; /* in the order of the counts' locations */
};

/* Adds those that are new in the counts. */
bool answers__add(struct answers *answers, const struct counts *counts, struct resolver *resolver,
		  struct dt_error *error);

/* The query about the location with this number; a zeroed one if there is none yet. */
static inline const struct data_loc_info *answers__query(const struct answers *answers, u32 number)
{
	static const struct data_loc_info none;

	return number <= answers->all.count ? &answers->all.at[number - 1].query : &none;
}
