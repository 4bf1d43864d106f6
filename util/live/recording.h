/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of `record`: perf, the reducer beside it, and what becomes of the result. */
#pragma once

#include "live/record-output.h"
#include "live/recorder.h"
#include "reduce/reducer.h"

struct recording {
	struct recorder *recorder;
	struct record_output output;
	struct kept_files kept;
	struct code_files files;
	struct reducer reducer;
	int raw;	/* perf's file, in memory */
	int control[2]; /* a pipe for commands to perf */
	bool has_failed, is_full;
	struct dt_error failure;

	/* The result. */
	bool is_saved;
	int killed_by;	  /* the signal that ended perf before the program, or 0 */
	size_t nr_pruned; /* copies of earlier builds that were removed */
};

/* Does all that can fail before the command runs, and makes the command for perf. */
bool recording__prepare(struct recording *recording, struct recorder *recorder,
			struct dt_error *error);
/*
 * Returns perf's status, or -1. Where the status is perf's and yet nothing was saved, the error
 * says why; else it is empty. `command_line` is for the header.
 */
int recording__run(struct recording *recording, char *const *command_line, struct dt_error *error);
void recording__free(struct recording *recording);
