/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A command to be sampled. It waits before its exec, so that the events can be opened on it first.
 */
#pragma once

#include "base/base.h"

#include <sys/types.h>

struct workload {
	pid_t pid; /* 0 if there is none */
	const char *name;
	int socket; /* a byte starts it; back comes an errno, or nothing */
};

/* With `is_silent` it has no terminal; else its output goes to the standard error. */
bool workload__prepare(struct workload *workload, char **argv, bool is_silent,
		       struct dt_error *error);
bool workload__start(struct workload *workload, struct dt_error *error);
bool workload__has_ended(struct workload *workload);
/* Ends it if it still runs. */
void workload__stop(struct workload *workload);
/* Whether execvp() would find something to run under this name. */
bool check_command(const char *name, struct dt_error *error);
