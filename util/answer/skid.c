// SPDX-License-Identifier: GPL-2.0-or-later
#include "answer/skid.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

bool dt_event__is_late(const struct dt_event *event, bool is_memory)
{
	static const struct dt_arch unknown = { .has_precise_events = true };
	const struct dt_arch *arch = event->arch ? event->arch : &unknown;

	switch (event->type) {
	case PERF_TYPE_SOFTWARE:
		return event->config == PERF_COUNT_SW_CPU_CLOCK ||
		       event->config == PERF_COUNT_SW_TASK_CLOCK;
	case PERF_TYPE_TRACEPOINT:
		return false;
	case PERF_TYPE_BREAKPOINT:
		return event->breakpoint_type != HW_BREAKPOINT_X && !arch->watches_before_access;
	default:
		if (event->precise_ip && arch->has_precise_events)
			return event->precise_ip == 1; /* Intel's PEBS is then off by just one */
		if (arch->has_exact_traces && event->has_latencies && !event->has_frequency)
			return false;
		/* Arm SPE, AMD IBS and probes name the very instruction, but do not mark their
		 * samples. */
		return !is_memory &&
		       (event->type < PERF_TYPE_MAX || event->has_frequency || event->period > 1);
	}
}
