/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Samples by instruction, for each function, and what each of its instructions touches. */
#pragma once

#include "hist/type-hist.h"

struct code_hist {
	struct map_symbol function;
	/* Only the counts of this are used; their offsets are addresses. */
	struct type_hist counts;
};

typedef DT_VEC(struct code_hist) code_hists;

/* A row for each function that has code, and below it one for each instruction. */
void hists__sum_by_instruction(struct hists *sums, const struct profile *profile,
			       const struct event_group *group);
/* The heaviest first. */
void code_hists__build(code_hists *all, const struct profile *profile,
		       const struct event_group *group);
void code_hists__free(code_hists *all);

/* Of the samples of one event on one instruction. */
struct latency {
	struct latency_key {
		const struct dt_symbol *function;
		u64 address, event;
	} key;
	u64 sum, samples;
};

/* The profile was loaded with NEED_WEIGHT. */
struct dt_table profile__latencies(const struct profile *profile);
/* 0 for an instruction with no samples. */
u64 latencies__mean(const struct dt_table *latencies, const struct dt_symbol *function, u64 address,
		    u32 event);

struct annotation {
	struct dt_listing listing;
	struct data_loc_info *queries; /* one for each line */
};

bool annotation__build(struct annotation *annotation, const struct profile *profile,
		       const struct map_symbol *function, struct dt_error *error);
void annotation__free(struct annotation *annotation);
