// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/source.h"

#include "base/lines.h"
#include "source/original.h"

#include <sys/stat.h>

#define MAX_SOURCE_SIZE (64 << 20)

struct source_text {
	const char **lines;
	size_t count;
	const char *doubt;
};

static void read_lines(struct source_cache *cache, const char *path, struct source_text *source)
{
	DT_SCOPED DT_VEC(const char *) lines = { 0 };
	struct lines reader = { 0 };
	struct stat status;

	if (!stat(path, &status) && status.st_size && status.st_size <= MAX_SOURCE_SIZE)
		reader = lines__read(open_regular(path));
	for (char *line; (line = lines__next(&reader));) {
		char *start = line + strspn(line, " \t");

		for (char *tab = start; (tab = strchr(tab, '\t'));)
			*tab = ' ';
		dt_vec__add(&lines, dt_arena__strndup(&cache->arena, start, MAX_LINE));
	}
	source->lines = dt_arena__copy(&cache->arena, lines.at, lines.count, sizeof(*lines.at));
	source->count = lines.count;
	free(reader.text);
}

/* As objdump's --prefix and --prefix-strip do. */
static const char *move(struct source_cache *cache, const struct profile_options *options,
			const char *path)
{
	for (size_t i = 0; i < options->source_strip && *path && strchr(path + 1, '/'); i++)
		path = strchr(path + 1, '/');
	return dt_arena__format(&cache->arena, "%s/%s", options->source_prefix, path);
}

static struct source_text *read_file(struct source_cache *cache,
				     const struct profile_options *options,
				     const struct dt_object *object, struct dt_position position)
{
	static const char *const doubts[] = {
		[SOURCE_EDITED] = "(the file has changed since the build)",
		[SOURCE_NEWER] = "(the file is newer than the build)",
	};
	struct source_text *source = dt_arena__alloc(&cache->arena, 1, sizeof(*source));
	const char *path =
		options->source_prefix ?
			move(cache, options, source_path__recorded(position, &cache->arena)) :
			source_path__find(position, object, &cache->arena);

	read_lines(cache, path, source);
	/* --prefix names a copy as the build's source, and a copy's date tells nothing. */
	if (source->count && (position.md5 || !options->source_prefix))
		source->doubt =
			doubts[source_path__state(path, position, object, &options->search)];
	return source;
}

bool source_cache__find(struct source_cache *cache, const struct profile_options *options,
			const struct dt_object *object, struct dt_position position,
			struct source_line *line)
{
	const struct source_text *source;
	u64 key;

	if (!position.file)
		return false;
	key = position.file[0] == '/' || !position.folder ? 0 : dt_hash_text(0, position.folder);
	key = dt_hash_text(key, position.file);
	/* Each unit, and each entry of the engine's cache, has its own copy of the name. */
	if (!dt_map__get(&cache->paths, key))
		dt_map__set(&cache->paths, key, (void *)position.file);
	*line = (struct source_line){ .path = dt_map__get(&cache->paths, key),
				      .number = position.line };
	/* Objects, and the units of one, may have been compiled from different versions of a file.
	 */
	key = dt_hash_mix(key, (uintptr_t)object);
	key = position.md5 ? dt_hash_bytes(key, (const char *)position.md5, DT_MD5_SIZE) : key;
	source = dt_map__get(&cache->files, key);
	if (!source) {
		source = read_file(cache, options, object, position);
		dt_map__set(&cache->files, key, (void *)source);
	}
	line->doubt = source->doubt;
	if (!source->doubt && (size_t)line->number <= source->count)
		line->text = source->lines[line->number - 1];
	return true;
}

void source_cache__free(struct source_cache *cache)
{
	dt_map__free(&cache->paths);
	dt_map__free(&cache->files);
	dt_arena__free(&cache->arena);
}
