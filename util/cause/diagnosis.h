/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Why one path is hot, and what would make it less so. The kind of trouble comes from how the
 * code goes through memory. The remedy also takes the objects that were seen, the loads that wait
 * for each other, and what a new order of the struct would gain.
 */
#pragma once

#include "hist/objects.h"
#include "hist/path-usage.h"
#include "layout/suggestion.h"

#define MAX_LINKS 4
/* A lighter path gets no remedy. */
#define MIN_REMEDY_PERCENT 2.0

enum trouble {
	TROUBLE_DIRECT,	 /* the code is handed the object */
	TROUBLE_POINTER, /* it has just loaded the pointer to it */
	TROUBLE_LOOKUP,
	TROUBLE_SWEEP,
	TROUBLE_CHAIN,
	TROUBLE_SWITCH,
	TROUBLE_BULK,
	TROUBLE_ATOMIC,
	TROUBLES,
};

enum remedy {
	REMEDY_UNKNOWN,
	REMEDY_NONE, /* it fits in the cache */
	REMEDY_SHARING,
	REMEDY_REORDER,
	REMEDY_OWN_ARRAY,
	REMEDY_PREFETCH,
	REMEDY_SHRINK,
	REMEDIES,
};

struct diagnosis {
	enum trouble trouble;
	const struct path_site
		*site; /* the heaviest of that kind in the heaviest function that has one */

	enum remedy remedy;
	double gain;	    /* the percentage of the profile that it could save at most */
	bool is_gain_known; /* a share of anything but time is no bound on the time that is saved */
	bool is_suspect;    /* for REMEDY_SHARING: there are no addresses to show it */
	const struct type_usage *type; /* the struct that the site touches, or NULL */
	/* Lines for REMEDY_REORDER. Bytes of an object for REMEDY_OWN_ARRAY and REMEDY_SHRINK. */
	double before, after;
	/* For REMEDY_PREFETCH: each of these loads waits for the one before. */
	struct link {
		const struct path_usage *path;
		const struct path_site *site;
	} links[MAX_LINKS];
	unsigned int nr_links;
	enum trouble start; /* of the first of them */
};

struct symptoms {
	const struct advisor *advisor;
	const struct path_usages *paths;
	const struct object_counts *object_counts;
};

/* The struct that the path's hottest code touches, if `layout` would list it; else NULL. */
struct type_usage *path_usage__struct(const struct path_usage *path, const struct usage *usage);
/* A remedy that changes that struct is found only after usage__read_code() for it. */
struct diagnosis diagnose(const struct path_usage *path, const struct symptoms *symptoms);
