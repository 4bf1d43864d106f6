/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Why a path takes time. A cause is inferred from the samples. A new one is a file that defines
 * cause_NAME(), and a row in CAUSES.
 */
#pragma once

#include "cause/sharing/sharing.h"
#include "hist/objects.h"
#include "hist/path-usage.h"

/* The first that holds is taken. */
#define CAUSES(row)                                                         \
	row(CAUSE_SHARING, cause_sharing) row(CAUSE_WORKING, cause_working) \
		row(CAUSE_CACHE_MISS, cause_cache_miss)

#define CAUSE_CONSTANT(constant, function) constant,
enum cause {
	CAUSE_UNKNOWN,
	CAUSES(CAUSE_CONSTANT)
};

/* Only sharing is told of a lighter path. */
#define MIN_CAUSE_PERCENT 2.0

/* The sums that causes are inferred from. */
struct observations {
	struct usage usage;
	struct path_usages paths; /* if the profile has them */
	struct object_counts object_counts;
	struct sharing sharing;
};

/* It is about a path, or else about a whole finding of sharing. */
struct diagnosis {
	const struct usage *usage;
	enum cause cause;
	const struct finding *finding; /* with CAUSE_SHARING */
	const struct path_usage *path; /* or NULL, and then so is the rest */
	enum dt_pattern pattern;       /* that most of its weight has */
	const struct path_site
		*site;		 /* the heaviest with that, in the heaviest function that has one */
	struct type_usage *type; /* the struct that its hottest code touches, or NULL */
	const struct objects *objects; /* or NULL */
};

/* Each says whether it holds for the path, and may add its grounds. */
#define CAUSE_FUNCTION(constant, function) \
	bool function(struct diagnosis *diagnosis, const struct observations *seen);
CAUSES(CAUSE_FUNCTION)

struct diagnosis diagnose(const struct path_usage *path, const struct observations *seen);
/* The struct that the path's hottest code touches, if `layout` would list it; else NULL. */
struct type_usage *path_usage__struct(const struct path_usage *path, const struct usage *usage);
/* Whether it is heavy enough, and of a pattern, for its place in the caches to matter. */
bool diagnosis__depends_on_caches(const struct diagnosis *diagnosis);

enum dt_pattern path_site__pattern(const struct path_site *site);
/* One word for JSON, and a sentence. */
const char *pattern__name(enum dt_pattern pattern);
const char *pattern__sentence(enum dt_pattern pattern);

static inline bool diagnosis__has_addresses(const struct diagnosis *diagnosis)
{
	return diagnosis->objects && diagnosis->objects->samples >= FEW_ADDRESSES;
}

static inline bool diagnosis__is_far(const struct diagnosis *diagnosis)
{
	return diagnosis->objects &&
	       objects__are_far(diagnosis->objects, &diagnosis->usage->profile->session->file);
}
