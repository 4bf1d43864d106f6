/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `annotate --data-type`: a type's members, each with its share of the type's samples. */
#pragma once

#include "types/outline.h"

#include <stdio.h>

enum shown_value {
	SHOW_PERCENT,
	SHOW_SAMPLES,
	SHOW_PERIOD
};

struct tally {
	u64 samples, period;
};

struct type_layout {
	const struct dt_outline *outline;
	const char *type_name, *object_name;
	const char *const *event_names; /* NULL unless the events are a group */
	unsigned int nr_events;
	enum shown_value value;
	/* What an event has at the offsets [start, end). */
	struct tally (*count)(const void *context, unsigned int event, u64 start, u64 end);
	const void *context;
};

void print_type_layout(FILE *file, const struct type_layout *layout);
/* One number of a line, as wide as shown_value__width() says. */
void print_shown_value(FILE *file, enum shown_value value, struct tally tally, u64 total_period);

static inline int shown_value__width(enum shown_value value)
{
	return value == SHOW_PERIOD ? 12 : 8;
}

static inline const char *shown_value__header(enum shown_value value)
{
	return value == SHOW_PERIOD ? "Period" : value == SHOW_SAMPLES ? "Samples" : "Percent";
}
/* Its printable name beside an instruction, where a struct of Rust has no module. */
void add_type_in_code(struct dt_text *text, struct dt_type *type);
