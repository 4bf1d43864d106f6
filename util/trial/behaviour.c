// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/behaviour.h"

#include <fts.h>
#include <math.h>
#include <stdio.h>

u64 hash_file(const char *path)
{
	FILE *file = fopen(path, "re");
	char bytes[1 << 16];
	u64 hash = 0;

	for (size_t count; file && (count = fread(bytes, 1, sizeof(bytes), file));)
		hash = dt_hash_bytes(hash, bytes, count);
	if (file)
		fclose(file);
	return hash;
}

/* It drops the commas of "1,900", and takes no others. */
static double parse_figure(char *text)
{
	char *end = text;
	double figure;

	for (const char *at = text; *at; at++) {
		if (*at != ',' || strspn(at + 1, "0123456789") != 3)
			*end++ = *at;
	}
	*end = 0;
	figure = strtod(text, &end);
	return end[strspn(end, ",. \t\r")] ? NAN : figure;
}

u64 read_metric(const regex_t *metric, const char *path, double *figure)
{
	FILE *file = fopen(path, "re");
	DT_SCOPED char *line = NULL;
	size_t room = 0;
	u64 hash = 0;

	for (ssize_t length; file && (length = getline(&line, &room, file)) > 0;) {
		regmatch_t parts[2];

		if (regexec(metric, line, DT_COUNT(parts), parts, 0) || parts[1].rm_so < 0) {
			hash = dt_hash_bytes(hash, line, (size_t)length);
			continue;
		}
		line[parts[1].rm_eo] = 0;
		*figure = parse_figure(line + parts[1].rm_so);
	}
	if (file)
		fclose(file);
	return hash;
}

static int compare_files(const void *left, const void *right)
{
	return strcmp(((const struct written_file *)left)->path,
		      ((const struct written_file *)right)->path);
}

/* Returns how many files a layer has. With `b`, it also reads and adds them. */
static size_t walk_layer(const struct workspace *w, unsigned int layer, struct behaviour *b)
{
	size_t count = 0;

	for (size_t i = 0; i < w->roots.count; i++) {
		DT_SCOPED char *top = dt_format("%s/%u/%zu", w->folder, layer, i);
		FTS *tree = fts_open((char *[]){ top, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

		for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
			count += entry->fts_info == FTS_F;
			if (b && entry->fts_info == FTS_F)
				dt_vec__add(&b->files,
					    (struct written_file){
						    dt_format("%s%s", w->roots.at[i],
							      entry->fts_path + strlen(top)),
						    .hash = hash_file(entry->fts_path) });
		}
		if (tree)
			fts_close(tree);
	}
	return count;
}

size_t count_written_files(const struct workspace *w, unsigned int layer)
{
	return walk_layer(w, layer, NULL);
}

void behaviour__add_files(struct behaviour *b, const struct workspace *w, unsigned int layer)
{
	walk_layer(w, layer, b);
	dt_vec__sort(&b->files, compare_files);
}

static const struct written_file *find_file(const struct behaviour *b,
					    const struct written_file *file)
{
	return b->files.count ?
		       bsearch(file, b->files.at, b->files.count, sizeof(*file), compare_files) :
		       NULL;
}

static bool has_same(const struct behaviour *b, const struct written_file *file)
{
	const struct written_file *own = find_file(b, file);

	return own && own->hash == file->hash;
}

static const char *find_new_file(const struct behaviour *plain, const struct behaviour *seen)
{
	dt_vec_for_each(file, &seen->files) {
		if (!find_file(plain, file))
			return file->path;
	}
	return NULL;
}

const char *behaviour__learn(struct behaviour *plain, const struct behaviour *again)
{
	const char *first = find_new_file(plain, again);

	plain->output_varies |= again->output != plain->output;
	plain->has_other_files |= !!first;
	dt_vec_for_each(file, &plain->files) {
		file->varies |= !has_same(again, file);
		first = file->varies && !first ? file->path : first;
	}
	return first;
}

const char *behaviour__find_changed_file(const struct behaviour *plain,
					 const struct behaviour *seen)
{
	dt_vec_for_each(file, &plain->files) {
		if (!file->varies && !has_same(seen, file))
			return file->path;
	}
	return plain->has_other_files ? NULL : find_new_file(plain, seen);
}

void behaviour__free(struct behaviour *b)
{
	dt_vec_for_each(file, &b->files)
		free(file->path);
	dt_vec__free(&b->files);
}
