// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The files under the current folder that are no part of the recorded program: tests, tools, and
 * code in other languages. Those that may use a target must be read, or it is refused.
 */
#include "patch/layout/survey.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOURCES ".c .cc .cpp .cxx .C .c++"
#define HEADERS ".h .hh .hpp .hxx .inc .inl .def .ipp .tcc"
#define OTHER_LANGUAGES                                                                               \
	".S .s .asm .ads .adb .cl .cs .cu .cuh .dart .f .f90 .F90 .glsl .go .hip .hlsl .hs .hsc .i "  \
	".ispc .java .jl .js .kt .l .lua .m .metal .ml .mm .nim .pas .php .pl .pm .pxd .py .pyx .rb " \
	".rs .scm .swift .ts .xs .y .yy .zig"

struct other_file {
	struct source_file *file;
	const char *text; /* mapped */
	size_t size;
	bool is_source, is_header;
	u64 reached; /* the targets whose definitions it may include */
};

typedef DT_VEC(struct other_file) other_files;

static bool is_word_part(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

/* The line on which it is a word of its own, and not the start of a file's name; or 0. */
static u32 find_word(const struct other_file *other, const char *word)
{
	const char *end = other->text + other->size;
	size_t length = strlen(word);

	for (const char *at = other->text;
	     length && (at = memmem(at, (size_t)(end - at), word, length)); at++) {
		const char *after = at + length;
		u32 line = 1;

		if ((at > other->text && is_word_part(at[-1])) ||
		    (after < end && is_word_part(*after)) ||
		    (end - after > 2 && after[0] == '.' && strchr("cho", after[1]) &&
		     !is_word_part(after[2])))
			continue;
		for (const char *c = other->text; c < at; c++)
			line += *c == '\n';
		return line;
	}
	return 0;
}

static u32 find_name(const struct other_file *other, const struct target *t)
{
	u32 line = 0;

	dt_vec_for_each(name, &t->names)
		line = line ? line : find_word(other, *name);
	return line;
}

/* A binding may give the struct a name in its own style, but lists the members. */
static u32 find_members(const struct other_file *other, const struct target *t)
{
	u32 line = 0;

	dt_vec_for_each(field, &t->fields) {
		line = *field->name ? find_word(other, field->name) : line;
		if (!line && *field->name)
			return 0;
	}
	return t->fields.count > 2 ? line : 0;
}

static bool map_file(struct other_file *other)
{
	int fd = open(other->file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	other->size = fd >= 0 && !fstat(fd, &status) ? (size_t)status.st_size : 0;
	other->text =
		other->size ? mmap(NULL, other->size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
	if (fd >= 0)
		close(fd);
	return other->text != MAP_FAILED;
}

static other_files list_files(struct survey *survey)
{
	other_files all = { 0 };

	source_files__list(survey->files);
	dt_vec_for_each(path, &survey->files->under_folder) {
		const char *suffix = strrchr(dt_basename(*path), '.');
		struct other_file other = { 0 };

		if (!suffix || !dt_is_one_of(suffix, SOURCES " " HEADERS " " OTHER_LANGUAGES))
			continue;
		other.file = source_files__find(survey->files, *path);
		other.is_source = dt_is_one_of(suffix, SOURCES);
		other.is_header = dt_is_one_of(suffix, HEADERS);
		if (other.file && map_file(&other))
			dt_vec__add(&all, other);
	}
	return all;
}

static void free_files(other_files *all)
{
	dt_vec_for_each(other, all)
		munmap((void *)other->text, other->size);
	dt_vec__free(all);
}

/* It goes by the names of files alone, so it may find too much. */
static void follow_includes(other_files *all, struct target *t)
{
	DT_SCOPED DT_VEC(const struct source_file *) included = { 0 };

	dt_vec__add(&included, t->file);
	for (size_t i = 0; i < included.count; i++) {
		const char *name = dt_basename(included.at[i]->path);

		dt_vec_for_each(other, all) {
			if (other->reached & t->bit || !(other->is_source || other->is_header) ||
			    !memmem(other->text, other->size, name, strlen(name)))
				continue;
			other->reached |= t->bit;
			if (other->is_header)
				dt_vec__add(&included, other->file);
		}
	}
}

static bool has_command(const struct survey *survey, const struct source_file *file)
{
	dt_vec_for_each(command, &survey->source->commands) {
		if (command->file == file)
			return true;
	}
	return false;
}

/* A command that has the target, and so flags that find its header. */
static size_t find_model(const struct survey *survey, const struct target *t)
{
	const commands *all = &survey->source->commands;
	size_t index = 0;

	while (index + 1 < all->count && !dt_map__get(&all->at[index].included, (uintptr_t)t->file))
		index++;
	return index;
}

void survey__add_other_files(struct survey *survey)
{
	other_files all = list_files(survey);

	for_each_target(t, survey, UINT64_MAX)
	{
		follow_includes(&all, t);
		dt_vec_for_each(other, &all) {
			u32 line = other->file->is_parsed ? 0 : find_name(other, t);

			if (!other->is_source && !other->is_header) {
				line = line ? line : find_members(other, t);
				if (line)
					target__refuse(
						t, (struct source_location){ other->file, 0, line },
						"names it in another language, which may know its layout");
			} else if (other->is_source && !other->file->is_parsed &&
				   (line || other->reached & t->bit) &&
				   !has_command(survey, other->file)) {
				commands__add_like(&survey->source->commands, survey->files,
						   other->file, find_model(survey, t),
						   survey->source->flags);
			}
		}
	}
	free_files(&all);
}

static const struct command *find_command(const struct survey *survey,
					  const struct source_file *file)
{
	dt_vec_for_each(command, &survey->source->commands) {
		if (command->file == file && command->error)
			return command;
	}
	return NULL;
}

static void refuse_unparsed(struct target *t, const struct command *command, const char *verb)
{
	t->refusal =
		t->refusal ?
			t->refusal :
		!command->file ?
			dt_arena__format(
				&t->files->arena,
				"%s uses it, and is missing; run this where the program was built",
				command->path) :
			dt_arena__format(&t->files->arena, "%s %s it, and does not parse (%s); %s",
					 source_file__label(command->file), verb, command->error,
					 command__remedy(command));
}

void survey__refuse_unread(struct survey *survey)
{
	other_files all = list_files(survey);

	for_each_target(t, survey, UINT64_MAX)
	{
		dt_vec_for_each(command, &survey->source->commands) {
			if (command->error && command__uses(command, survey->files, t->file))
				refuse_unparsed(t, command, "uses");
		}
		dt_vec_for_each(other, &all) {
			const struct command *command = find_command(survey, other->file);
			u32 line =
				other->file->is_parsed || !(other->is_source || other->is_header) ?
					0 :
					find_name(other, t);

			if (line && command)
				refuse_unparsed(t, command, "names");
			else if (line && other->is_header)
				target__refuse(
					t, (struct source_location){ other->file, 0, line },
					"names it, and no source file that could be read includes that");
		}
	}
	free_files(&all);
}
