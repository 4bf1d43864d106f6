// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/new-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *temporary_name(const char *path)
{
	return dt_format("%.*s.perf-data-type-%d.tmp", (int)(dt_basename(path) - path), path,
			 getpid());
}

bool new_file__open(struct new_file *file, const char *path)
{
	DT_SCOPED char *folder = dt_format("%.*s.", (int)(dt_basename(path) - path), path);

	*file = (struct new_file){ open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600), NULL };
	if (file->fd < 0 && errno == EOPNOTSUPP) {
		file->temporary = temporary_name(path);
		file->fd = open(file->temporary, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
	}
	return file->fd >= 0;
}

bool new_file__name(struct new_file *file, const char *path, const char *backup)
{
	char descriptor[32];
	struct stat old;

	snprintf(descriptor, sizeof(descriptor), "/proc/self/fd/%d", file->fd);
	if (!file->temporary) {
		file->temporary = temporary_name(path);
		unlink(file->temporary);
		if (linkat(AT_FDCWD, descriptor, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW))
			return false;
	}
	if ((backup && !stat(path, &old) && old.st_size && rename(path, backup)) ||
	    rename(file->temporary, path))
		return false;
	free(file->temporary);
	file->temporary = NULL;
	return true;
}

void new_file__close(struct new_file *file)
{
	int cause = errno;

	if (file->fd >= 0 && file->temporary)
		unlink(file->temporary);
	if (file->fd >= 0)
		close(file->fd);
	free(file->temporary);
	*file = (struct new_file){ .fd = -1 };
	errno = cause;
}

bool write_all(int fd, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = write(fd, (const char *)bytes + done, size - done);

		if (written < 0)
			return false;
		done += (size_t)written;
	}
	return true;
}

/* sendfile() reads no file of /proc, and writes to none that is open for appending. */
bool copy_bytes(int from, int to, u64 most)
{
	char chunk[1 << 16];
	ssize_t size = 0;

	for (; most && (size = read(from, chunk, DT_MIN(most, sizeof(chunk)))) > 0;
	     most -= (u64)size) {
		if (!write_all(to, chunk, (size_t)size))
			return false;
	}
	return size >= 0;
}
