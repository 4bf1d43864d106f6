/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the best way for this machine's perf to record, by trying each on a command that does
 * nothing. */
#pragma once

#include "base/vec.h"

#define CANNOT_RUN_PERF "cannot run perf: %s; install linux-perf, or on Ubuntu linux-tools-generic"

struct method {
	const char *name, *description;
	const char *words[8]; /* after `perf` */
	bool needs_hardware;
};

struct recorder {
	const struct method *method;
	DT_VEC(const char *) words; /* the whole command, and NULL */
	bool is_quiet;
};

/* `arguments` are the user's for perf record, and end with NULL. The caller frees `words`. */
bool recorder__choose(struct recorder *recorder, char **arguments, struct dt_error *error);
