// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/descriptors.h"

#include "base/text.h"
#include "reduce/new-file.h"
#include "trial/standard-input.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define WAY_OUT "give a file, or close it with %d<&-"

static bool is_read(const struct descriptor *d)
{
	return (d->flags & O_ACCMODE) != O_WRONLY;
}

static bool is_written(const struct descriptor *d)
{
	return (d->flags & O_ACCMODE) != O_RDONLY;
}

static bool is_pipe(const struct descriptor *d)
{
	return S_ISFIFO(d->status.st_mode);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const struct descriptor *d, int number)
{
	struct stat status;

	return !fstat(number, &status) && is_same_file(&status, &d->status);
}

/* From malloc(). */
static char *input_of(const struct descriptor *d, const struct workspace *w)
{
	return dt_format("%s/input-%d", w->folder, d->number);
}

char *descriptor__output(const struct descriptor *d, const struct workspace *w)
{
	return dt_format("%s/output-%d", w->folder, d->number);
}

/* "3,4". make names them even to a command that it does not give them to. */
static void withhold_pipe(const char *numbers)
{
	char *end;
	int reader = (int)strtol(numbers, &end, 10),
	    writer = *end == ',' ? (int)strtol(end + 1, NULL, 10) : -1;
	struct stat first, second;

	if (DT_MIN(reader, writer) > STDERR_FILENO && !fstat(reader, &first) &&
	    !fstat(writer, &second) && S_ISFIFO(first.st_mode) && is_same_file(&first, &second)) {
		fcntl(reader, F_SETFD, FD_CLOEXEC);
		fcntl(writer, F_SETFD, FD_CLOEXEC);
	}
}

/* A killed job would never return its tokens. With only the -j4 left, a make serves itself. */
static void leave_jobserver(const char *variable)
{
	const char *flags = getenv(variable);
	DT_SCOPED_TEXT rest = { 0 };

	if (!flags)
		return;
	for (const char *word; (word = strstr(flags, "--jobserver-"));) {
		const char *value = word + strcspn(word, "= ");

		dt_text__printf(&rest, "%.*s", (int)(word - flags), flags);
		if (*value == '=')
			withhold_pipe(value + 1);
		flags = word + strcspn(word, " ");
	}
	dt_text__add(&rest, flags);
	setenv(variable, dt_text__get(&rest), true);
}

/* As after 4>&3. Such two have one position, and one set of flags, which shows it. */
static bool is_duplicate(const struct descriptor *d, int number)
{
	bool follows;

	if (!is_open_as(d, number) || fcntl(number, F_GETFL) != d->flags)
		return false;
	if (!S_ISREG(d->status.st_mode))
		return is_pipe(d);
	fcntl(d->number, F_SETFL, d->flags ^ O_NONBLOCK);
	follows = fcntl(number, F_GETFL) != d->flags;
	fcntl(d->number, F_SETFL, d->flags);
	return follows;
}

/* -1 if there is none. */
static int find_original(const struct descriptors *descriptors, const struct descriptor *d)
{
	if (!is_written(d) && is_duplicate(d, STDIN_FILENO))
		return STDIN_FILENO;
	dt_vec_for_each(lower, &descriptors->all) {
		if (is_duplicate(d, lower->number))
			return lower->number;
	}
	return -1;
}

/* From malloc(); NULL if it has none, as a deleted file. */
static char *find_path(const struct descriptor *d)
{
	DT_SCOPED char *link = dt_format("/proc/self/fd/%d", d->number);
	char path[PATH_MAX] = "";
	struct stat status;

	if (readlink(link, path, sizeof(path) - 1) <= 0 || stat(path, &status) ||
	    !is_same_file(&status, &d->status))
		return NULL;
	return dt_strdup(path);
}

static bool add_descriptor(struct descriptors *descriptors, const struct workspace *w, int number,
			   struct dt_error *error)
{
	struct descriptor d = { .number = number,
				.flags = fcntl(number, F_GETFL),
				.offset = DT_MAX(lseek(number, 0, SEEK_CUR), 0) };
	bool is_own_output, is_file;

