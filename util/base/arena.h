/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Memory that is freed all at once. A zeroed arena is empty. */
#pragma once

#include "base/base.h"

struct dt_arena {
	struct dt_arena_block *blocks;
	char *next;
	size_t left;
};

/* Zeroed, and aligned for pointers and 64-bit numbers. */
void *dt_arena__alloc(struct dt_arena *arena, size_t count, size_t size)
	__attribute__((returns_nonnull));
void *dt_arena__copy(struct dt_arena *arena, const void *from, size_t count, size_t size);
char *dt_arena__strndup(struct dt_arena *arena, const char *text, size_t length);
char *dt_arena__format(struct dt_arena *arena, const char *format, ...) DT_PRINTF(2);
void dt_arena__free(struct dt_arena *arena);
#define DT_SCOPED_ARENA __attribute__((cleanup(dt_arena__free))) struct dt_arena
