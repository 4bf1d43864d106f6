// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>

/* For the sanitizers, each allocation is a block of its own, so that overruns show. */
#ifdef SANITIZED
#define BLOCK_SIZE 0
#else
#define BLOCK_SIZE 16000
#endif

struct dt_arena_block {
	struct dt_arena_block *next;
	char bytes[];
};

static char *add_block(struct dt_arena *arena, size_t size)
{
	struct dt_arena_block *block = dt_zalloc(1, sizeof(*block) + size);

	block->next = arena->blocks;
	arena->blocks = block;
	return block->bytes;
}

void *dt_arena__alloc(struct dt_arena *arena, size_t count, size_t size)
{
	char *memory;

	if (__builtin_mul_overflow(count, size, &size) || size > SIZE_MAX / 2)
		size = SIZE_MAX / 2;
	size = (size + 8 - !!size) & ~(size_t)7;
	if (size > BLOCK_SIZE / 4)
		return add_block(arena, size);
	if (size > arena->left) {
		arena->next = add_block(arena, BLOCK_SIZE);
		arena->left = BLOCK_SIZE;
	}
	memory = arena->next;
	arena->next += size;
	arena->left -= size;
	return memory;
}

void *dt_arena__copy(struct dt_arena *arena, const void *from, size_t count, size_t size)
{
	void *copy = dt_arena__alloc(arena, count, size);

	return count ? memcpy(copy, from, count * size) : copy;
}

char *dt_arena__strndup(struct dt_arena *arena, const char *text, size_t length)
{
	length = strnlen(text, length);
	return memcpy(dt_arena__alloc(arena, length + 1, 1), text, length);
}

char *dt_arena__format(struct dt_arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text;
	int length;

	va_start(arguments, format);
	length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);
	length = DT_MAX(length, 0);
	text = dt_arena__alloc(arena, (size_t)length + 1, 1);
	va_start(arguments, format);
	vsnprintf(text, (size_t)length + 1, format, arguments);
	va_end(arguments);
	return text;
}

void dt_arena__free(struct dt_arena *arena)
{
	while (arena->blocks) {
		struct dt_arena_block *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
	*arena = (struct dt_arena){ 0 };
}