	if (fstat(number, &d.status))
		return dt_fail(error, "cannot examine descriptor %d: %s", number, strerror(errno));
	is_own_output =
		is_written(&d) && (is_open_as(&d, STDOUT_FILENO) || is_open_as(&d, STDERR_FILENO));
	is_file = S_ISREG(d.status.st_mode) || S_ISDIR(d.status.st_mode);
	if (!is_own_output && !is_file && !is_pipe(&d))
		return true;
	if (!is_own_output && is_pipe(&d) && is_read(&d) && is_written(&d))
		return dt_fail(
			error,
			"descriptor %d is a pipe for both reading and writing, so the runs cannot each have their own; " WAY_OUT,
			number, number);
	d.original = find_original(descriptors, &d);
	d.path = is_file && !is_own_output ? find_path(&d) : NULL;
	if (d.original >= 0)
		d.kind = DESCRIPTOR_SHARED;
	else if (d.path && (!is_written(&d) || workspace__covers(w, d.path)))
		d.kind = DESCRIPTOR_REOPENED;
	else
		d.kind = is_written(&d) ? DESCRIPTOR_OUTPUT : DESCRIPTOR_INPUT;
	dt_vec__add(&descriptors->all, d);
	return true;
}

bool descriptors__find(struct descriptors *descriptors, const struct workspace *w,
		       struct dt_error *error)
{
	static const char *const variables[] = { "MAKEFLAGS", "MFLAGS", "CARGO_MAKEFLAGS" };
	DIR *listing = opendir("/proc/self/fd");
	bool ok = true;

	if (!listing)
		return dt_fail(error, "cannot list /proc/self/fd: %s", strerror(errno));
	for (size_t i = 0; i < DT_COUNT(variables); i++)
		leave_jobserver(variables[i]);
	for (const struct dirent *entry; ok && (entry = readdir(listing));) {
		int number = (int)strtol(entry->d_name, NULL, 10);

		if (number > STDERR_FILENO && !(fcntl(number, F_GETFD) & FD_CLOEXEC))
			ok = add_descriptor(descriptors, w, number, error);
	}
	closedir(listing);
	return ok;
}

/* All of it, and the position stays where it is. */
static bool copy_whole_file(int from, int to)
{
	char bytes[1 << 16];
	ssize_t count;

	for (off_t at = 0; (count = pread(from, bytes, sizeof(bytes), at)) > 0; at += count) {
		if (!write_all(to, bytes, (size_t)count))
			return false;
	}
	return !count;
}

static bool fail_to_keep(const struct descriptor *d, struct dt_error *error)
{
	return dt_fail(error, "cannot keep the input of descriptor %d: %s; " WAY_OUT, d->number,
		       strerror(errno), d->number);
}

static bool keep_file(const struct descriptor *d, const char *path, struct dt_error *error)
{
	int copy = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	bool ok = (copy >= 0 && copy_whole_file(d->number, copy)) || fail_to_keep(d, error);

	if (copy >= 0)
		close(copy);
	return ok;
}

/* As the /dev/fd/63 that a shell puts for <(...). */
static bool is_named(const struct descriptor *d, const char *words)
{
	DT_SCOPED char *name = dt_format("/fd/%d", d->number);

	for (const char *at = words; (at = strstr(at, name)); at++) {
		if (!isdigit((unsigned char)at[strlen(name)]))
			return true;
	}
	return false;
}

static bool has_writing_end(const struct descriptors *descriptors, const struct descriptor *d)
{
	dt_vec_for_each(other, &descriptors->all) {
		if (is_written(other) && is_same_file(&other->status, &d->status))
			return true;
	}
	return false;
}

bool descriptors__keep_input(const struct descriptors *descriptors, const struct workspace *w,
			     const char *words, size_t seconds, struct dt_error *error)
{
	int wait = FIRST_WAIT_MS; /* once for all */

	dt_vec_for_each(d, &descriptors->all) {
		DT_SCOPED char *path = input_of(d, w);
		enum input_end end;

		if (d->kind == DESCRIPTOR_REOPENED || d->kind == DESCRIPTOR_SHARED || !is_read(d))
			continue;
		if (d->kind == DESCRIPTOR_OUTPUT && !S_ISREG(d->status.st_mode))
			continue;
		if (!is_pipe(d)) {
			if (!keep_file(d, path, error))
				return false;
			continue;
		}
		if (!is_named(d, words) && !has_input(d->number, wait)) {
			wait = 0;
			if (mkfifo(path, 0600))
				return fail_to_keep(d, error);
			continue;
		}
		end = has_writing_end(descriptors, d) ? INPUT_PAUSED :
							copy_input(d->number, path, seconds);
		if (end == INPUT_PAUSED)
			return dt_fail(error, "the input of descriptor %d does not end; " WAY_OUT,
				       d->number, d->number);
		if (end == INPUT_FAILED)
			return fail_to_keep(d, error);
	}
	return true;
}

