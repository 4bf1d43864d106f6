/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A running kernel's memory: /proc/kcore, or the part of it that `perf record --kcore` copied. */
#pragma once

#include "base/vec.h"

struct dt_kcore_segment {
	u64 address, size, offset;
};

struct dt_kcore {
	int fd;
	u16 machine;
	DT_VEC(struct dt_kcore_segment) segments;
};

/* errno is ENOENT if there is no such file. */
bool dt_kcore__open(struct dt_kcore *kcore, const char *path, struct dt_error *error);
void dt_kcore__close(struct dt_kcore *kcore);
/* Reads as much of [start, end) as lies in one piece from its start. From malloc(), or NULL. */
u8 *dt_kcore__read(const struct dt_kcore *kcore, u64 start, u64 *end);
