/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the perf on PATH, so that it never outlives this process. */
#pragma once

#include "base/base.h"

/*
 * The words start with "perf" and end with NULL. Returns its status as a shell would, or -1.
 * Signals are passed on to it. A silent one has /dev/null for its input and output, and ends with
 * us.
 */
int run_perf(const char *const *words, bool is_silent, struct dt_error *error);