static bool is_silent(const struct descriptor *d, const struct workspace *w)
{
	DT_SCOPED char *path = input_of(d, w);
	struct stat status;

	return d->kind == DESCRIPTOR_INPUT && !stat(path, &status) && S_ISFIFO(status.st_mode);
}

bool descriptors__check_silence(const struct descriptors *descriptors, const struct workspace *w,
				struct dt_error *error)
{
	dt_vec_for_each(d, &descriptors->all) {
		if (is_silent(d, w) && has_input(d->number, 0))
			return dt_fail(
				error,
				"the input of descriptor %d came only after the runs began; " WAY_OUT,
				d->number, d->number);
	}
	return true;
}

static int open_output(const struct descriptor *d, const struct workspace *w)
{
	DT_SCOPED char *input = input_of(d, w), *output = descriptor__output(d, w);
	int content = open(input, O_RDONLY | O_CLOEXEC),
	    fd = open(output, (d->flags & (O_ACCMODE | O_APPEND)) | O_CREAT | O_TRUNC | O_CLOEXEC,
		      0600);

	if (content < 0)
		return fd;
	if (fd >= 0 && (!copy_whole_file(content, fd) || lseek(fd, d->offset, SEEK_SET) < 0)) {
		close(fd);
		fd = -1;
	}
	close(content);
	return fd;
}

static int open_replacement(const struct descriptor *d, const struct workspace *w)
{
	DT_SCOPED char *input = input_of(d, w);
	int fd;

	if (d->kind == DESCRIPTOR_SHARED)
		return fcntl(d->original, F_DUPFD_CLOEXEC, 0);
	if (d->kind == DESCRIPTOR_OUTPUT)
		return open_output(d, w);
	if (d->kind == DESCRIPTOR_REOPENED)
		fd = open(d->path,
			  (d->flags & (O_ACCMODE | O_APPEND | O_PATH | O_SYNC | O_DIRECT)) |
				  O_CLOEXEC);
	else /* a pipe that has a writer does not end */
		fd = open(input, (is_silent(d, w) ? O_RDWR : O_RDONLY) | O_CLOEXEC);
	/* After 3>log, the test writes behind the run, and the run behind the build. */
	if (fd >= 0 && !is_read(d) && d->offset == d->status.st_size)
		lseek(fd, 0, SEEK_END);
	else if (fd >= 0)
		lseek(fd, d->offset, SEEK_SET);
	return fd;
}

bool descriptors__replace(const struct descriptors *descriptors, const struct workspace *w,
			  struct dt_error *error)
{
	dt_vec_for_each(d, &descriptors->all) {
		int fd = open_replacement(d, w);
		bool ok = fd >= 0 && dup2(fd, d->number) >= 0;

		if (!ok)
			dt_error__set(
				error,
				"cannot give each run its own descriptor %d (%s): %s; close it with %d<&-",
				d->number, d->path ? d->path : "no file", strerror(errno),
				d->number);
		if (fd >= 0)
			close(fd);
		if (!ok)
			return false;
	}
	return true;
}

static bool opens_for_writing(const struct descriptor *d)
{
	return d->kind == DESCRIPTOR_REOPENED && is_written(d);
}

size_t descriptors__count_opened_files(const struct descriptors *descriptors)
{
	size_t count = 0;

	dt_vec_for_each(d, &descriptors->all) {
		bool is_first = opens_for_writing(d);

		for (const struct descriptor *lower = descriptors->all.at; is_first && lower < d;
		     lower++)
			is_first = !opens_for_writing(lower) || strcmp(lower->path, d->path) != 0;
		count += is_first;
	}
	return count;
}

void descriptors__free(struct descriptors *descriptors)
{
	dt_vec_for_each(d, &descriptors->all)
		free(d->path);
	dt_vec__free(&descriptors->all);
}
