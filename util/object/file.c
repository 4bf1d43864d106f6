// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/file.h"

#include "base/hash.h"
#include "object/decompress.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int dt_open_file(const char *path, u64 *size, struct dt_error *error)
{
	struct stat status;
	int fd = -1, cause;

	/* Opening a device can itself have effects. */
	if (!stat(path, &status)) {
		errno = ENOEXEC;
		*size = (u64)status.st_size;
		if (S_ISREG(status.st_mode))
			fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	}
	if (fd < 0) {
		cause = errno == ENOTDIR ? ENOENT : errno;
		dt_error__set(error, "cannot open %s: %s", path,
			      cause == ENOEXEC ? "not a regular file" : strerror(cause));
		errno = cause;
	}
	return fd;
}

u64 dt_file_stamp(const char *path)
{
	struct stat s;

	if (stat(path, &s))
		return 0;
	return dt_hash_bytes(0,
			     (const char *)(s64[]){ (s64)s.st_ino, s.st_size, s.st_mtim.tv_sec,
						    s.st_mtim.tv_nsec, s.st_ctim.tv_sec,
						    s.st_ctim.tv_nsec },
			     6 * sizeof(s64));
}

u64 dt_file_birth(int folder, const char *path)
{
	struct statx status;

	if (statx(folder, path, AT_EMPTY_PATH, STATX_BTIME, &status) ||
	    !(status.stx_mask & STATX_BTIME))
		return 0;
	return dt_nanoseconds(
		(struct timespec){ status.stx_btime.tv_sec, status.stx_btime.tv_nsec });
}

/* sysfs hands out a page at a time. */
bool dt_read_at(int fd, u64 offset, void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done));

		if (got <= 0)
			return false;
		done += (size_t)got;
	}
	return true;
}

void *dt_read_file(const char *path, size_t *size, struct dt_error *error)
{
	u64 length = 0;
	int fd = dt_open_file(path, &length, error);
	void *bytes;

	if (fd < 0)
		return NULL;
	*size = length;
	bytes = length <= DT_MAX_DECOMPRESSED ? dt_realloc(NULL, length, 1) : NULL;
	if (!bytes || !dt_read_at(fd, 0, bytes, length)) {
		dt_error__set(error, "cannot read %s: %s", path,
			      bytes ? "it ends early" : DT_TOO_LARGE);
		free(bytes);
		bytes = NULL;
	}
	close(fd);
	errno = ENOEXEC;
	return bytes;
}

void dt_advise(void *bytes, size_t size, int advice)
{
	u64 page = (u64)getpagesize(),
	    skipped = dt_align((uintptr_t)bytes, page) - (uintptr_t)bytes;

	if (size >= 64 * page)
		madvise((u8 *)bytes + skipped, (size - skipped) / page * page, advice);
}

void dt_make_folders_for(const char *path, bool (*may_add_to)(const char *folder))
{
	const char *slash = strrchr(path, '/');
	DT_SCOPED char *folder = dt_format("%.*s", slash ? (int)(slash - path) : 0, path),
		       *parent = dt_format("%.*s", (int)(dt_basename(folder) - folder), folder);

	if (*folder && access(folder, F_OK)) {
		dt_make_folders_for(folder, may_add_to);
		if (!may_add_to || may_add_to(parent))
			mkdir(folder, S_IRWXU);
	}
}
