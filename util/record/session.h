/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads a recording in two passes. The first gathers the records about tasks and maps, which are
 * few, sorts them by time and builds the machine's whole history. The second streams the samples
 * past that history in any order, so that they are never kept or sorted.
 */
#pragma once

#include "record/allocations.h"
#include "record/deferred.h"
#include "symbol/machine.h"

struct session {
	struct perf_file file;
	struct machine machine;
	struct allocations allocations;
	struct deferred_chains deferred;
	u64 start_time, end_time; /* near its ends, and known before the samples are read; or 0 */
	u64 nr_samples, first_time, last_time;
	bool has_kernel_samples;
	u64 lost_samples, lost_records, unknown_samples;
	bool is_timed; /* else a record's number stands for its time */
};

bool session__open(struct session *session, const char *path, bool force,
		   struct progress_hook progress, struct dt_error *error);
/* A live session gets its records in batches, and keeps only the history between them. */
bool session__open_live(struct session *session, struct dt_error *error);
bool session__feed(struct session *session, const void *records, size_t size,
		   struct dt_error *error);
void session__close(struct session *session);

/* `when` is the moment to give to the machine's look-ups. */
typedef void sample_fn(void *context, const struct perf_sample *sample, u64 when);

bool session__read_samples(struct session *session, sample_fn *visit, void *context,
			   struct dt_error *error);

static inline bool session__is_cut_short(const struct session *session)
{
	return session->file.is_unfinished ||
	       evlist__has_mark(&session->file.evlist, EVENT_CUT_SHORT);
}

/* In nanoseconds since 1970, by the file's date; 0 if there is none. After the samples were read.
 */
static inline u64 session__time_of_day(const struct session *session, u64 time)
{
	return time && session->file.modified ?
		       session->file.modified -
			       DT_MIN(session->last_time - time, session->file.modified) :
		       0;
}

/* sample-fields.c: whether any event records this PERF_SAMPLE_* field. */
bool session__has_field(const struct session *session, u64 field);
/* Whether registers give addresses, or gave them while the samples were recorded. */
bool session__has_registers(const struct session *session);
/* Whether the samples have data addresses, or the registers that give them. */
bool session__has_addresses(const struct session *session);
/* Whether the samples say who called their functions. */
bool session__has_callers(const struct session *session);
bool session__has_short_stacks(const struct session *session);
