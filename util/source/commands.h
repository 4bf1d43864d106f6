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
};

typedef DT_VEC(struct command) commands;

/* `flags` are more words for each, with spaces between them; or NULL. */
bool commands__find(commands *all, struct source_files *files, const dt_source_units *units,
		    const char *flags, struct dt_error *error);
void commands__free(commands *all);

/* Returns NULL if libclang cannot start. */
CXTranslationUnit command__parse(const struct command *command, CXIndex index,
				 struct CXUnsavedFile *edited, size_t nr_edited);
/* The first error with its place, or NULL. */
const char *find_parse_error(CXTranslationUnit unit, struct source_files *files);
