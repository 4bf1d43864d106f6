/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What every file needs: integer names, allocation, and errors as values.
 *
 * The allocators never return NULL. Sizes that come from an input are checked against a stated
 * limit first, so a failure here means that the machine is out of memory. See failure.h.
 */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define dt_container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
#define DT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define DT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define DT_MAX(a, b) ((a) > (b) ? (a) : (b))
#define DT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define DT_PRINTF(format_at) __attribute__((format(printf, format_at, format_at + 1)))

void dt_out_of_memory(void) __attribute__((noreturn));
void *dt_zalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *dt_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *dt_strdup(const char *text) __attribute__((returns_nonnull));
char *dt_format(const char *format, ...) DT_PRINTF(1) __attribute__((returns_nonnull));

/* A sentence for the user: the file, the cause and the cure. */
struct dt_error {
	char message[1024];
};

void dt_error__set(struct dt_error *error, const char *format, ...) DT_PRINTF(2);

/* Fills the error and yields false, so that a failing function can `return dt_fail(...)`. */
#define dt_fail(error, ...) (dt_error__set(error, __VA_ARGS__), false)

static inline bool dt_starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool dt_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

static inline const char *dt_skip_blanks(const char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

static inline const char *dt_basename(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Sums and products of numbers from an input wrap, as the machine's own do. */
static inline s64 dt_add(s64 a, s64 b)
{
	return (s64)((u64)a + (u64)b);
}

static inline s64 dt_sub(s64 a, s64 b)
{
	return (s64)((u64)a - (u64)b);
}

static inline s64 dt_mul(s64 a, s64 b)
{
	return (s64)((u64)a * (u64)b);
}

static inline u64 dt_abs(s64 a)
{
	return a < 0 ? -(u64)a : (u64)a;
}

static inline u64 dt_align(u64 value, u64 alignment)
{
	if (alignment & (alignment - 1))
		return (value + alignment - 1) / alignment * alignment;
	return alignment ? (value + alignment - 1) & -alignment : value;
}

static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* Whether `name` is one of the words in a list that spaces divide. */
bool dt_is_one_of(const char *name, const char *words);

static inline u64 dt_gcd(u64 a, u64 b)
{
	return b ? dt_gcd(b, a % b) : a;
}

/* For a local pointer from malloc(), or a DT_VEC, that is freed when its scope ends. */
#define DT_SCOPED __attribute__((cleanup(dt_free_first_pointer)))

static inline void dt_free_first_pointer(void *variable)
{
	void *pointer;

	memcpy(&pointer, variable, sizeof(pointer));
	free(pointer);
}
