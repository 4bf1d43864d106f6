/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that narrow a report down. */
#pragma once

#include "base/vec.h"

/* Names divided by commas. An item file://PATH stands for the lines of that file. */
struct name_list {
	DT_VEC(char *) names;
};

struct interval {
	u64 first, last;
};

struct interval_list {
	DT_VEC(struct interval) intervals;
};

struct filter {
	struct name_list dsos, symbols, comms, paths;
	struct interval_list cpus, pids, tids;
	struct interval_list times;  /* in nanoseconds */
	struct interval_list shares; /* of the recording's time, in millionths */
	const char *time_text;
	const char *in_symbol; /* a part of its name, or NULL */
	bool needs_symbol;
};

bool name_list__parse(struct name_list *list, const char *text, struct dt_error *error);
/* Such as 0,2-3. `option` is for the error. */
bool interval_list__parse(struct interval_list *list, const char *text, const char *option,
			  struct dt_error *error);
/* start,stop in seconds, several divided by spaces; or shares such as 10%/2 or 0%-10%,30%-40%. */
bool filter__parse_time(struct filter *filter, const char *text, struct dt_error *error);
/* Turns shares into times. */
void filter__set_time_span(struct filter *filter, u64 first, u64 last);
void filter__free(struct filter *filter);

/* An empty list lets everything pass. */
bool name_list__passes(const struct name_list *list, const char *name);
bool interval_list__passes(const struct interval_list *list, u64 value);
