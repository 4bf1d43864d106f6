/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fields of a sample, whose presence and order its event's sample_type gives. */
#pragma once

#include "record/perf-file.h"

/* The registers that a sample holds, by perf's numbers. */
struct sampled_regs {
	u64 mask; /* 0 if it has none, or those of a 32-bit program */
	struct dt_cursor words;
};

bool sampled_regs__get(const struct sampled_regs *regs, unsigned int number, u64 *value);

#define BRANCH_ENTRY_SIZE 24

struct perf_sample {
	struct evsel *evsel;
	u64 ip, time, addr, period, weight, data_src, cgroup;
	u64 stack_top; /* the word that the user's stack pointer points to; 0 where not recorded */
	s32 pid, tid, cpu; /* -1 where not recorded */
	u32 marks;	   /* see reduced.h */
	u8 cpumode;
	bool is_exact;
	bool is_precise; /* hardware chose its instruction, so its registers may be of another
			    moment */
	bool is_fetch;	 /* it is a fault on the instruction's own bytes, not on its data */
	const struct tracepoint *tracepoint; /* NULL unless it is of one that we know */
	struct dt_cursor raw;
	struct dt_cursor callchain; /* addresses and PERF_CONTEXT_* marks, innermost first */
	struct dt_cursor calls;	    /* LBR's call stack: entries that start with a call's address */
	struct dt_cursor stack;	    /* from the user's stack pointer on */
	struct sampled_regs user_regs;
	struct sampled_regs regs;  /* at the interrupt, in the kernel too */
	struct dt_cursor counters; /* for perf_sample__next_counter() */
	u64 nr_counters;
};

/* Returns NULL, or what is wrong. `evsel` stays NULL for a sample of no known event. */
const char *perf_sample__parse(struct perf_sample *sample, const struct perf_file *file,
			       const struct record *record);
/* With leader sampling, a sample holds the running total of each event of the group. */
bool perf_sample__next_counter(struct perf_sample *sample, u64 *id, u64 *value);

/* These are for any record of the kernel's, and return 0 if it does not say. */
u64 record__time(const struct record *record, const struct evlist *evlist);
s32 record__pid(const struct record *record, const struct evlist *evlist);
