/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Parses a program's units on all threads: once as they are, and again with edits. */
#pragma once

#include "profile/profile.h"
#include "source/unit.h"

struct program_source {
	struct source_files files;
	dt_source_units units;
	commands commands;
	const char *flags; /* the user's, or NULL */
	unsigned int threads;
	bool has_guesses; /* of the flags of a unit that was read */
};

/* Such as the C library, whose source is not the user's. */
bool dso__is_installed(const struct dso *dso);

/* Finds the current folder. Free the source even if this fails. */
bool program_source__open(struct program_source *source, struct dt_error *error);
/* Loads libclang, and finds how the units of the recorded programs are compiled. */
bool program_source__list(struct program_source *source, const struct profile *profile,
			  struct dt_error *error);
/* The file of a position in an object. Returns why it cannot be edited, or NULL. */
const char *program_source__locate(struct program_source *source, const struct profile *profile,
				   struct dt_position position, const struct dt_object *object,
				   struct source_file **file);
/* Whether the debug info says that the unit has code or types from the file. */
bool command__uses(const struct command *command, struct source_files *files,
		   const struct source_file *file);

struct unit_visitor {
	bool (*wants)(void *context, const struct command *command);
	/* One at a time, and only for those that parse. */
	void (*read)(void *context, struct unit *unit);
	void *context;
};

/* It passes over the commands that were tried before. */
void program_source__read(struct program_source *source, struct unit_visitor visitor);
/* Returns the first error or new kind of warning that the edits bring, or NULL. */
const char *program_source__check(struct program_source *source, const struct selection *selection);
void program_source__free(struct program_source *source);
