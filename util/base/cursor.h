/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The one way to read untrusted bytes. A read past the end yields zeroes and sets `overrun`, so
 * a parser reads a whole record and checks once.
 */
#pragma once

#include "base/base.h"

struct dt_cursor {
	const u8 *at, *end;
	bool swap; /* the bytes are in the other order */
	bool overrun;
};

static inline struct dt_cursor dt_cursor__new(const void *bytes, size_t size, bool swap)
{
	const u8 *start = bytes ? bytes : (const void *)"";

	return (struct dt_cursor){ start, start + (bytes ? size : 0), swap, false };
}

static inline size_t dt_cursor__left(const struct dt_cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

/* Passes `count` items, and returns the first, or NULL if they are not all there. */
static inline const u8 *dt_cursor__take(struct dt_cursor *cursor, u64 count, u64 size)
{
	const u8 *start = cursor->at;

	if (__builtin_mul_overflow(count, size, &size) || size > dt_cursor__left(cursor)) {
		cursor->at = cursor->end;
		cursor->overrun = true;
		return NULL;
	}
	cursor->at += size;
	return start;
}

/* Passes `size` bytes, and returns a cursor over them alone. */
static inline struct dt_cursor dt_cursor__split(struct dt_cursor *cursor, u64 size)
{
	const u8 *start = dt_cursor__take(cursor, size, 1);
	struct dt_cursor part = dt_cursor__new(start, size, cursor->swap);

	part.overrun = !start;
	return part;
}

static inline u8 dt_cursor__u8(struct dt_cursor *cursor)
{
	const u8 *byte = dt_cursor__take(cursor, 1, 1);

	return byte ? *byte : 0;
}

#define DT_CURSOR_READER(bits)                                              \
	static inline u##bits dt_cursor__u##bits(struct dt_cursor *cursor)  \
	{                                                                   \
		const u8 *bytes = dt_cursor__take(cursor, 1, (bits) / 8);   \
		u##bits value = 0;                                          \
                                                                            \
		if (bytes)                                                  \
			memcpy(&value, bytes, sizeof(value));               \
		return cursor->swap ? __builtin_bswap##bits(value) : value; \
	}

DT_CURSOR_READER(16)
DT_CURSOR_READER(32)
DT_CURSOR_READER(64)

/* A number of 1, 2, 4 or 8 bytes. */
static inline s64 dt_cursor__number(struct dt_cursor *cursor, unsigned int size, bool is_signed)
{
	u64 value = size == 1 ? dt_cursor__u8(cursor) :
		    size == 2 ? dt_cursor__u16(cursor) :
		    size == 4 ? dt_cursor__u32(cursor) :
				dt_cursor__u64(cursor);
	unsigned int spare = size && size < 8 ? 64 - 8 * size : 0;

	return is_signed ? (s64)(value << spare) >> spare : (s64)value;
}

static inline s64 dt_cursor__leb128(struct dt_cursor *cursor, bool is_signed)
{
	unsigned int shift = 0;
	u64 value = 0;
	u8 byte;

	do {
		byte = dt_cursor__u8(cursor);
		if (shift < 64) {
			value |= (u64)(byte & 0x7f) << shift;
			shift += 7;
		}
	} while (byte & 0x80);
	if (is_signed && shift < 64 && byte & 0x40)
		value |= ~(u64)0 << shift;
	return (s64)value;
}

/* Most have one byte. */
static inline __attribute__((always_inline)) u64 dt_cursor__uleb128(struct dt_cursor *cursor)
{
	return __builtin_expect(cursor->at < cursor->end && *cursor->at < 0x80, true) ?
		       *cursor->at++ :
		       (u64)dt_cursor__leb128(cursor, false);
}

/* A string that ends inside the bytes, or "". */
static inline const char *dt_cursor__string(struct dt_cursor *cursor)
{
	size_t length = strnlen((const char *)cursor->at, dt_cursor__left(cursor));
	const u8 *text = dt_cursor__take(cursor, length + 1, 1);

	return text ? (const char *)text : "";
}
