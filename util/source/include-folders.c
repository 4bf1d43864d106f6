// SPDX-License-Identifier: GPL-2.0-or-later
/* Debug info names only the headers that have types, and not the order of their folders. */
#include "source/commands.h"

#include <glob.h>

#define NOT_FOUND "' file not found"

static size_t common_length(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

/* Of several with that name, the nearest to the file that asks for it. */
static bool add_folder_of(struct command *command, struct source_files *files, const char *name,
			  const char *includer)
{
	const char *ending = dt_arena__format(&files->arena, "/%s", name), *best = NULL;

	source_files__list(files);
	dt_vec_for_each(path, &files->under_folder) {
		if (dt_ends_with(*path, ending) &&
		    (!best || common_length(*path, includer) > common_length(best, includer)))
			best = *path;
	}
	if (best)
		dt_vec__add(&command->words,
			    dt_arena__format(&files->arena, "-I%.*s",
					     (int)(strlen(best) - strlen(ending)), best));
	return best;
}

/* A header that fails may have been taken for another of its name. */
static bool move_folder_last(struct command *command, struct source_files *files,
			     const char *header)
{
	const char *name = dt_basename(header),
		   *option = dt_arena__format(&files->arena, "-I%.*s", (int)(name - header - 1),
					      header);
	size_t nr_alike = 0;

	source_files__list(files);
	dt_vec_for_each(path, &files->under_folder)
		nr_alike += !strcmp(dt_basename(*path), name);
	dt_vec_for_each(word, &command->words) {
		if (nr_alike < 2 || strcmp(*word, option) != 0 ||
		    word == dt_vec__last(&command->words))
			continue;
		memmove(word, word + 1,
			(size_t)(dt_vec__last(&command->words) - word) * sizeof(*word));
		*dt_vec__last(&command->words) = option;
		return true;
	}
	return false;
}

/* clang has its omp.h in another package, and does not know gcc's argument of one attribute. */
static bool add_folder_of_gcc(struct command *command, struct source_files *files)
{
	const char *header;
	glob_t found;

	if (glob("/usr/lib/gcc/*/*/include/omp.h", 0, NULL, &found))
		return false;
	header = found.gl_pathv[found.gl_pathc - 1];
	dt_vec__add(&command->words, dt_arena__format(&files->arena, "-idirafter%.*s",
						      (int)(dt_basename(header) - header), header));
	dt_vec__add(&command->words, "-D__malloc__(...)=__malloc__");
	globfree(&found);
	return true;
}

bool command__guess_again(struct command *command, struct source_files *files,
			  struct parse_error error)
{
	const char *end = strstr(error.message, NOT_FOUND);

	if (dt_starts_with(error.message, "'omp.h" NOT_FOUND))
		return add_folder_of_gcc(command, files);
	if (!command->is_guess)
		return false;
	if (*error.message != '\'' || !end)
		return move_folder_last(command, files, error.file->path);
	return add_folder_of(command, files,
			     dt_arena__strndup(&files->arena, error.message + 1,
					       (size_t)(end - error.message - 1)),
			     error.file->path);
}
