/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the perf on PATH, so that it never outlives this process. Words start with "perf" and end
 * with NULL, and the result is its status as a shell would give it, or -1. */
#pragma once

#include "base/text.h"
#include "proc/pages.h"

#include <sys/types.h>

#define TICK_MS 20
#define PERF_FAILED 255 /* its status, also if it cannot run the command */

/* Its input and output are /dev/null, and what it says is added to `messages`. */
int run_perf_silently(const char *const *words, struct dt_text *messages, struct dt_error *error);

/*
 * Passes signals on to it, and leaves them blocked, so that none cuts short the work that follows.
 * `tick` may be NULL. It is called every TICK_MS, and stops perf by returning false.
 * `usage` may be NULL too. It gets what perf's command has used.
 */
int run_perf(const char *const *words, bool (*tick)(void *context, pid_t perf), void *context,
	     struct child_usage *usage, struct dt_error *error);

/* A path under which perf can open a descriptor that neither it nor its command inherits. From
 * malloc(). */
char *path_for_perf(int fd);
