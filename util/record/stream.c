// SPDX-License-Identifier: GPL-2.0-or-later
/* Cuts a recording's bytes into records, and unpacks those of `perf record -z`. */
#include "record/perf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#define BUFFER_SIZE (256 << 10) /* several records of the largest size, 64 KiB */
/* Stack dumps of zeroes pack a few hundred times. */
#define MAX_UNPACKED_RATIO 4096

/* Bytes that wait to become records. A record may straddle two fillings. */
struct buffer {
	u8 *bytes;
	size_t length;
	u64 to_skip; /* data that follows a record without being counted in its size */
};

struct reader {
	struct perf_file *file;
	record_fn *visit;
	void *context;
	struct buffer plain, unpacked;
	ZSTD_DStream *zstd;
	u64 number, unpacked_size, packed_size;
	u64 position; /* of the record at hand, in its file */
};

static const char *drain(struct reader *reader, struct buffer *buffer);

static const char *unpack(struct reader *reader, struct record *record)
{
	struct dt_cursor packed = record->body;
	struct buffer *buffer = &reader->unpacked;
	const char *fault = NULL;
	ZSTD_inBuffer input;
	bool is_full = false;

	if (record->type == RECORD_COMPRESSED2)
		packed = dt_cursor__split(&record->body, dt_cursor__u64(&record->body));
	if (!reader->zstd) {
		reader->zstd = ZSTD_createDStream();
		buffer->bytes = dt_realloc(buffer->bytes, BUFFER_SIZE, 1);
	}
	if (packed.overrun || !reader->zstd)
		return "a compressed record is too short";
	input = (ZSTD_inBuffer){ packed.at, dt_cursor__left(&packed), 0 };
	reader->packed_size += input.size;
	while (!fault && (input.pos < input.size || is_full)) {
		ZSTD_outBuffer output = { buffer->bytes, BUFFER_SIZE, buffer->length };

		if (ZSTD_isError(ZSTD_decompressStream(reader->zstd, &output, &input)))
			return "a compressed record does not unpack";
		reader->unpacked_size += output.pos - buffer->length;
		if (reader->unpacked_size / MAX_UNPACKED_RATIO > reader->packed_size + BUFFER_SIZE)
			return "it unpacks to over the limit of 4096 times its size";
		is_full = output.pos == output.size;
		buffer->length = output.pos;
		fault = drain(reader, buffer);
	}
	return fault;
}

static const char *deliver(struct reader *reader, struct buffer *buffer, struct record *record)
{
	struct dt_cursor peek = record->body;

	if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2)
		return buffer == &reader->plain ? unpack(reader, record) :
						  "a compressed record holds another";
	if (record->type == RECORD_AUXTRACE)
		buffer->to_skip = dt_cursor__u64(&peek);
	else if (record->type == RECORD_TRACING_DATA)
		buffer->to_skip = dt_align(dt_cursor__u32(&peek), 8);
	if (record->type == RECORD_TRACING_DATA && buffer == &reader->plain &&
	    reader->file->is_pipe &&
	    !perf_file__read_tracing_data(reader->file,
					  reader->position + RECORD_HEADER_SIZE +
						  dt_cursor__left(&record->body),
					  buffer->to_skip))
		return "its description of tracepoints makes no sense";
	record->number = ++reader->number;
	return reader->visit(reader->context, record);
}

/* Delivers the whole records in the buffer, and keeps the rest. */
static const char *drain(struct reader *reader, struct buffer *buffer)
{
	struct dt_cursor rest = dt_cursor__new(buffer->bytes, buffer->length, reader->file->swap);
	const char *fault = NULL;

	while (!fault) {
		u64 step = DT_MIN(buffer->to_skip, dt_cursor__left(&rest));
		struct dt_cursor next = rest;
		struct record record;

		buffer->to_skip -= step;
		if (!step) {
			record.type = dt_cursor__u32(&next);
			record.misc = dt_cursor__u16(&next);
			step = dt_cursor__u16(&next);
			if (next.overrun || step > dt_cursor__left(&rest))
				break;
			if (step < RECORD_HEADER_SIZE)
				return "a record is shorter than its own header";
			record.body = dt_cursor__split(&next, step - RECORD_HEADER_SIZE);
			fault = deliver(reader, buffer, &record);
		}
		dt_cursor__take(&rest, step, 1);
		if (!fault && buffer == &reader->plain)
			reader->position += step;
	}
	buffer->length = dt_cursor__left(&rest);
	memmove(buffer->bytes, rest.at, buffer->length);
	return fault;
}

static bool read_part(struct reader *reader, const struct perf_part *part, int fd,
		      struct dt_error *error)
{
	struct perf_file *file = reader->file;
	const char *path = part->path ? part->path : file->path, *fault = NULL;
	struct buffer *buffer = &reader->plain;

	reader->position = part->start;
	for (u64 at = part->start; at < part->end && !fault;) {
		ssize_t size =
			pread(fd, buffer->bytes + buffer->length,
			      DT_MIN(BUFFER_SIZE - buffer->length, part->end - at), (off_t)at);

		if (size <= 0)
			return dt_fail(error, "cannot read %s: %s", path,
				       size ? strerror(errno) : "it shrank while being read");
		at += (u64)size;
		buffer->length += (size_t)size;
		fault = drain(reader, buffer);
		progress_hook__call(&file->progress, "Reading the recording",
				    fault ? part->end : at, part->end);
	}
	if (!fault && (buffer->length || buffer->to_skip)) {
		if (file->is_pipe || file->is_unfinished)
			file->is_unfinished = true;
		else
			fault = "its last record is cut short";
	}
	if (fault)
		return dt_fail(error,
			       "%s is damaged at byte %" PRIu64
			       ": %s; copy it again, or record again",
			       path, reader->position, fault);
	return true;
}

bool perf_file__read(struct perf_file *file, record_fn *visit, void *context,
		     struct dt_error *error)
{
	struct reader reader = { .file = file, .visit = visit, .context = context };
	bool ok = true;

	reader.plain.bytes = dt_realloc(NULL, BUFFER_SIZE, 1);
	for (size_t i = 0; ok && i < file->parts.count; i++) {
		const struct perf_part *part = &file->parts.at[i];
		int fd = part->path ? open(part->path, O_RDONLY | O_CLOEXEC) : file->fd;

		if (fd < 0)
			ok = dt_fail(error, "cannot open %s: %s", part->path, strerror(errno));
		else
			ok = read_part(&reader, part, fd, error);
		if (part->path && fd >= 0)
			close(fd);
		/* Each part is a compressed stream of its own. */
		ZSTD_freeDStream(reader.zstd);
		reader.zstd = NULL;
		reader.plain = (struct buffer){ .bytes = reader.plain.bytes };
		reader.unpacked = (struct buffer){ .bytes = reader.unpacked.bytes };
	}
	free(reader.plain.bytes);
	free(reader.unpacked.bytes);
	return ok;
}
