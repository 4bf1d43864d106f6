/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A kernel as distributions ship it, in a vmlinuz. On x86 that wraps an ELF file with no symbols.
 * On arm64 it wraps, or is, the bare bytes that lie in memory from _text on.
 */
#pragma once

#include "object/elf.h"

struct dt_image {
	struct dt_elf *elf; /* or else the bare bytes */
	u8 *bytes;
	size_t size;
	struct dt_build_id build_id;
};

/* errno is ENOENT if there is no such file. The second takes over bytes from malloc(). */
bool dt_image__open(struct dt_image *image, const char *path, struct dt_error *error);
bool dt_image__unpack(struct dt_image *image, const char *path, u8 *bytes, size_t size,
		      struct dt_error *error);
void dt_image__close(struct dt_image *image);

/* Whether its banner names this release, as `uname -r` prints it. */
bool dt_image__has_release(const struct dt_image *image, const char *release);
/* Finds the BTF in bare bytes. It may be empty. */
struct dt_cursor dt_image__find_btf(const struct dt_image *image);
