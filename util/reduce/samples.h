/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a sample's registers and stack into its callers and its data address, and drops them. */
#pragma once

#include "base/text.h"
#include "reduce/processes.h"

/* What `record` itself asked perf for. What the user asked for stays in the recording. */
struct added_fields {
	bool stack, user_regs, intr_regs;
};

struct sample_reducer {
	struct added_fields added;
	const struct dt_arch *arch; /* or NULL */
	struct code_files *files;
	struct dt_text result; /* the last record that was reduced */
};

/* Changes an event's perf_event_attr to that of its reduced samples. */
void reduce_event(const struct sample_reducer *reducer, const struct evsel *evsel,
		  struct raw_bytes *attr);
/* Returns the data address, or 0. */
u64 reduce_sample(struct sample_reducer *reducer, const struct record *record,
		  const struct perf_sample *sample, struct process *process);
/* For a record of type RECORD_CALLCHAIN_DEFERRED. */
void reduce_deferred_chain(struct sample_reducer *reducer, const struct record *record,
			   const struct process *process);
