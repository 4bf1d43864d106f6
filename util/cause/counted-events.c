// SPDX-License-Identifier: GPL-2.0-or-later
/* An event that counts misses or faults says its own cause. */
#include "cause/cause.h"

#include <linux/perf_event.h>

static enum cause cause_of_cache_event(u64 config)
{
	u8 cache = (u8)config;

	if ((u8)(config >> 16) != PERF_COUNT_HW_CACHE_RESULT_MISS)
		return CAUSE_UNKNOWN;
	return cache == PERF_COUNT_HW_CACHE_DTLB ? CAUSE_TLB_MISS :
	       cache == PERF_COUNT_HW_CACHE_L1D || cache == PERF_COUNT_HW_CACHE_LL ?
						   CAUSE_CACHE_MISS :
						   CAUSE_UNKNOWN;
}

enum cause evsel__cause(const struct evsel *evsel)
{
	u32 config = (u32)evsel->config; /* the upper half names a hybrid CPU's PMU */

	if (evsel->type == PERF_TYPE_HW_CACHE)
		return cause_of_cache_event(config);
	if (evsel->type == PERF_TYPE_HARDWARE && config == PERF_COUNT_HW_CACHE_MISSES)
		return CAUSE_CACHE_MISS;
	if (evsel->type == PERF_TYPE_SOFTWARE &&
	    (config == PERF_COUNT_SW_PAGE_FAULTS || config == PERF_COUNT_SW_PAGE_FAULTS_MIN ||
	     config == PERF_COUNT_SW_PAGE_FAULTS_MAJ))
		return CAUSE_PAGE_FAULT;
	return CAUSE_UNKNOWN;
}
