/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `summary`: one screen on which data costs time, why, and what would help. */
#pragma once

#include "view/notes.h"
#include "view/summary-row.h"

#include <stdio.h>

/* Of one recording or of several. */
struct summary {
	const struct profile_options *options;
	const struct observations *seen; /* of several, only their totals */
	const struct sample_sum *shares; /* for each `enum share` */
	struct dt_text overview, hint;	 /* printable sentences */
	DT_VEC(struct summary_row) rows; /* the heaviest first */
	struct notes notes;
};

void summary__build(struct summary *summary, const struct review *review);
void summary__free(struct summary *summary);
/* With `most_rows` of 0, it shows what fits the screen. */
void print_summary(FILE *file, const struct summary *summary, size_t most_rows);
