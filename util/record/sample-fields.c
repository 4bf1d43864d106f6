// SPDX-License-Identifier: GPL-2.0-or-later
/* What the samples of a recording can tell. */
#include "record/session.h"

#include <linux/perf_event.h>

/* A copy of the stack up to this size is there for paths, and too short for a call graph. */
#define SHORT_STACK 1024

bool session__has_field(const struct session *session, u64 field)
{
	dt_vec_for_each(evsel, &session->file.evlist.evsels) {
		/* Beside registers, even the timer is asked for addresses, which stay 0. */
		bool is_empty =
			evsel__is_timer(*evsel) &&
			((*evsel)->reduced_version ||
			 (*evsel)->sample_type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR)) &&
			field & (PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC);

		if ((*evsel)->sample_type & field && !is_empty)
			return true;
	}
	return false;
}

bool session__has_short_stacks(const struct session *session)
{
	dt_vec_for_each(evsel, &session->file.evlist.evsels) {
		if ((*evsel)->sample_type & PERF_SAMPLE_STACK_USER &&
		    (*evsel)->stack_size <= SHORT_STACK)
			return true;
	}
	return evlist__has_mark(&session->file.evlist, EVENT_UNWOUND);
}

bool session__has_registers(const struct session *session)
{
	return session__has_field(session, PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR) ||
	       evlist__has_mark(&session->file.evlist, EVENT_COMPUTES_ADDRESSES);
}

bool session__has_addresses(const struct session *session)
{
	return session__has_registers(session) || session__has_field(session, PERF_SAMPLE_ADDR);
}

bool session__has_callers(const struct session *session)
{
	return session__has_field(session, PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
}
