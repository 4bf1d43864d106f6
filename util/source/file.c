// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/file.h"

#include <fts.h>
#include <stdio.h>

struct source_file *source_files__find(struct source_files *files, const char *path)
{
	struct source_file *file = dt_map__get(&files->by_path, dt_hash_text(0, path));
	size_t length = strlen(files->folder) - !strcmp(files->folder, "/");
	DT_SCOPED char *real = file ? NULL : realpath(path, NULL);

	if (!real)
		return file;
	file = dt_map__get(&files->by_path, dt_hash_text(0, real));
	if (!file) {
		file = dt_arena__alloc(&files->arena, 1, sizeof(*file));
		file->path = dt_arena__strndup(&files->arena, real, SIZE_MAX);
		if (dt_starts_with(real, files->folder) && real[length] == '/')
			file->name = file->path + length + 1;
		dt_map__set(&files->by_path, dt_hash_text(0, real), file);
		dt_vec__add(&files->all, file);
	}
	dt_map__set(&files->by_path, dt_hash_text(0, path), file);
	return file;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

void source_files__list(struct source_files *files)
{
	FTS *tree = files->is_listed ?
			    NULL :
			    fts_open((char *[]){ files->folder, NULL },
				     FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, compare_entries);

	for (FTSENT *entry; tree && (entry = fts_read(tree));) {
		if (entry->fts_level && entry->fts_name[0] == '.')
			fts_set(tree, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			dt_vec__add(&files->under_folder,
				    dt_arena__format(&files->arena, "%s", entry->fts_path));
	}
	if (tree)
		fts_close(tree);
	files->is_listed = true;
}

void source_files__free(struct source_files *files)
{
	dt_vec_for_each(file, &files->all) {
		dt_vec__free(&(*file)->tokens);
		dt_vec__free(&(*file)->skipped);
		dt_vec__free(&(*file)->edits);
	}
	dt_vec__free(&files->all);
	dt_vec__free(&files->under_folder);
	dt_map__free(&files->by_path);
	dt_arena__free(&files->arena);
	free(files->folder);
}

bool source_file__read(struct source_file *file, struct source_files *files, CXTranslationUnit unit)
{
	CXFile own = file->text ? NULL : cx.getFile(unit, file->path);
	unsigned int count, start, end;
	size_t size = 0;
	const char *text = own ? cx.getFileContents(unit, own, &size) : NULL;
	CXToken *tokens;
	char *copy;

	if (!text)
		return file->text;
	copy = dt_arena__alloc(&files->arena, size + 1, 1);
	file->text = memcpy(copy, text, size);
	file->size = (u32)size;
	cx.tokenize(unit,
		    cx.getRange(cx.getLocationForOffset(unit, own, 0),
				cx.getLocationForOffset(unit, own, file->size)),
		    &tokens, &count);
	for (unsigned int i = 0; i < count; i++) {
		CXSourceRange range = cx.getTokenExtent(unit, tokens[i]);

		cx.getExpansionLocation(cx.getRangeStart(range), NULL, NULL, NULL, &start);
		cx.getExpansionLocation(cx.getRangeEnd(range), NULL, NULL, NULL, &end);
		dt_vec__add(&file->tokens,
			    (struct token){ start, end, cx.getTokenKind(tokens[i]) });
	}
	cx.disposeTokens(unit, tokens, count);
	file->is_generated = file->name && source_file__seems_generated(file, files->folder);
	return true;
}

const char *source_file__newline(const struct source_file *file)
{
	return strstr(file->text, "\r\n") ? "\r\n" : "\n";
}

const char *source_file__indent(const struct source_file *file, u32 offset, struct dt_arena *arena)
{
	const char *start = memrchr(file->text, '\n', offset);

	start = start ? start + 1 : file->text;
	return dt_arena__strndup(arena, start, strspn(start, " \t"));
}

const char *source_file__label(const struct source_file *file)
{
	return file->name ? file->name : file->path;
}

struct source_location token_place(struct source_file *file, size_t token)
{
	struct source_location place = { file, (u32)file->tokens.at[token].start, 1 };

	for (u32 i = 0; i < place.offset; i++)
		place.line += file->text[i] == '\n';
	return place;
}

static size_t skip_comments(const struct source_file *file, size_t token)
{
	while (token < file->tokens.count && file->tokens.at[token].kind == CXToken_Comment)
		token++;
	return DT_MIN(token, file->tokens.count);
}

size_t token_at(const struct source_file *file, u32 offset)
{
	return skip_comments(file, offset ? dt_vec__count_up_to(&file->tokens, offset - 1) : 0);
}

size_t token_after(const struct source_file *file, size_t token)
{
	return skip_comments(file, token + 1);
}

size_t token_closing(const struct source_file *file, size_t token)
{
	for (int depth = 0; token < file->tokens.count; token++) {
		depth += token_is(file, token, "( [ {") - token_is(file, token, ") ] }");
		if (depth <= 0)
			break;
	}
	return token;
}

bool token_is(const struct source_file *file, size_t token, const char *words)
{
	const struct token *own = token < file->tokens.count ? &file->tokens.at[token] : NULL;

	for (size_t length; own && *words; words += length + (words[length] == ' ')) {
		length = strcspn(words, " ");
		if (length == own->end - own->start &&
		    !memcmp(file->text + own->start, words, length))
			return true;
	}
	return false;
}

u64 token_hash(const struct source_file *file, size_t token)
{
	const struct token *own = token < file->tokens.count ? &file->tokens.at[token] : NULL;

	return own ? dt_hash_bytes(0, file->text + own->start, own->end - own->start) : 0;
}

bool is_in_directive(const struct source_file *file, u32 offset)
{
	const char *text = file->text, *line = text + offset;

	while (line > text && (line[-1] != '\n' || (line - text > 1 && line[-2] == '\\') ||
			       (line - text > 2 && dt_starts_with(line - 3, "\\\r"))))
		line--;
	return *dt_skip_blanks(line) == '#';
}

bool has_directive(const struct source_file *file, struct span span)
{
	for (size_t token = token_at(file, span.start), end = token_at(file, span.end); token < end;
	     token++) {
		if (token_is(file, token, "#"))
			return true;
	}
	return false;
}
