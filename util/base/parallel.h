/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs independent jobs on several threads. */
#pragma once

#include "base/base.h"

#define DT_MAX_WORKERS 64

/* The processors that this process may use, up to 8. */
unsigned int dt_default_workers(void);

/*
 * Calls run(context, job, worker) for each job below `jobs`, starting them in order, and waits.
 * `worker` is below `workers`, and no two calls with the same one overlap. The caller is worker 0.
 * If any runs out of memory, so does the caller, once all have stopped.
 */
void dt_parallel(unsigned int workers, size_t jobs,
		 void (*run)(void *context, size_t job, unsigned int worker), void *context);
