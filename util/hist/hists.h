/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of a report for one event, or for one group of events side by side. */
#pragma once

#include "hist/format.h"

/* Events that are shown together. */
struct event_group {
	struct evsel **members;
	unsigned int count;
	const char *name;
	bool is_plural; /* it is, or was recorded as, a group */
};

typedef DT_VEC(struct event_group) event_groups;

enum grouping {
	GROUP_AS_RECORDED,
	GROUP_ALL,
	GROUP_NONE,
};

/* Events with no samples are left out if `skips_empty`. Memory comes from the profile's arena. */
void profile__group_events(struct profile *profile, enum grouping grouping, bool skips_empty,
			   event_groups *groups);
/* The event's place in the group, or -1. */
int event_group__find(const struct event_group *group, u32 event);

struct stat_entry {
	u64 samples, period;
	u64 children; /* the period of all samples with the row in their call chain */
};

struct hist_entry {
	struct subject subject;
	struct stat_entry *stats;	   /* for each member of the group */
	DT_VEC(struct hist_entry *) below; /* in a hierarchy, by the next key */
	DT_VEC(const struct hit *) hits;   /* with NEED_CHAINS, those of the first member */
	const struct hists *hists;
	const struct hit *last_counted;
};

struct hists {
	const struct profile *profile;
	const struct format *format;
	const struct event_group *group;

	struct hist_entry root; /* its stats are of all rows together */
	DT_VEC(struct hist_entry *) all;
	struct dt_arena arena;
};

/* Without `is_hierarchy` all rows are directly below the root. */
void hists__build(struct hists *hists, const struct profile *profile, const struct format *format,
		  const struct event_group *group, bool is_hierarchy);
void hists__free(struct hists *hists);
