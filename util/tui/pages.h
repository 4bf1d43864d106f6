/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens the browser on the rows of `report`, `top` or `annotate`. */
#pragma once

#include "hist/hists.h"
#include "tui/browser.h"

/* Under the user's keys come the type, the field and the instruction. */
void add_browser_keys(struct format *format);
/* `feed` is NULL for a recording. */
bool browse_rows(const struct profile *profile, const struct format *format,
		 const struct row_limits *limits, const struct feed *feed, struct dt_error *error);

struct annotate_pages {
	const char *type_name; /* or NULL for all */
	bool shows_code;       /* the list is of functions, not of types */
	bool hides_source;
	double percent_limit;
	enum shown_value value;
};

/* Sets `count` to the number of types or functions, and with none does not open. */
bool browse_annotations(const struct profile *profile, const struct annotate_pages *options,
			size_t *count, struct dt_error *error);

/* For both: an empty list page, and a row's place in the code if that can be disassembled. */
struct page *list_page__new(const struct profile *profile, const struct evsel *evsel,
			    const char *heading);
void row__set_code(struct row *row, const struct map_symbol *code, enum row_style style);
