/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Samples by offset, for each type of each object. */
#pragma once

#include "hist/hists.h"

struct offset_count {
	u64 offset;
	u64 samples, period; /* of this offset and all before it */
};

typedef DT_VEC(struct offset_count) offset_counts;

struct type_hist {
	const struct annotated_data_type *data_type;
	const struct dso *dso;
	offset_counts *by_member; /* of the event group */
	unsigned int nr_members;
};

typedef DT_VEC(struct type_hist) type_hists;

/* The heaviest first. With a name, only the types that have it. */
void type_hists__build(type_hists *all, const struct profile *profile,
		       const struct event_group *group, const char *name);
void type_hists__free(type_hists *all);

/* Indexes the rows below this one, so that any range of their offsets can be counted. */
struct type_hist type_hist__of_row(const struct hist_entry *row,
				   u64 (*offset_of)(const struct location *location));
void type_hist__free(struct type_hist *hist);
/* Less than 0 if `a` is the heavier. */
int type_hist__compare_weights(const struct type_hist *a, const struct type_hist *b);

/* What one member of the group has in [start, end). */
struct stat_entry type_hist__count(const struct type_hist *hist, unsigned int member, u64 start,
				   u64 end);
