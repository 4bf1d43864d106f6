/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The columns and rows of `report`, laid out as perf lays them out. */
#pragma once

#include "view/callchain.h"

struct table_options {
	const char *separator;	 /* of -t, or NULL */
	int widths[MAX_COLUMNS]; /* of -w; 0 where none is given */
	struct columns elided;	 /* keys that a filter has made the same in all rows */
	struct row_limits limits;
	struct chain_options chains;
	bool is_hierarchy, is_quiet, is_verbose;
};

void print_table(FILE *file, const struct hists *hists, const struct table_options *options);
