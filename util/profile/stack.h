/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The callers of a sample, from whichever of its fields tells them best. */
#pragma once

#include "profile/answers.h"

/* A sample that is being counted. */
struct sample_context {
	struct counts *counts;
	const struct answers *answers; /* NULL while only locations are added */
	struct resolver *resolver;
	bool skips_non_memory; /* `mem report` has memory events to show */

	const struct perf_sample *sample;
	const struct thread *thread;
	u64 when, address; /* the second is of its data, or 0 */
	struct location_key location;
	const struct data_loc_info *query; /* about that location; zeroed if there was none */
};

/* For `script`. One that waits for its callers has the index of its chain in place of a hit. */
void sample_context__log(const struct sample_context *at, u32 hit, bool is_waiting);
char level_of_cpumode(u8 cpumode);
struct location_key sample_context__locate(const struct sample_context *at, char level, u64 ip);

#define MAX_CHAIN 256

struct stack {
	struct location_key frames[MAX_CHAIN];
	u32 count;
	bool may_skip; /* it is from frame pointers, which functions with no frame are missing from
			*/
	/* Hardware chose the instruction, and the interrupt came later, perhaps in another call. */
	bool is_later;
};

/* All frames for a call graph, the sampled one first. Only with `unwinds` is a stack copy read. */
void sample_context__read_chain(const struct sample_context *at, bool unwinds, struct stack *stack);
/* At most this many callers at the sample's own level, each by an address within its call. */
void sample_context__read_callers(const struct sample_context *at, u32 most, struct stack *stack);
/* The same for the user's code that a sample in the kernel has interrupted. */
void sample_context__read_user_callers(const struct sample_context *at, u32 most,
				       struct stack *stack);
