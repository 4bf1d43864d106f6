/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whole xz, zstd, gzip and lz4 streams, told apart by their first bytes. */
#pragma once

#include "base/base.h"

#define DT_MAX_DECOMPRESSED ((u64)4 << 30)
#define DT_TOO_LARGE "it is over the limit of 4 GiB"

/* Real modules and DWARF shrink by a factor under 20. */
static inline u64 dt_decompressed_limit(u64 packed_size)
{
	return DT_MIN(DT_MAX_DECOMPRESSED, packed_size * 1024 + (1 << 20));
}

bool dt_is_compressed(const u8 start[8]);
/* Returns memory from malloc(), or NULL with a cause. */
void *dt_decompress(const u8 *packed, size_t size, size_t *unpacked_size, const char **cause);
