/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file that gets its name only once it is whole. These leave the cause of a failure in errno. */
#pragma once

#include "base/base.h"

struct new_file {
	int fd;
	char *temporary; /* its name until then, where a file cannot have none; else NULL */
};

/* Only its owner may read it. It is made in the folder that `path` is in. */
bool new_file__open(struct new_file *file, const char *path);
/* Replaces what has that name. If that has content and `backup` is given, it gets that name. */
bool new_file__name(struct new_file *file, const char *path, const char *backup);
/* One that was not named is gone. */
void new_file__close(struct new_file *file);

bool write_all(int fd, const void *bytes, size_t size);
/* Appends what is left of the first, up to `most` bytes. */
bool copy_bytes(int from, int to, u64 most);
