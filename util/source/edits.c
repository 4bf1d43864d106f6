// SPDX-License-Identifier: GPL-2.0-or-later
/* Edits nest: a span that moves takes the edits inside it along. */
#include "source/file.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void source_file__edit(struct source_file *file, struct source_files *files, u64 owner,
		       struct span span, const struct piece *pieces, size_t count)
{
	dt_vec__add(&file->edits,
		    (struct edit){ span.start, span.end, owner,
				   dt_arena__copy(&files->arena, pieces, count, sizeof(*pieces)),
				   count });
}

void source_file__put(struct source_file *file, struct source_files *files, u64 owner,
		      struct span span, const char *text)
{
	source_file__edit(file, files, owner, span, &(struct piece){ .text = text }, 1);
}

bool source_file__is_edited(const struct source_file *file, u64 owners)
{
	dt_vec_for_each(edit, &file->edits) {
		if (edit->owner & owners)
			return true;
	}
	return false;
}

static int compare_edits(const void *left, const void *right)
{
	const struct edit *a = left, *b = right;

	if (a->start != b->start)
		return DT_COMPARE(a->start, b->start);
	return a->end != b->end ? DT_COMPARE(b->end, a->end) : DT_COMPARE(a->owner, b->owner);
}

/* A span that has moved is not also replaced by what takes its place. */
static void render(const struct source_file *file, const struct selection *selection,
		   struct span span, bool has_moved, struct dt_text *text)
{
	const struct edit *last = NULL;
	u64 at = span.start;

	for (size_t i = at ? dt_vec__count_up_to(&file->edits, at - 1) : 0;
	     i < file->edits.count && file->edits.at[i].start < span.end; i++) {
		const struct edit *edit = &file->edits.at[i];

		if (!(edit->owner & selection->owners) || edit->start < at ||
		    edit->end > span.end ||
		    (last && last->owner == edit->owner && !compare_edits(last, edit)) ||
		    (has_moved && edit->start == span.start && edit->end == span.end))
			continue;
		dt_text__add_bytes(text, file->text + at, edit->start - at);
		for (size_t n = 0; n < edit->nr_pieces; n++) {
			const struct piece *piece = &edit->pieces[n];
			u32 distance = selection->distances[__builtin_ctzll(edit->owner)];

			distance = piece->max_distance ? DT_MIN(distance, piece->max_distance) :
							 distance;
			dt_text__add(text, piece->text ? piece->text : "");
			if (piece->passes)
				dt_text__printf(text, "%u", piece->passes * distance);
			render(file, selection, piece->span, true, text);
		}
		at = edit->end;
		last = edit;
	}
	dt_text__add_bytes(text, file->text + at, span.end - at);
}

void source_file__render(struct source_file *file, const struct selection *selection,
			 struct dt_text *text)
{
	dt_vec__sort(&file->edits, compare_edits);
	render(file, selection, (struct span){ 0, file->size }, false, text);
}

/* Returns an error number. */
static int run_diff(const struct source_file *file, int input, int output)
{
	/* patch reads a name up to a tab, or else up to a space. */
	const char *end = strchr(file->name, ' ') ? "\t" : "";
	DT_SCOPED char *old = dt_format("a/%s%s", file->name, end),
		       *new = dt_format("b/%s%s", file->name, end);
	const char *words[] = {
		"diff", "-au", "--label", old, "--label", new, file->path, "-", NULL
	};
	posix_spawn_file_actions_t actions;
	int status = 0, problem;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	problem = posix_spawnp(&pid, "diff", &actions, NULL, (char **)words, environ);
	if (!problem &&
	    (waitpid(pid, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status) > 1))
		problem = EIO;
	posix_spawn_file_actions_destroy(&actions);
	return problem;
}

static bool add_diff(struct source_file *file, const struct selection *selection,
		     struct dt_text *diff, struct dt_error *error)
{
	int input = memfd_create("new", MFD_CLOEXEC), output = memfd_create("diff", MFD_CLOEXEC),
	    problem;
	DT_SCOPED_TEXT text = { 0 };
	char bytes[BUFSIZ];
	ssize_t count;

	source_file__render(file, selection, &text);
	problem =
		input < 0 || output < 0 ||
				pwrite(input, text.bytes, text.length, 0) != (ssize_t)text.length ?
			errno :
			run_diff(file, input, output);
	for (off_t at = 0; !problem && (count = pread(output, bytes, sizeof(bytes), at)) > 0;
	     at += count)
		dt_text__add_bytes(diff, bytes, (size_t)count);
	close(input);
	close(output);
	return !problem || dt_fail(error, "cannot run diff on %s: %s; is diffutils installed?",
				   file->name, strerror(problem));
}

static int compare_files(const void *left, const void *right)
{
	return strcmp((*(struct source_file *const *)left)->path,
		      (*(struct source_file *const *)right)->path);
}

bool source_files__add_diff(struct source_files *files, const struct selection *selection,
			    struct dt_text *diff, struct dt_error *error)
{
	dt_vec__sort(&files->all, compare_files);
	dt_vec_for_each(file, &files->all) {
		if (source_file__is_edited(*file, selection->owners) &&
		    !add_diff(*file, selection, diff, error))
			return false;
	}
	return true;
}
