/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The words of one row of `summary`. They are printable, and outlast their recording. */
#pragma once

#include "cure/review.h"
#include "view/source.h"

#define SUMMARY_WIDTH 100
#define SUMMARY_MARGIN "        "

enum row_kind {
	ROW_FINDING,
	ROW_NAMED,   /* data with a name, and no cause to cure */
	ROW_OF_CODE, /* in a known function */
	ROW_UNNAMED,
};

struct summary_row {
	struct sample_sum sum;
	const struct cure *cure; /* NULL once it has its words */
	enum row_kind kind;
	bool is_sharing, has_command;
	bool has_long_command; /* it names many recordings */
	bool can_be_tried;
	/* Whole lines. The first two start with a margin, for the percentage. */
	struct dt_text title, title_with_code, place, command;
	/* Sentences, or nothing. */
	struct dt_text grounds, remedy;
	struct dt_text origin; /* of several recordings: which have it, and whose words these are */
};

struct summary_row summary_row__of(const struct cure *cure);
/* Gives it its words, unless it has them. */
void summary_row__describe(struct summary_row *row, const struct observations *seen,
			   struct source_cache *sources);
void summary_row__free(struct summary_row *row);
