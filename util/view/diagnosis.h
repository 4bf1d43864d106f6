/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words for causes and diagnoses, which all views have in common. All are printable. */
#pragma once

#include "cure/review.h"

/* As in `Cache miss`, `Suspected false sharing` or `(working)`. */
void add_title(struct dt_text *text, const struct diagnosis *diagnosis);
/* Its chain and its other paths, as many as fit the room; SIZE_MAX gives their whole names. */
void add_data(struct dt_text *text, const struct cure *cure, size_t room);
void add_grounds(struct dt_text *text, const struct diagnosis *diagnosis,
		 const struct observations *seen);

/* Where a user would look. */
struct diagnosed_code {
	const struct map_symbol *code;
	const struct map_symbol *callee; /* that does the work, if the first is a call; or NULL */
	bool is_bulk;
};

struct diagnosed_code diagnosis__code(const struct diagnosis *diagnosis);

/* overview.c. Each adds whole sentences, or nothing. */
void add_shares_of_causes(struct dt_text *text, const struct observations *seen);
void add_scatter(struct dt_text *text, const struct review *review);
void add_total_size(struct dt_text *text, const struct observations *seen);
void add_phases(struct dt_text *text, const struct observations *seen);
void add_huge_page_hint(struct dt_text *text, const struct review *review);
