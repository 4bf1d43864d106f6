/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the perf on PATH, so that it never outlives this process. */
#pragma once

#include "live/watcher.h"

/*
 * The words start with "perf" and end with NULL. Returns its status as a shell would, or -1.
 * Signals are passed on to it. A silent one has /dev/null for its input and output, and ends with
 * us. The watcher may be NULL.
 */
int run_perf(const char *const *words, bool is_silent, struct watcher *watcher,
	     struct dt_error *error);
