/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens files whose names may come from a recording. A failure leaves its cause in errno too. */
#pragma once

#include "base/base.h"

#include <time.h>

/* Returns a descriptor of a regular file, or -1. errno is ENOENT if there is no such file. */
int dt_open_file(const char *path, u64 *size, struct dt_error *error);
/* The whole of one, from malloc(); or NULL. */
void *dt_read_file(const char *path, size_t *size, struct dt_error *error);
/* Makes the missing folders above it, for this user alone. `may_add_to` may be NULL. */
void dt_make_folders_for(const char *path, bool (*may_add_to)(const char *folder));
/* Changes when the file is written or replaced; 0 if there is none. */
u64 dt_file_stamp(const char *path);
/* False unless all of the bytes are there. */
bool dt_read_at(int fd, u64 offset, void *bytes, size_t size);

#define DT_POPULATE_WRITE 23 /* MADV_POPULATE_WRITE, which older headers lack */
/* Calls madvise() for the whole pages in some bytes, if they are many. */
void dt_advise(void *bytes, size_t size, int advice);

/* In nanoseconds; 0 if the file system does not tell. With "" for a path, it is of the descriptor.
 */
u64 dt_file_birth(int folder, const char *path);

static inline u64 dt_nanoseconds(struct timespec time)
{
	return (u64)time.tv_sec * 1000000000 + (u64)time.tv_nsec;
}

static inline u64 dt_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return dt_nanoseconds(now);
}
