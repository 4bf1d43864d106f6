/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Chooses the command for perf. Each way to record is tried with the user's options, on a command
 * that does nothing, and the first that works is taken.
 */
#pragma once

#include "live/sample-size.h"
#include "record/perf-file.h"
#include "reduce/samples.h"

struct recorder {
	const struct record_options *options;
	const char *name, *description; /* of the method */
	bool is_reduced;		/* else perf writes the recording itself */
	bool is_decoded; /* it gives a trace, which is then replaced by its samples */
	struct added_fields added;
	struct perf_file trial;	 /* the recording of the trial that passed */
	struct dt_text warnings; /* what perf said in that, or in the last that failed */
	int failed_status;	 /* to end with, if no method works */
	command_words words;	 /* the whole command, and NULL */

	const struct method *method;
	const char *events; /* the method's memory events, or NULL */
	struct sample_size size;
	struct dt_arena arena;
};

bool recorder__choose(struct recorder *recorder, const struct record_options *options,
		      struct dt_error *error);
/* Sets `words`. `control` is a pipe for perf's commands, or NULL. Fails if -p names no process. */
bool recorder__make_command(struct recorder *recorder, const char *output, const char *control,
			    struct dt_error *error);
/* Turns a trace of Arm's SPE into samples. */
bool decode_trace(const char *trace, const char *samples, struct dt_text *messages);
/*
 * Others may use up the memory that this user may lock, before the trial or after it. This goes
 * back to buffers that any user may have. Returns false if it has those already.
 */
bool recorder__shrink_buffers(struct recorder *recorder);
void recorder__free(struct recorder *recorder);
