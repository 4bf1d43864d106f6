// SPDX-License-Identifier: GPL-2.0-or-later
#include "skid.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

bool dt_event__is_late(const struct dt_event *event, bool is_memory)
{
	switch (event->type) {
	case PERF_TYPE_SOFTWARE:
		return event->config == PERF_COUNT_SW_CPU_CLOCK ||
		       event->config == PERF_COUNT_SW_TASK_CLOCK;
	case PERF_TYPE_TRACEPOINT:
		return false;
	case PERF_TYPE_BREAKPOINT: /* a watchpoint traps after the access */
		return event->breakpoint_type != HW_BREAKPOINT_X;
	default:
		if (event->precise_ip)
			return event->precise_ip == 1; /* Intel's PEBS is then off by just one */
		/* Arm SPE, AMD IBS and probes name the very instruction, but do not mark their
		 * samples. */
		return !is_memory &&
		       (event->type < PERF_TYPE_MAX || event->has_frequency || event->period > 1);
	}
}
