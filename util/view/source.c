// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/source.h"

#include "base/lines.h"

#include <stdio.h>
#include <sys/stat.h>

#define MAX_SOURCE_SIZE (64 << 20)

struct source_file {
	const char **lines;
	size_t count;
};

static struct source_file *read_file(struct source_cache *cache, const char *path)
{
	struct source_file *source = dt_arena__alloc(&cache->arena, 1, sizeof(*source));
	DT_VEC(const char *) lines = { 0 };
	struct line_reader reader = { 0 };
	struct stat status;

	if (!stat(path, &status) && status.st_size && status.st_size <= MAX_SOURCE_SIZE)
		reader.file = open_regular(path);
	for (char *line; (line = line_reader__next(&reader));) {
		char *start = line + strspn(line, " \t");

		for (char *tab = start; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		dt_vec__add(&lines, dt_arena__strndup(&cache->arena, start, SIZE_MAX));
	}
	source->lines = dt_arena__copy(&cache->arena, lines.at, lines.count, sizeof(*lines.at));
	source->count = lines.count;
	dt_vec__free(&lines);
	line_reader__close(&reader);
	return source;
}

/* As objdump's --prefix and --prefix-strip do. */
static const char *move(struct source_cache *cache, const struct profile_options *options,
			const char *path)
{
	if (!options->source_prefix)
		return path;
	for (size_t i = 0; i < options->source_strip && *path && strchr(path + 1, '/'); i++)
		path = strchr(path + 1, '/');
	return dt_arena__format(&cache->arena, "%s/%s", options->source_prefix, path);
}

bool source_cache__find(struct source_cache *cache, const struct profile_options *options,
			struct dt_position position, struct source_line *line)
{
	const struct source_file *source;
	bool is_whole;
	u64 key;

	if (!position.file)
		return false;
	line->path = position.file;
	line->number = position.line;
	is_whole = line->path[0] == '/' || !position.folder;
	key = dt_hash_text(is_whole ? 0 : dt_hash_text(0, position.folder), line->path);
	source = dt_map__get(&cache->files, key);
	if (!source) {
		source = read_file(cache,
				   move(cache, options,
					is_whole ? line->path :
						   dt_arena__format(&cache->arena, "%s/%s",
								    position.folder, line->path)));
		dt_map__set(&cache->files, key, (void *)source);
	}
	line->text = (size_t)line->number <= source->count ? source->lines[line->number - 1] : NULL;
	return true;
}

void source_cache__free(struct source_cache *cache)
{
	dt_map__free(&cache->files);
	dt_arena__free(&cache->arena);
}
