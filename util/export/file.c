// SPDX-License-Identifier: GPL-2.0-or-later
#include "export/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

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

/* Who could read the old file can read the new one, and nobody else. */
static bool copy_permissions(int fd, const char *path, const struct stat *old)
{
	char list[4096];
	ssize_t size = getxattr(path, ACCESS_LIST, list, sizeof(list));
	bool keeps_group =
		!fchown(fd, old->st_uid, old->st_gid) || !fchown(fd, (uid_t)-1, old->st_gid);

	fremovexattr(fd, ACCESS_LIST); /* the folder's default */
	if (size > 0 && keeps_group)
		return !fsetxattr(fd, ACCESS_LIST, list, (size_t)size, 0);
	return !fchmod(fd, old->st_mode & (keeps_group ? 0777 : 0707));
}

/* `old` is NULL for a new file. */
static bool replace(const char *path, const struct stat *old, const void *bytes, size_t size)
{
	char *target = realpath(path, NULL),
	     *temporary = dt_format("%s.%d.tmp", target ? target : path, getpid());
	sigset_t all, before;
	int fd, cause;
	bool ok;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
	if (fd >= 0 && old)
		copy_permissions(fd, path, old); /* if that fails, it stays private */
	ok = write_and_close(fd, bytes, size) && !rename(temporary, target ? target : path);
	cause = errno;
	if (!ok && fd >= 0)
		unlink(temporary);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	free(temporary);
	free(target);
	errno = cause;
	return ok;
}

static bool is_open_as(int fd, const struct stat *file)
{
	struct stat open;

	return !fstat(fd, &open) && open.st_dev == file->st_dev && open.st_ino == file->st_ino;
}

/* /dev/stdout and /dev/fd/3 mean what is open, and not the file behind it. */
static bool names_descriptor(const char *path)
{
	return dt_starts_with(path, "/dev/fd/") || dt_starts_with(path, "/proc/");
}

bool write_output(const char *path, const void *bytes, size_t size,
		  const struct perf_file *recording, struct dt_error *error)
{
	struct stat output;
	bool exists = strcmp(path, "-") != 0 && !stat(path, &output), ok;

	if (exists && is_open_as(recording->fd, &output))
		return dt_fail(error, "%s is the recording; give the output another name", path);
	if (!strcmp(path, "-") || (exists && is_open_as(STDOUT_FILENO, &output)))
		ok = fwrite(bytes, 1, size, stdout) == size;
	else if (exists && is_open_as(STDERR_FILENO, &output))
		ok = write_and_close(dup(STDERR_FILENO), bytes, size);
	else if (exists && (!S_ISREG(output.st_mode) || names_descriptor(path)))
		ok = write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size);
	else
		ok = replace(path, exists ? &output : NULL, bytes, size);
	return ok ||
	       dt_fail(error,
		       "cannot write %s: %s; name a file in a folder that you can write to, with room",
		       path, strerror(errno));
}
