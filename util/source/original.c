// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/original.h"

#include "base/lines.h"
#include "object/file.h"

#include <sys/stat.h>
#include <unistd.h>

/* In nanoseconds, from a linker's last write until it makes the file executable. */
#define LINK_TIME 100000000

/* libiberty has this, but does not install its header. It returns 0 for success. */
int md5_stream(FILE *stream, void *digest);

const char *source_path__recorded(struct dt_position position, struct dt_arena *arena)
{
	return position.file[0] == '/' || !position.folder || !*position.folder ?
		       position.file :
		       dt_arena__format(arena, "%s/%s", position.folder, position.file);
}

/*
 * A file that the compiler was given by its absolute path is mapped by itself. Its name then starts
 * at TOP, and not in the compiler's folder: ./build/./src/a.c stands for ./src/a.c.
 */
static const char *find_under(const char *top, const char *recorded, const char *file,
			      struct dt_arena *arena)
{
	const char *mapped = strstr(file, "/./");
	const char *names[] = { recorded, file, mapped ? mapped + 1 : file };

	for (size_t i = 0; i < DT_COUNT(names); i++) {
		const char *path = dt_arena__format(arena, "%s/%s", top, names[i]);

		if (!access(path, F_OK))
			return path;
	}
	return NULL;
}

const char *source_path__find(struct dt_position position, const struct dt_object *object,
			      struct dt_arena *arena)
{
	const char *recorded = source_path__recorded(position, arena), *found = NULL;
	char *above;

	if (recorded[0] == '/')
		return recorded;
	above = dt_arena__format(arena, "%s%s", object->root ? object->root : "",
				 object->home ? object->home : object->path);
	for (char *slash; !found && (slash = strrchr(above, '/'));) {
		*slash = 0;
		found = find_under(above, recorded, position.file, arena);
	}
	/* The current folder may be that of another project, so it comes last. */
	found = found ? found : find_under(".", recorded, position.file, arena);
	return found ? found : recorded;
}

/* The GNU assembler writes the checksum as a number, and so with its bytes reversed. */
static bool is_same_checksum(const u8 *digest, const u8 *md5)
{
	u8 reversed[DT_MD5_SIZE];

	for (size_t i = 0; i < DT_MD5_SIZE; i++)
		reversed[i] = md5[DT_MD5_SIZE - 1 - i];
	return !memcmp(digest, md5, DT_MD5_SIZE) || !memcmp(digest, reversed, DT_MD5_SIZE);
}

static bool has_other_checksum(const char *path, const u8 *md5)
{
	FILE *file = open_regular(path);
	u32 digest[DT_MD5_SIZE / sizeof(u32)];
	bool differs = file && !md5_stream(file, digest) && !is_same_checksum((u8 *)digest, md5);

	if (file)
		fclose(file);
	return differs;
}

/* Copying or stripping a file makes it younger, so the earliest date is the nearest to the build.
 */
static u64 time_of_build(const struct dt_object *object, const struct search *search)
{
	const struct dt_elf *files[] = { object->code, object->debug };
	u64 time = search->recorded_at ? search->recorded_at : UINT64_MAX;
	struct stat status;

	for (size_t i = 0; i < DT_COUNT(files); i++) {
		if (files[i] && !stat(files[i]->path, &status))
			time = DT_MIN(time, dt_nanoseconds(status.st_mtim));
	}
	return time;
}

/* A file that is moved into place keeps its date, but its inode shows the move. That means nothing
 * in a copy of the build, whose program shows one too. */
static u64 time_of_change(const struct stat *source, const struct dt_object *object)
{
	struct stat program;
	bool is_original =
		!stat(object->home ? object->home : object->path, &program) &&
		dt_nanoseconds(program.st_ctim) < dt_nanoseconds(program.st_mtim) + LINK_TIME &&
		source->st_dev == program.st_dev;

	return dt_nanoseconds(is_original ? source->st_ctim : source->st_mtim);
}

enum source_state source_path__state(const char *path, struct dt_position position,
				     const struct dt_object *object, const struct search *search)
{
	struct stat status;

	if (position.md5)
		return has_other_checksum(path, position.md5) ? SOURCE_EDITED : SOURCE_AS_BUILT;
	if (stat(path, &status) || time_of_change(&status, object) <= time_of_build(object, search))
		return SOURCE_AS_BUILT;
	return SOURCE_NEWER;
}
