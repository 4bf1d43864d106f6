/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call graph under a row, as perf draws it. */
#pragma once

#include "hist/hists.h"

#include <stdio.h>

enum chain_style {
	CHAIN_NONE,
	CHAIN_GRAPH,
	CHAIN_FRACTAL,
	CHAIN_FLAT,
	CHAIN_FOLDED
};
enum chain_value {
	CHAIN_PERCENT,
	CHAIN_PERIOD,
	CHAIN_COUNT
};

struct chain_options {
	enum chain_style style;
	enum chain_value value;
	double threshold;   /* in percent */
	unsigned int limit; /* of branches under a row; 0 for all */
	bool has_order, starts_at_caller;
};

/* perf's -g: print type, threshold, limit, order, sort key and value, in any order. */
bool chain_options__parse(struct chain_options *options, const char *text, struct dt_error *error);
void print_callchain(FILE *file, const struct hist_entry *entry, u64 total_period,
		     const struct chain_options *options);
