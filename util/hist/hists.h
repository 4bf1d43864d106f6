/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one way to sum a profile: a tree of rows, for one event or for a group of events side by
 * side. A report splits it by its sort keys; type-hist.h, code-hist.h and usage.h by keys of their
 * own.
 */
#pragma once

#include "hist/format.h"

/* What the browser has narrowed a sum to. A zeroed one leaves all. */
struct zoom {
	const struct dso *dso;
	const struct thread *thread;
	bool is_in_kernel;
};

/* Events that are shown together. */
struct event_group {
	struct evsel **members;
	unsigned int count;
	const char *name;
	bool is_plural; /* it is, or was recorded as, a group */
	struct zoom zoom;
};

typedef DT_VEC(struct event_group) event_groups;

enum grouping {
	GROUP_AS_RECORDED,
	GROUP_ALL,
	GROUP_NONE,
};

/* Events with no samples are left out if `skips_empty`. Memory comes from the resolver's arena. */
void profile__group_events(const struct profile *profile, enum grouping grouping, bool skips_empty,
			   event_groups *groups);
/* The event's place in the group, or -1. */
int event_group__find(const struct event_group *group, u32 event);

struct stat_entry {
	u64 samples, period;
	u64 in_kernel, in_user; /* parts of the period */
	u64 children;		/* the period of all samples with the row in their call chain */
};

struct hist_entry {
	struct subject subject;
	struct sample_sum sum;		   /* of all members of the group together */
	struct stat_entry *stats;	   /* for each member */
	DT_VEC(struct hist_entry *) below; /* in a hierarchy, by the next key */
	DT_VEC(const struct hit *) hits;   /* with NEED_CHAINS, those of the first member */
	const struct hists *hists;
	const struct hit *heaviest, *last_counted;
};

struct hists {
	const struct profile *profile;
	const struct format *format; /* of a report; else NULL */
	const struct event_group *group;

	bool is_hierarchy;

	struct hist_entry root; /* its stats are of all rows together */
	DT_VEC(struct hist_entry *) all;
	struct dt_arena arena;
};

/* What makes a row. */
struct splitter {
	unsigned int nr_keys;
	/* Returns false, for the first key, to leave the subject out. */
	bool (*identify)(void *context, struct subject subject, unsigned int key,
			 struct identity *identity);
	void *context;
	bool is_flat;	   /* all rows are directly below the root; else each key has a level */
	bool has_children; /* a hit also counts for the locations in its call chain */
};

/* sum.c. Rows are in the order of their first hits. */
void hists__sum(struct hists *hists, const struct profile *profile, const struct event_group *group,
		const struct splitter *splitter);
/* The rows of a report, in its order. */
void hists__build(struct hists *hists, const struct profile *profile, const struct format *format,
		  const struct event_group *group, bool is_hierarchy);
void hists__free(struct hists *hists);

/* Which rows a view shows, and what their percentages are of. */
struct row_limits {
	double percent;
	size_t most;	  /* under one row; 0 for all */
	bool is_relative; /* to what the filters leave */
};

u64 stat_entry__value(const struct stat_entry *stat, enum number number);
bool hists__has_children(const struct hists *hists);
/* The period that is 100% for this member of the group. */
u64 hists__total(const struct hists *hists, unsigned int member, const struct row_limits *limits);
/* `rank` is its place among its neighbours. In a group, a row stays if any event reaches the limit.
 */
bool hist_entry__is_shown(const struct hist_entry *entry, size_t rank,
			  const struct row_limits *limits);
/* Adds the printable text of one of its keys, uncut and unpadded. */
void hist_entry__add_key(const struct hist_entry *entry, const struct sort_key *key,
			 bool is_verbose, struct dt_text *text);
