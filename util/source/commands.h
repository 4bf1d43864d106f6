/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How to compile each unit of the program: as compile_commands.json says, or as the debug info
 * suggests. */
#pragma once

#include "dwarf/sources.h"
#include "source/file.h"

struct command {
	const char *path;
	struct source_file *file;	   /* NULL if it is missing */
	const struct dt_source_unit *unit; /* NULL if it is not part of the recorded program */
	DT_VEC(const char *) words;
	bool is_guess;
	/* After it was parsed. */
	bool is_tried;
	const char *error;	/* the first, with its place; or NULL */
	struct dt_map included; /* by source_file */
	struct dt_map warnings; /* by the hash of their options */
};

typedef DT_VEC(struct command) commands;

/* `flags` are more words for each, with spaces between them; or NULL. */
bool commands__find(commands *all, struct source_files *files, const dt_source_units *units,
		    const char *flags, struct dt_error *error);
/* Adds one for a file that no build is known to compile, with the flags of `like`. */
void commands__add_like(commands *all, struct source_files *files, struct source_file *file,
			size_t like, const char *flags);
void commands__free(commands *all);

struct parse_error {
	const struct source_file *file;
	const char *message;
};

/* include-folders.c. Changes the guessed folders so as to avoid the error. False if it cannot. */
bool command__guess_again(struct command *command, struct source_files *files,
			  struct parse_error error);

bool command__is_cxx(const struct command *command);
/* The year of its standard, as 1989 or 2017. */
unsigned int command__year(const struct command *command);
/* Whether its standard leaves out GNU's extensions, and so what libc declares beyond it. */
bool command__is_strict(const struct command *command);
/* What the user can do if it does not parse. */
const char *command__remedy(const struct command *command);
/* Returns NULL if libclang cannot start. */
CXTranslationUnit command__parse(const struct command *command, CXIndex index,
				 struct CXUnsavedFile *edited, size_t nr_edited);
