/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which events report the instruction after the one that was running. */
#pragma once

#include "arch/arch.h"

/* The fields of a perf_event_attr that decide it. */
struct dt_event {
	u32 type, breakpoint_type;
	u64 config, period;
	unsigned int precise_ip;
	bool has_frequency, has_latencies;
	const struct dt_arch *arch; /* of the recorded machine; or NULL */
};

/* For a sample that is not marked as exact. `is_memory`: its data source names a load or store. */
bool dt_event__is_late(const struct dt_event *event, bool is_memory);
