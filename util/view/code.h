/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `annotate --code-with-type`: a function's source and instructions, with samples and types. */
#pragma once

#include "hist/code-hist.h"
#include "view/source.h"
#include "view/type-hist.h"

struct code_options {
	bool shows_lines, shows_bytes;
	bool is_global;	  /* percentages are of the event, and not of the function */
	bool counts_hits; /* and of samples, not of periods */
};

struct code_view {
	const struct dt_table *latencies; /* for a column of their means; or NULL */
	struct code_options options;
	FILE *file;
	const struct profile *profile;
	enum shown_value value;
	bool shows_source;
	struct source_cache sources;
};

bool code_view__print(struct code_view *view, const struct code_hist *hist,
		      const struct event_group *group, struct dt_error *error);
