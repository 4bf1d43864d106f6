/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The callers of a sample, from whichever of its fields tells them best. */
#pragma once

#include "hist/profile.h"

/* A sample, and where to look its addresses up. */
struct moment {
	struct profile *profile;
	const struct perf_sample *sample;
	const struct thread *thread;
	u64 when;
};

char level_of_cpumode(u8 cpumode);
struct location_key moment__locate(const struct moment *moment, char level, u64 ip);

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
void moment__read_chain(const struct moment *moment, bool unwinds, struct stack *stack);
/* At most this many callers at the sample's own level, each by an address within its call. */
void moment__read_callers(const struct moment *moment, u32 most, struct stack *stack);
