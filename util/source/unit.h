/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One translation unit while it is read: from libclang's cursors to places in the user's files. The
 * children of its root include each function that was made from a template.
 */
#pragma once

#include "source/commands.h"

struct unit {
	CXTranslationUnit tree;
	const struct command *command;
	struct source_files *files;
	bool is_cxx;
	struct dt_map by_file;
};

/* What a macro makes is at the macro's use. */
struct source_location unit__locate(struct unit *unit, CXSourceLocation location);
struct source_location unit__place(struct unit *unit, CXCursor cursor);
struct source_location unit__start(struct unit *unit, CXCursor cursor);
struct span unit__span(struct unit *unit, CXCursor cursor);
/* Where the cursor's first token is written, which may be in a macro's definition. */
struct source_location unit__spelled_start(struct unit *unit, CXCursor cursor);
/* Reads the file. Returns false unless it is under the current folder, and not generated. */
bool unit__can_edit(struct unit *unit, struct source_file *file);

/* operators.c. As "+=" or "->"; "x++" and "x--" for those that follow. "" if a macro hides it. */
const char *unit__operator(struct unit *unit, CXCursor cursor);
