/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys of --sort and --fields. A new key is one more row in sort.c. */
#pragma once

#include "hist/namesakes.h"

/* What a row is about: a hit, at its own location or at one in its call chain. */
struct subject {
	const struct hit_key *hit;
	const struct location *location;
	const struct profile *profile;
};

/* What its callers gave is for the hit's own location only. */
static inline const struct path *subject__path(struct subject s)
{
	return s.hit->path && s.location == profile__location(s.profile, s.hit->location) ?
		       s.hit->path :
		       s.location->path;
}

/* The profile has causes. */
static inline const char *subject__cause(struct subject s)
{
	return s.profile
		->causes[dt_container_of(s.hit, const struct hit, key) - s.profile->hits.at];
}

struct cell {
	struct dt_text *text;
	int width;
	u64 samples; /* of the row */
	bool is_verbose;
	const struct namesakes *namesakes; /* or NULL */
};

/* Subjects with equal identities share a row. */
struct identity {
	u64 words[3];
};

struct sort_key {
	const char *name, *alias, *header;
	unsigned int needs;
	int width; /* at least */
	struct identity (*identify)(struct subject subject);
	int (*compare)(struct subject a, struct subject b);
	void (*print)(struct subject subject, const struct cell *cell);
	int (*measure)(struct subject subject, bool is_verbose); /* NULL for a fixed width */
	bool names_type;
};

/* As in perf, the start of a name will do. */
const struct sort_key *sort_key__find(const char *name);
void sort_key__list(struct dt_text *names);
