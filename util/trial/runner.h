/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A process that starts all jobs, times them, and ends whatever they leave running. When this one
 * dies, in whatever way, it ends the job and removes the workspace. It starts while this one is
 * small, since a child's peak memory includes that of its parent at the fork.
 */
#pragma once

#include "trial/descriptors.h"

#include <sys/types.h>

#define MAX_ASSIGNMENT 4096

struct job {
	char *const *words; /* that were there when the runner started */
	struct layers layers;
	char assignments[2][MAX_ASSIGNMENT]; /* may be empty */
	char input[16];			     /* a file of the workspace; empty for none */
	bool keeps_errors_apart; /* else they go to the file "output" too, not to "errors" */
	double timeout;
};

struct job_result {
	int status; /* from wait() */
	bool has_timed_out;
	double wall, cpu, memory; /* in seconds, and bytes of its largest process */
	struct dt_error error;	  /* empty if it started */
};

struct runner {
	pid_t pid;
	int socket;
};

bool runner__start(struct runner *runner, const struct workspace *workspace,
		   const struct descriptors *descriptors, struct dt_error *error);
/* Calls `tick` about once a second while it waits. Returns false if the job did not start. */
bool runner__run(struct runner *runner, const struct job *job, struct job_result *result,
		 void (*tick)(void *context), void *context);
/* Waits until all is removed. A signal handler may call it. */
void runner__stop(struct runner *runner);

double seconds_now(void);
