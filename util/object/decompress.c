// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/decompress.h"

#include "base/cursor.h"

#include <limits.h>
#include <lz4.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define LZ4_BLOCK (8 << 20)

enum outcome {
	DONE,
	NO_ROOM,
	DAMAGED
};

/* `room` is the size of `to` before the call, and how much was written after it. */
typedef enum outcome unpack_fn(const u8 *from, size_t size, u8 *to, size_t *room);

static enum outcome unpack_xz(const u8 *from, size_t size, u8 *to, size_t *room)
{
	size_t read = 0, written = 0;
	u64 memory = (u64)1 << 30;
	lzma_ret status =
		lzma_stream_buffer_decode(&memory, 0, NULL, from, &read, size, to, &written, *room);

	*room = written;
	return status == LZMA_OK ? DONE : status == LZMA_BUF_ERROR ? NO_ROOM : DAMAGED;
}

static enum outcome unpack_zstd(const u8 *from, size_t size, u8 *to, size_t *room)
{
	*room = ZSTD_decompress(to, *room, from, size);
	if (!ZSTD_isError(*room))
		return DONE;
	return ZSTD_getErrorCode(*room) == ZSTD_error_dstSize_tooSmall ? NO_ROOM : DAMAGED;
}

static enum outcome unpack_gzip(const u8 *from, size_t size, u8 *to, size_t *room)
{
	z_stream stream = {
		.next_in = (u8 *)from,
		.avail_in = (uInt)DT_MIN(size, UINT_MAX),
		.next_out = to,
		.avail_out = (uInt)DT_MIN(*room, UINT_MAX),
	};
	int status;

	if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
		return DAMAGED;
	status = inflate(&stream, Z_FINISH);
	*room = stream.total_out;
	inflateEnd(&stream);
	return status == Z_STREAM_END ? DONE : stream.avail_out ? DAMAGED : NO_ROOM;
}

/* lz4's old format, which only Linux still uses, is blocks that each follow their size. */
static enum outcome unpack_lz4(const u8 *from, size_t size, u8 *to, size_t *room)
{
	struct dt_cursor blocks = dt_cursor__new(from + 4, size - 4, false);
	size_t written = 0;

	while (dt_cursor__left(&blocks)) {
		u32 length = dt_cursor__u32(&blocks);
		const u8 *block = dt_cursor__take(&blocks, length, 1);
		int count;

		if (!block || length > INT_MAX)
			return DAMAGED;
		count = LZ4_decompress_safe((const char *)block, (char *)to + written, (int)length,
					    (int)DT_MIN(*room - written, LZ4_BLOCK));
		if (count < 0)
			return *room - written < LZ4_BLOCK ? NO_ROOM : DAMAGED;
		written += (size_t)count;
	}
	*room = written;
	return DONE;
}

static unpack_fn *find_format(const u8 start[8])
{
	if (!memcmp(start, "\3757zXZ", 5))
		return unpack_xz;
	if (!memcmp(start, "\x28\xb5\x2f\xfd", 4))
		return unpack_zstd;
	if (!memcmp(start, "\x02\x21\x4c\x18", 4))
		return unpack_lz4;
	return memcmp(start, "\x1f\x8b", 2) ? NULL : unpack_gzip;
}

bool dt_is_compressed(const u8 start[8])
{
	return find_format(start) != NULL;
}

void *dt_decompress(const u8 *packed, size_t size, size_t *unpacked_size, const char **cause)
{
	unpack_fn *unpack = size >= 8 ? find_format(packed) : NULL;
	u64 limit = dt_decompressed_limit(size);

	*cause = "it is cut short or damaged";
	/* Untouched pages cost nothing, so the first guess is generous. */
	for (u64 room = DT_MIN((u64)size * 16, limit); unpack; room = DT_MIN(room * 4, limit)) {
		u8 *bytes = dt_realloc(NULL, room, 1);
		enum outcome outcome;

		*unpacked_size = room;
		outcome = unpack(packed, size, bytes, unpacked_size);
		if (outcome == DONE)
			return dt_realloc(bytes, *unpacked_size, 1);
		free(bytes);
		if (outcome == DAMAGED)
			break;
		if (room == limit) {
			*cause = DT_TOO_LARGE " or 1024 times its packed size";
			break;
		}
	}
	return NULL;
}
