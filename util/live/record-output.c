// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/record-output.h"

#include "live/run-perf.h"
#include "reduce/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define CANNOT_WRITE \
	"cannot write %s: %s; give -o a file in a folder that you can write to, with room"

static bool is_standard_output(const char *path)
{
	return dt_is_one_of(path, "- /dev/stdout /dev/fd/1 /proc/self/fd/1");
}

static bool open_stream(struct record_output *output, struct dt_error *error)
{
	const char *path = output->options->output;
	DT_SCOPED char *spool = dt_format("%s/perf.data", temporary_folder());
	bool ok;

	if (is_standard_output(path)) {
		output->stream = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
		dup2(STDERR_FILENO, STDOUT_FILENO);
	} else {
		output->stream = open(path, O_WRONLY | O_CLOEXEC);
	}
	if (output->stream < 0)
		ok = dt_fail(error, CANNOT_WRITE, path, strerror(errno));
	else if (isatty(output->stream))
		ok = dt_fail(error,
			     "the recording would go to a terminal; give -o a file, or add a pipe");
	else
		ok = new_file__open(&output->file, spool) ||
		     dt_fail(error,
			     "cannot make a file in %s: %s; set TMPDIR to a folder with room",
			     temporary_folder(), strerror(errno));
	return ok;
}

/* perf's own recordings with --kcore or --threads are folders. */
static bool is_other_folder(const char *path)
{
	DT_SCOPED char *inner = dt_format("%s/data", path);
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode) && access(inner, F_OK);
}

bool record_output__open(struct record_output *output, const struct record_options *options,
			 struct dt_error *error)
{
	const char *path = options->output;
	struct stat status;

	*output = (struct record_output){ options, { .fd = -1 }, NULL, -1 };
	if (options->copies_kcore && access("/proc/kcore", R_OK))
		return dt_fail(error,
			       "cannot read /proc/kcore: %s; run as root, or leave out --kcore",
			       strerror(errno));
	if (is_standard_output(path) ||
	    (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
		return open_stream(output, error);
	if (!*dt_basename(path) || is_other_folder(path))
		return dt_fail(error, "'%s' is no name for a recording; give -o that of a file",
			       path);
	/* /dev/fd/3 stands for the file that is open there. */
	if (dt_starts_with(path, "/dev/") || dt_starts_with(path, "/proc/"))
		output->path = realpath(path, NULL);
	if (!output->path)
		output->path = dt_strdup(path);
	return new_file__open(&output->file, output->path) ||
	       dt_fail(error, CANNOT_WRITE, path, strerror(errno));
}

bool record_output__replaces(const struct record_output *output)
{
	struct stat status;

	return output->path && !stat(output->path, &status) && status.st_size;
}

static bool copy_to_stream(const struct record_output *output, struct dt_error *error)
{
	char path[32];
	struct perf_file file;
	bool ok;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", output->file.fd);
	ok = perf_file__open(&file, path, true, error) &&
	     (perf_file__write_as_stream(&file, output->stream) ||
	      dt_fail(error, CANNOT_WRITE, output->options->output, strerror(errno)));
	perf_file__close(&file);
	return ok;
}

/* perf makes the folder, and copies the kernel's code into it, for a recording of nothing. */
static bool save_beside_kcore(struct record_output *output, struct dt_error *error)
{
	const char *const words[] = { "perf",		"record", "--kcore", "--no-buildid",
				      "--no-bpf-event", "-e",	  "dummy",   "-o",
				      output->path,	"--",	  "true",    NULL };
	DT_SCOPED char *data = dt_format("%s/data", output->path);
	DT_SCOPED_TEXT ignored = { 0 };

	return !run_perf_silently(words, &ignored, error) &&
	       new_file__name(&output->file, data, NULL);
}

/* It leaves whatever perf does not put in such a folder. */
static int remove_if_recorded(const char *path, const struct stat *status, int kind, struct FTW *at)
{
	const char *name = path + at->base;

	(void)status;
	if (kind == FTW_DP || !at->level || dt_is_one_of(name, "data kcore kallsyms modules") ||
	    (dt_starts_with(name, "data.") && !name[5 + strspn(name + 5, "0123456789")]))
		remove(path);
	return 0;
}

/* rename() replaces no folder, nor a file by one. */
static void clear_backup(const struct record_output *output, const char *backup)
{
	if (record_output__replaces(output) && !is_other_folder(backup))
		nftw(backup, remove_if_recorded, 2, FTW_DEPTH | FTW_PHYS);
}

/* Such a recording is not worth the place of the one before it. */
static bool holds_false_start(const char *path)
{
	struct perf_file file;
	struct dt_error ignored;
	bool holds = perf_file__open(&file, path, false, &ignored) &&
		     evlist__has_mark(&file.evlist, EVENT_FALSE_START);

	perf_file__close(&file);
	return holds;
}

bool record_output__save(struct record_output *output, struct dt_error *error)
{
	char *backup;
	bool ok;

	if (!output->path)
		return copy_to_stream(output, error);
	if (output->options->copies_kcore && save_beside_kcore(output, error))
		return true;
	backup = holds_false_start(output->path) ? NULL : dt_format("%s.old", output->path);
	if (backup)
		clear_backup(output, backup);
	ok = new_file__name(&output->file, output->path, backup) ||
	     dt_fail(error, CANNOT_WRITE, output->path, strerror(errno));
	free(backup);
	return ok && (!output->options->copies_kcore ||
		      dt_fail(error, "perf could not copy the kernel's code, so %s is without it",
			      output->path));
}

void record_output__close(struct record_output *output)
{
	new_file__close(&output->file);
	if (output->stream >= 0)
		close(output->stream);
	free(output->path);
}
