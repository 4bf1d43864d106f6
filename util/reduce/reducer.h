/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stands between perf and the recording. perf writes samples with registers and a copy of the stack
 * to a file in memory. This reads them while the program runs, and writes samples with a call chain
 * and a data address, so that none of the program's data reaches a disk.
 *
 *	perf ─► raw-records ─► processes, code-files ─► samples ─► writer ─► perf.data
 */
#pragma once

#include "reduce/raw-records.h"
#include "reduce/samples.h"
#include "reduce/writer.h"

struct reducer_setup {
	int input, output; /* descriptors of perf's file and of the recording */
	struct added_fields added;
	int compression;      /* zstd's level, or 0 */
	bool lists_build_ids; /* in the header */
	struct code_files *files;
};

struct reducer {
	struct reducer_setup setup;
	bool has_started; /* perf has written its header */
	struct perf_file header;
	struct raw_records raw;
	struct processes processes;
	struct sample_reducer samples;
	struct writer writer;
	struct dt_map segments;
	u64 swept_at;
	s32 own_pids[2]; /* this process and perf, whose work is no part of the system's */

	u64 nr_samples, nr_lost, first_time, last_time;
	bool is_whole; /* perf finished its file, and so neither failed nor was killed */
};

/* Takes what perf has written so far. A failure to write shows in `writer.cause`. */
bool reducer__advance(struct reducer *reducer, struct dt_error *error);
/*
 * Follows perf's end. If perf could not write its features, they are taken from `trial`, which it
 * recorded with the same events. `command` is for the header.
 */
bool reducer__finish(struct reducer *reducer, const struct perf_file *trial, char *const *command,
		     struct dt_error *error);
void reducer__free(struct reducer *reducer);
