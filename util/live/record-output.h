/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a recording goes. Nothing there changes until the recording is whole. */
#pragma once

#include "live/record-options.h"
#include "reduce/new-file.h"

struct record_output {
	const struct record_options *options;
	struct new_file file; /* to write the recording to */
	char *path;	      /* that it will have; NULL if it is copied to `stream` */
	int stream;	      /* a device, a pipe or the standard output; else -1 */
};

/* With `-o -`, the standard output is the standard error from then on. */
bool record_output__open(struct record_output *output, const struct record_options *options,
			 struct dt_error *error);
/* Whether saving would move an earlier recording aside. */
bool record_output__replaces(const struct record_output *output);
/* As in perf, the earlier recording gets `.old` added to its name. */
bool record_output__save(struct record_output *output, struct dt_error *error);
void record_output__close(struct record_output *output);
