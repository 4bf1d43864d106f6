/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The events of a recording. */
#pragma once

#include "arch/arch.h"
#include "base/cursor.h"
#include "base/hash.h"
#include "base/vec.h"
#include "record/reduced.h"

#define MAX_EVENTS 65535

/* What its samples stand for. Shares come from the last of these that a recording has. */
enum event_kind {
	EVENT_OTHER,
	EVENT_MEMORY, /* accesses, each with its data source */
	EVENT_CYCLES,
	EVENT_TIMER,
};

struct evsel {
	char *name;
	char *group_name; /* of a group's leader; may be NULL */
	u32 index;
	u32 leader;	/* an index; its own if it is in no group */
	u32 nr_members; /* of a leader, itself included */

	/* From its perf_event_attr. */
	u32 type;
	u64 config, period, sample_type, read_format, branch_sample_type, regs_user, regs_intr,
		flags;
	u64 config1, config2;
	u32 breakpoint_type, stack_size;
	u16 reduced_version, marks; /* see reduced.h; 0 in what perf wrote */

	/* See event-kind.h. */
	enum event_kind kind;
	struct evsel *first_twin; /* after evlist__merge_twins() */
	bool counts_time;	  /* its periods add up to CPU time, wherever its samples fall */

	u64 nr_throttles;
	u64 total_cost;	     /* of its samples, as in a hit_tally */
	u64 sampled_latency; /* the plain sum over its samples, with 1 for each that has none */
	u64 nr_samples, total_period; /* within --time and --cpu */
	u64 nr_late;		      /* samples that report the instruction after */
};

struct evlist {
	DT_VEC(struct evsel *) evsels;
	struct dt_map by_id;
};

/* Adds the event of a perf_event_attr of any size. Returns NULL if that is too short. */
struct evsel *evlist__add(struct evlist *evlist, struct dt_cursor attr, struct dt_cursor ids);
/* Names the events that the recording did not. */
void evlist__name_events(struct evlist *evlist);
/* Takes the body of a PERF_RECORD_THROTTLE. */
void evlist__note_throttle(struct evlist *evlist, struct dt_cursor body);
void evlist__free(struct evlist *evlist);
/* The option of `perf inject` that turns a trace into samples. */
const char *evlist__decoding_option(const struct evlist *evlist);

bool evsel__has_sample_ids(const struct evsel *evsel);
/* It tracks tasks and maps, and never samples. */
bool evsel__is_dummy(const struct evsel *evsel);
/* cpu-clock or task-clock, whose period is in nanoseconds. */
bool evsel__is_timer(const struct evsel *evsel);
/* Whether a sample that is not marked as exact reports the instruction after the one that ran. */
bool evsel__skids(const struct evsel *evsel, const struct dt_arch *arch, u64 data_src);
/* In samples each second; 0 if it has a fixed period. */
u64 evsel__frequency(const struct evsel *evsel);
bool evsel__is_inherited(const struct evsel *evsel);
/* It was opened for a command that perf started. */
bool evsel__starts_at_exec(const struct evsel *evsel);
/* The number of `p`s in cycles:pp. */
unsigned int evsel__precision(const struct evsel *evsel);
/* Bits for the user, the kernel, the idle task and the host. They are only for comparing. */
u64 evsel__excluded_modes(const struct evsel *evsel);

bool evlist__has_mark(const struct evlist *evlist, enum event_mark mark);
/* One of the numbers among the marks. */
u32 evlist__marked_number(const struct evlist *evlist, unsigned int shift, u32 mask);
/* Whether no event samples the kernel, as for a user who may not. */
bool evlist__excludes_kernel(const struct evlist *evlist);
