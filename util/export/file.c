// SPDX-License-Identifier: GPL-2.0-or-later
#include "export/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(int fd, const char *bytes, size_t size)
{
	ssize_t written = 0;
	int cause;

	if (fd < 0)
		return false;
	for (; size && (written = write(fd, bytes, size)) > 0; size -= (size_t)written)
		bytes += written;
	cause = written ? errno : ENOSPC;
	if (close(fd))
		return false;
	errno = cause;
	return !size;
}

static bool replace(const char *path, const void *bytes, size_t size)
{
	char *target = realpath(path, NULL),
	     *temporary = dt_format("%s.%d.tmp", target ? target : path, getpid());
	int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), cause;
	bool ok = write_and_close(fd, bytes, size) && !rename(temporary, target ? target : path);

	cause = errno;
	if (!ok && fd >= 0)
		unlink(temporary);
	free(temporary);
	free(target);
	errno = cause;
	return ok;
}

bool write_output(const char *path, const void *bytes, size_t size,
		  const struct perf_file *recording, struct dt_error *error)
{
	struct stat output, input;
	bool exists = !stat(path, &output), ok;

	if (!strcmp(path, "-"))
		ok = fwrite(bytes, 1, size, stdout) == size;
	else if (exists && !fstat(recording->fd, &input) && input.st_dev == output.st_dev &&
		 input.st_ino == output.st_ino)
		return dt_fail(error, "%s is the recording; give the output another name", path);
	else if (exists && !S_ISREG(output.st_mode))
		ok = write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size);
	else
		ok = replace(path, bytes, size);
	return ok ||
	       dt_fail(error,
		       "cannot write %s: %s; name a file in a folder that you can write to, with room",
		       path, strerror(errno));
}
