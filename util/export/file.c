// SPDX-License-Identifier: GPL-2.0-or-later
#include "export/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"
#define MAX_LINKS 40 /* as in the kernel */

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

static bool replace(const char *path, const struct stat *old, const void *bytes, size_t size)
{
	char *temporary = dt_format("%s.%d.tmp", path, getpid());
	sigset_t all, before;
	int fd, cause;
	bool ok;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
	if (fd >= 0 && old)
		copy_permissions(fd, path, old); /* if that fails, it stays private */
	ok = write_and_close(fd, bytes, size) && !rename(temporary, path);
	cause = errno;
	if (!ok && fd >= 0)
		unlink(temporary);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	free(temporary);
	errno = cause;
	return ok;
}

static bool is_open_as(int fd, const struct stat *file)
{
	struct stat open;

	return !fstat(fd, &open) && open.st_dev == file->st_dev && open.st_ino == file->st_ino;
}

/* A link of procfs, as behind /dev/fd/3, means what is open, and not the name that it shows. */
static bool is_descriptor(const char *link)
{
	int fd = open(link, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct statfs system;
	bool is = fd >= 0 && !fstatfs(fd, &system) && system.f_type == PROC_SUPER_MAGIC;

	if (fd >= 0)
		close(fd);
	return is;
}

/*
 * The name that the links at the end of a path lead to, from malloc(); NULL for a descriptor.
 * realpath() fails if that name is new, and takes /proc/PID/root for our own root.
 */
static char *follow_links(const char *path)
{
	char *name = dt_strdup(path), target[PATH_MAX];
	ssize_t length;

	for (int i = 0;
	     name && i < MAX_LINKS && (length = readlink(name, target, sizeof(target))) > 0; i++) {
		DT_SCOPED char *link = name;
		int folder = target[0] == '/' ? 0 : (int)(dt_basename(link) - link);

		name = is_descriptor(link) ?
			       NULL :
			       dt_format("%.*s%.*s", folder, link, (int)length, target);
	}
	return name;
}

/* `old` is NULL for a new file. */
static bool write_named(const char *path, const struct stat *old, const void *bytes, size_t size)
{
	char *name = old && !S_ISREG(old->st_mode) ? NULL : follow_links(path);
	bool ok = name ? replace(name, old, bytes, size) :
			 write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size);
	int cause = errno;

	free(name);
	errno = cause;
	return ok;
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
	else if (exists || errno == ENOENT)
		ok = write_named(path, exists ? &output : NULL, bytes, size);
	else /* as for a loop of links, or one that fs.protected_symlinks forbids to follow */
		ok = false;
	return ok ||
	       dt_fail(error,
		       "cannot write %s: %s; name a file in a folder that you can write to, with room",
		       path, strerror(errno));
}
