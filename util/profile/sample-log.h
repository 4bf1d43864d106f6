/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each sample's own facts and its hit, in a temporary file. A hit's path and cause are known only
 * once all samples are counted, so whoever prints samples reads them back from here.
 */
#pragma once

#include "record/sample.h"

#include <stdio.h>

struct logged_sample {
	u64 time, ip, address, period;
	u32 hit;	/* an index */
	u32 is_waiting; /* for its callers; `hit` is then an index into `waited` */
};

struct sample_log {
	FILE *file;
	DT_VEC(u32) waited; /* the hit that each chain of callers got in the end */
};

bool sample_log__open(struct sample_log *log, struct dt_error *error);
void sample_log__add(struct sample_log *log, const struct perf_sample *sample, u64 address, u32 hit,
		     bool is_waiting);
/* Between the last of those and the first of the next. */
bool sample_log__rewind(struct sample_log *log, struct dt_error *error);
bool sample_log__next(struct sample_log *log, struct logged_sample *sample);
void sample_log__close(struct sample_log *log);
