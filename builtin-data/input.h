/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that every command has for reading a recording. */
#pragma once

#include "hist/profile.h"
#include "options.h"
#include "view/output.h"

struct input {
	struct profile_options options;
	struct progress progress;
	bool is_stdio; /* accepted for perf's sake; text is the only interface */
};

/* Parses the common options beside the command's own. Returns as command_line__parse() does. */
int input__parse(struct input *input, struct command_line *line, int argc, char **argv);

/* For option tables: a name_list. */
bool parse_names(void *target, const char *value, struct dt_error *error);

/*
 * Ends a command. Freeing a large profile takes longer than printing it, so that is left to the
 * kernel, except where a sanitizer is to check it.
 */
void input__finish(struct input *input, struct profile *profile);
