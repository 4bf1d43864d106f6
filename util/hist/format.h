/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What --sort and --fields ask for: the columns of a report, and the order of its rows. */
#pragma once

#include "hist/sort.h"

#define MAX_COLUMNS 40

enum number {
	NUMBER_NONE,
	NUMBER_OVERHEAD,
	NUMBER_CHILDREN,
	NUMBER_KERNEL, /* the part of the overhead that is there */
	NUMBER_USER,
	NUMBER_SAMPLES,
	NUMBER_PERIOD,
};

/* Either a number or a key. */
struct column {
	enum number number;
	const struct sort_key *key;
};

struct columns {
	struct column at[MAX_COLUMNS];
	unsigned int count;
};

struct format_options {
	const char *sort, *fields; /* or NULL */
	const char *default_sort;
	bool shows_samples, shows_period, shows_children, shows_modes;
	size_t first_member; /* of a group: the event that orders the rows */
};

struct format {
	struct columns shown, order;
	struct columns keys; /* all of them; they make a row */
	unsigned int needs;
	size_t first_member;
};

bool format__parse(struct format *format, const struct format_options *options,
		   struct dt_error *error);
/* Adds a last key, unless it has it. */
void format__add_key(struct format *format, const char *name);
bool columns__has(const struct columns *columns, struct column column);
