/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The user's source files: their text and tokens, and the edits that are planned for them. */
#pragma once

#include "base/hash.h"
#include "source/clang.h"
#include "source/selection.h"

struct token {
	u64 start; /* the key */
	u32 end;
	CXTokenKind kind;
};

struct span {
	u32 start, end;
};

/* Some new text, and then a span of the old with the edits inside that. */
struct piece {
	const char *text;
	struct span span;
	u32 passes;	  /* if not 0, this multiple of the change's distance follows the text */
	u32 max_distance; /* or 0 */
};

struct edit {
	u64 start; /* the key */
	u32 end;
	u64 owner; /* the bit of the change that it is part of */
	const struct piece *pieces;
	size_t nr_pieces;
};

struct source_file {
	const char *path; /* real */
	const char *name; /* from the current folder; NULL if it is outside that */
	const char *text;
	u32 size;
	bool is_parsed, is_of_program;
	bool is_generated;	     /* after source_file__read() */
	DT_VEC(struct token) tokens; /* after source_file__read() */
	DT_VEC(struct span) skipped; /* by an #if in some unit */
	DT_VEC(struct edit) edits;
};

struct source_files {
	char *folder; /* the current one */
	DT_VEC(struct source_file *) all;
	DT_VEC(const char *) under_folder; /* after source_files__list() */
	bool is_listed;
	struct dt_map by_path;
	struct dt_arena arena;
};

struct source_location {
	struct source_file *file; /* or NULL */
	u32 offset, line;
};

/* NULL if there is no such file. */
struct source_file *source_files__find(struct source_files *files, const char *path);
/* Finds the paths of all files under the current folder, but for hidden ones. */
void source_files__list(struct source_files *files);
void source_files__free(struct source_files *files);
/* Takes the text and tokens from a unit that has the file. Returns false if it has not. */
bool source_file__read(struct source_file *file, struct source_files *files,
		       CXTranslationUnit unit);
const char *source_file__label(const struct source_file *file);

/* generated.c. Whether a build writes it, by its own words or its place. */
bool source_file__seems_generated(const struct source_file *file, const char *top);
/* "\n" or "\r\n". */
const char *source_file__newline(const struct source_file *file);
/* The blanks at the start of the line that has this offset. */
const char *source_file__indent(const struct source_file *file, u32 offset, struct dt_arena *arena);

/* Tokens go by their index. These pass over comments, and may give the number of tokens. */
size_t token_at(const struct source_file *file, u32 offset);
size_t token_after(const struct source_file *file, size_t token);
/* From an opening bracket to its closing one. */
size_t token_closing(const struct source_file *file, size_t token);
/* Whether it is one of the words. */
bool token_is(const struct source_file *file, size_t token, const char *words);
struct source_location token_place(struct source_file *file, size_t token);
u64 token_hash(const struct source_file *file, size_t token);
bool is_in_directive(const struct source_file *file, u32 offset);
bool has_directive(const struct source_file *file, struct span span);

/* edits.c. Adding the same edit again does nothing. */
void source_file__edit(struct source_file *file, struct source_files *files, u64 owner,
		       struct span span, const struct piece *pieces, size_t count);
void source_file__put(struct source_file *file, struct source_files *files, u64 owner,
		      struct span span, const char *text);
bool source_file__is_edited(const struct source_file *file, u64 owners);
/* Adds the file's text with the selected edits. */
void source_file__render(struct source_file *file, const struct selection *selection,
			 struct dt_text *text);
/* Adds a unified diff of all files. */
bool source_files__add_diff(struct source_files *files, const struct selection *selection,
			    struct dt_text *diff, struct dt_error *error);
