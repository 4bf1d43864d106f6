/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that every command has for reading a recording. */
#pragma once

#include "cure/review.h"
#include "filtered.h"
#include "options.h"
#include "profile/loader.h"
#include "view/output.h"

/* The options that a command has beside those of all. */
enum offer {
	OFFER_INPUT = 1 << 0,	/* -i */
	OFFER_FILTERS = 1 << 1, /* those for recordings */
	OFFER_FILES = 1 << 2,	/* --html, --pprof */
	OFFER_TUI = 1 << 3,
	OFFER_SEVERAL = 1 << 4, /* -i more than once */
	OFFER_RECORDING = OFFER_INPUT | OFFER_FILTERS,
};

struct input {
	unsigned int offers;
	const struct option_spec *perf_options; /* see perf-options.h; or NULL */
	const char *tui_setting; /* perf's, which may turn the browser off; or NULL */
	struct profile_options options;
	struct profile_loader loader;
	struct observations seen; /* for a format with the key `cause` */
	struct filtered filtered;
	struct progress progress;
	const char *html, *pprof; /* or NULL */
	size_t html_megabytes;
	bool is_stdio, is_tui, is_json;
	bool has_checked; /* the headers of all recordings */
};

/* Parses the common options beside the command's own. Returns as command_line__parse() does. */
int input__parse(struct input *input, struct command_line *line, int argc, char **argv);
/* Parses as input__parse() does, for a command that takes nothing but options. */
int input__parse_options(struct input *input, struct command_line *line, int argc, char **argv);
/* Keeps the samples of this function too, as -S does. The name must last. */
void input__add_symbol(struct input *input, const char *name);

/* outputs.c: what the options ask for. */
enum output {
	OUTPUT_NONE, /* only files */
	OUTPUT_TEXT,
	OUTPUT_JSON,
	OUTPUT_TUI,
};

/* Unless an option says, a terminal gets the browser if that can show what `is_browsable` is about.
 */
enum output input__output(const struct input *input, bool is_browsable);
/* Loads the open recording with what the command and the files need, and writes the files. Returns
 * NULL on an error. */
const struct profile *input__load(struct input *input, unsigned int needs,
				  const struct review_options *review, struct dt_error *error);

/* The profile itself, or with NEED_CAUSES a copy that has them. That replaces the last. NULL on an
 * error. */
const struct profile *input__add_causes(struct input *input, const struct profile *profile,
					unsigned int needs, struct dt_error *error);

/* For option tables: a name_list. */
bool parse_names(void *target, const char *value, struct dt_error *error);

/* A row that several commands have among their own options. */
#define SYMBOLS_OPTION(input)                                                          \
	{                                                                              \
		'S', "symbols", OPTION_CALL, &(input)->options.filter.symbols, "LIST", \
			"only samples in these functions", parse_names                 \
	}

#define DEFAULT_SORT "type,typeoff" /* of report and top */

static inline bool input__open(struct input *input, struct dt_error *error)
{
	return profile_loader__open(&input->loader, &input->options, error);
}

/* Runs a command unless parsing gave a `status`, then finishes it, and returns its exit status. */
int input__run(struct input *input, int status, bool (*run)(void *command, struct dt_error *error),
	       void *command);
/*
 * Saves the cache. Freeing a large profile takes longer than printing it, so that is left to the
 * kernel, except where a sanitizer is to check it.
 */
void finish_loader(struct profile_loader *loader);
