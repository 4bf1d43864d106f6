// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Code that no unit has compiled: what an #if skips, and the other files under the current folder,
 * such as tests. It has no types, so this goes by the struct's names, and rewrites nothing.
 */
#include "source/survey.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIXES ".c .h .cc .cpp .cxx .C .hh .hpp .hxx .inc .inl .def"
#define UNSEEN ", in code that this build leaves out"

static bool is_identifier(const struct source_file *file, size_t token)
{
	return token < file->tokens.count && file->tokens.at[token].kind == CXToken_Identifier;
}

/* From a type's name to the braces of `T x[] = {`, `T x{`, `(T){` or `T{`. */
static bool starts_ordered_braces(const struct source_file *file, size_t token, size_t before)
{
	bool is_literal = token_is(file, before, "(") && token_is(file, token, ")") &&
			  !is_identifier(file, before - 1);

	token = is_literal || is_identifier(file, token) ? token_after(file, token) : token;
	while (token_is(file, token, "[") || token_is(file, token, "= >"))
		token = token_after(file, token_closing(file, token));
	if (!token_is(file, token, "{"))
		return false;
	while (token_is(file, token, "{"))
		token = token_after(file, token);
	return !token_is(file, token, ". }") &&
	       !(token_is(file, token, "0") && token_is(file, token_after(file, token), "}"));
}

static void read_mention(struct target *t, struct source_file *file, size_t token)
{
	bool has_keyword = token_is(file, token - 1, "struct class");
	size_t before = token - 1 - has_keyword, next = token_after(file, token);

	if (token_is(file, before - 1, "offsetof __builtin_offsetof") &&
	    token_is(file, next, ",")) {
		for (size_t i = 0; i < t->fields.count; i++) {
			if (token_is(file, token_after(file, next), t->fields.at[i].name))
				target__pin(t, i, i + 1, token_place(file, token),
					    "uses its offset" UNSEEN);
		}
	} else if (token_is(file, before - 1, "sizeof") && token_is(file, next, ")")) {
		for (size_t at = before; at && !token_is(file, at, "; { }"); at--) {
			if (token_is(file, at, IO_FUNCTIONS))
				target__refuse(t, token_place(file, token),
					       "reads or writes its bytes" UNSEEN);
		}
		t->constraints.forbids_alignment = true;
		t->constraints.keeps_size |= token_is(file, token_after(file, next), "== !=");
	} else if (!t->has_constructor && !(has_keyword && token_is(file, next, "{")) &&
		   !token_is(file, before, "public private protected -> .") &&
		   starts_ordered_braces(file, next, before)) {
		target__pin(t, 0, SIZE_MAX, token_place(file, token),
			    "initializes it in order" UNSEEN);
	}
}

static bool is_name_of(const struct target *t, const struct source_file *file, size_t token)
{
	for (size_t i = 0; is_identifier(file, token) && i < t->names.count; i++) {
		if (token_is(file, token, t->names.at[i]))
			return true;
	}
	return false;
}

/* As `struct name {` or `} name;`. */
static size_t find_own_definition(const struct target *t, const struct source_file *file)
{
	size_t token = 1;

	while (token < file->tokens.count &&
	       !(is_name_of(t, file, token) &&
		 ((token_is(file, token - 1, "struct class") &&
		   token_is(file, token_after(file, token), "{")) ||
		  (token_is(file, token - 1, "}") && token_is(file, token + 1, ";")))))
		token++;
	return token;
}

static void read_span(struct survey *survey, struct target *t, struct source_file *file,
		      struct span span)
{
	for (size_t token = token_at(file, span.start), end = token_at(file, span.end); token < end;
	     token++) {
		if (is_name_of(t, file, token))
			read_mention(t, file, token);
		if (!file->is_parsed && is_identifier(file, token) &&
		    token_is(file, token + 1, "(") &&
		    token_is(file, token_after(file, token_closing(file, token + 1)), "{"))
			dt_map__set(&survey->defined, token_hash(file, token), survey);
	}
}

static u64 find_mentioned(struct survey *survey, const char *path, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	void *text = fd < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	u64 found = 0;

	for_each_target(t, survey, text == MAP_FAILED ? 0 : UINT64_MAX)
	{
		dt_vec_for_each(name, &t->names)
			found |= memmem(text, size, *name, strlen(*name)) ? t->bit : 0;
	}
	if (text != MAP_FAILED)
		munmap(text, size);
	if (fd >= 0)
		close(fd);
	return found;
}

/* Another program may have a struct of the same name. Within one, the two would have to stay alike.
 */
static void read_file(struct survey *survey, CXIndex index, struct source_file *file, size_t size)
{
	u64 mentioned = find_mentioned(survey, file->path, size);
	const char *language = "-xc++";
	CXTranslationUnit unit = NULL;

	if (mentioned && !file->text)
		cx.parseTranslationUnit2(index, file->path, &language, 1, NULL, 0,
					 CXTranslationUnit_SingleFileParse |
						 CXTranslationUnit_SkipFunctionBodies,
					 &unit);
	if (unit) {
		source_file__read(file, &survey->files, unit);
		cx.disposeTranslationUnit(unit);
	}
	for_each_target(t, survey, file->text ? mentioned : 0)
	{
		size_t definition = file == t->file ? SIZE_MAX : find_own_definition(t, file);

		if (definition < file->tokens.count && file->is_of_program && !t->is_cxx)
			target__refuse(t, token_place(file, definition), "defines it again");
		else if (definition >= file->tokens.count && !file->is_parsed)
			read_span(survey, t, file, (struct span){ 0, file->size });
		dt_vec_for_each(span, &file->skipped)
			read_span(survey, t, file, *span);
	}
}

void read_unseen(struct survey *survey, CXIndex index)
{
	FTS *tree = fts_open((char *[]){ survey->files.folder, NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);

	for (FTSENT *entry; tree && (entry = fts_read(tree));) {
		const char *suffix = strrchr(entry->fts_name, '.');
		struct source_file *file;

		if (entry->fts_level && entry->fts_name[0] == '.')
			fts_set(tree, entry, FTS_SKIP);
		if (entry->fts_info != FTS_F || !suffix || !dt_is_one_of(suffix, SUFFIXES))
			continue;
		file = source_files__find(&survey->files, entry->fts_path);
		if (file)
			read_file(survey, index, file, (size_t)entry->fts_statp->st_size);
	}
	if (tree)
		fts_close(tree);
}
