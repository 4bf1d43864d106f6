/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the best way for this machine's perf to record, by trying each on a command that does
 * nothing. */
#pragma once

#include "base/arena.h"
#include "live/wishes.h"

enum {
	METHOD_MEMORY = 1 << 0,
	METHOD_PRECISE = 1 << 1,
	METHOD_TRACE = 1 << 2, /* its recording must be decoded */
};

struct method {
	const char *name, *description;
	const char *words[8]; /* after `perf` */
	unsigned int traits;  /* none for one that works everywhere */
	const char *pmu;      /* that it needs, or NULL */
};

struct recorder {
	const struct method *method;
	DT_VEC(const char *) words; /* the whole command, and NULL */
	struct wishes wishes;
	struct dt_arena arena;
};

/* `arguments` are the user's for perf record, and end with NULL. */
bool recorder__choose(struct recorder *recorder, char **arguments, struct dt_error *error);
/* Replaces the trace that was recorded with its samples. */
bool recorder__decode(const struct recorder *recorder, struct dt_error *error);
void recorder__free(struct recorder *recorder);
