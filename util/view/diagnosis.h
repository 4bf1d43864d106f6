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
void add_scatter(struct dt_text *text, const struct observations *seen, struct sample_sum heaviest);
void add_total_size(struct dt_text *text, const struct observations *seen);
void add_phases(struct dt_text *text, const struct observations *seen);
void add_huge_page_hint(struct dt_text *text, const struct review *review);
/* All but the last, as the heading of `summary`. */
void add_overview(struct dt_text *text, const struct review *review);
/* Their parts, which also serve several recordings. The first reads only the totals of `seen`. */
void add_shares_of_time(struct dt_text *text, const struct observations *seen, bool hides_kernel,
			bool has_addresses);
/* As in "leaves out the kernel, which ...", or nothing. */
void add_hidden_time(struct dt_text *text, const struct session *session);
/* Up to where the advice goes, or nothing. */
void add_share_beyond_tlb(struct dt_text *text, double percent);
/* Up to where the recording's name goes. */
void add_whole(struct dt_text *text, const struct usage *usage);
