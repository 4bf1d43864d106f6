/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `annotate --data-type`: a type's members, each with its share of the type's samples. */
#pragma once

#include "hist/type-hist.h"

#include <stdio.h>

enum shown_value {
	SHOW_PERCENT,
	SHOW_SAMPLES,
	SHOW_PERIOD
};

void print_type_layout(FILE *file, const struct type_hist *hist, const struct event_group *group,
		       enum shown_value value);
/* One number of a line, as wide as shown_value__width() says. */
void print_shown_value(FILE *file, enum shown_value value, struct stat_entry stat,
		       u64 total_period);

static inline int shown_value__width(enum shown_value value)
{
	return value == SHOW_PERIOD ? 12 : 8;
}

static inline const char *shown_value__header(enum shown_value value)
{
	return value == SHOW_PERIOD ? "Period" : value == SHOW_SAMPLES ? "Samples" : "Percent";
}
