/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a sample's perf_mem_data_src, in perf's words. */
#pragma once

#include "base/base.h"

struct source_name {
	char text[224];
};

/* What served an access, from the nearest. A miss does not say what came after it. */
enum memory_level {
	LEVEL_UNKNOWN,
	LEVEL_L1,
	LEVEL_L1_MISS,
	LEVEL_L2,
	LEVEL_FAR_CACHE,
	LEVEL_HITM,
	LEVEL_L3_MISS,
	LEVEL_RAM,
	MEMORY_LEVELS,
};

enum memory_level data_source__served_by(u64 source);
struct source_name data_source__level(u64 source);
struct source_name data_source__snoop(u64 source);
struct source_name data_source__tlb(u64 source);
struct source_name data_source__operation(u64 source);
struct source_name data_source__lock(u64 source);
/* Whether the data came from another CPU's modified line. Arm's "peer" does not say that. */
bool data_source__is_hitm(u64 source);
bool data_source__is_store(u64 source);
/* Whether its page was in no TLB. */
bool data_source__walks(u64 source);
/* Whether a load had to wait for a store that could not hand it the data. */
bool data_source__is_blocked(u64 source);
const char *memory_level__name(enum memory_level level);
