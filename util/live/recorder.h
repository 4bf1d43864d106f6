/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the best way for this machine's perf to record, by trying each on a command that does
 * nothing. */
#pragma once

#include "base/arena.h"
#include "live/wishes.h"

#define CANNOT_RUN_PERF "cannot run perf: %s; install linux-perf, or on Ubuntu linux-tools-generic"

struct method {
	const char *name, *description;
	const char *words[8]; /* after `perf` */
	bool needs_hardware;
};

struct recorder {
	const struct method *method;
	DT_VEC(const char *) words; /* the whole command, and NULL */
	struct wishes wishes;
	struct dt_arena arena;
};

/* `arguments` are the user's for perf record, and end with NULL. */
bool recorder__choose(struct recorder *recorder, char **arguments, struct dt_error *error);
/* Runs perf, passes signals on to it, and returns its status as a shell would; or -1. */
int recorder__run(const struct recorder *recorder, struct dt_error *error);
void recorder__free(struct recorder *recorder);
