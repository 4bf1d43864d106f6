/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables of options over getopt_long(), which gives them perf's spellings and abbreviations. */
#pragma once

#include "base/base.h"

enum option_kind {
	OPTION_FLAG,	 /* bool; also has a --no- form */
	OPTION_NEGATED,	 /* the same, for a bool that says the opposite */
	OPTION_CHOICE,	 /* int: 1, or -1 for the --no- form */
	OPTION_TEXT,	 /* const char * */
	OPTION_OPTIONAL, /* the same; "" if no value is given */
	OPTION_CALL,	 /* `parse` gets the value */
	/* perf's, which the help leaves out. See perf-options.c. */
	OPTION_IGNORED,
	OPTION_REFUSED, /* `help` says what to do; its --no- form is accepted */
};

struct option_spec {
	char letter; /* or 0 */
	const char *name;
	enum option_kind kind;
	void *target;
	const char *value_name, *help;
	bool (*parse)(void *target, const char *value, struct dt_error *error);
};

/* A setting of perf's that is an option's default. */
struct option_setting {
	const char *key, *option;
	bool is_opposite;
};

struct command_line {
	const char *usage;
	const struct option_spec *tables[8];   /* each ends with a row that has no name */
	const struct option_setting *settings; /* ends in the same way; or NULL */
	bool ends_at_operand;		       /* which is a command with options of its own */
	/* Hears of each option that takes effect, also from a setting. It may be NULL. */
	void (*notice)(void *context, const struct option_spec *spec, bool is_negated,
		       const char *value);
	void *context;
	/* The result. */
	char **operands;
	int nr_operands;
};

/* Returns -1 to go on, else the exit status after printing the help or an error. */
int command_line__parse(struct command_line *line, int argc, char **argv);

/* Parsers for OPTION_CALL: a size_t from 0, a size_t from 1, and a double from 0 to 100. */
bool parse_number(void *target, const char *value, struct dt_error *error);
bool parse_count(void *target, const char *value, struct dt_error *error);
bool parse_percent(void *target, const char *value, struct dt_error *error);
