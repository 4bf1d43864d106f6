/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of `report`: a table for each event or group, with perf's headings. */
#pragma once

#include "view/table.h"

struct report_options {
	struct table_options table;
	enum grouping grouping;
	bool skips_empty, omits_tip;
	const char *sort_order; /* shown in memory mode */
};

void print_report(FILE *file, const struct profile *profile, const struct format *format,
		  struct report_options *options);
