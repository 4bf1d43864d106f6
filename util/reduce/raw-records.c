// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/raw-records.h"

#include "record/sample.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* perf ends no round while nothing happens. After so many empty reads, it has written all. */
#define IDLE_READS 3

/* A part of the file, mapped. */
struct window {
	const u8 *bytes;
	u64 start, end;
};

void raw_records__start(struct raw_records *raw, int fd, const struct perf_file *file)
{
	u64 start = file->parts.at[0].start;

	*raw = (struct raw_records){ .fd = fd,
				     .evlist = &file->evlist,
				     .released = dt_align(start, (u64)getpagesize()),
				     .scanned = start };
}

static u64 size_of_file(const struct raw_records *raw)
{
	struct stat status;

	return fstat(raw->fd, &status) ? 0 : (u64)status.st_size;
}

u64 raw_records__backlog(const struct raw_records *raw)
{
	u64 size = size_of_file(raw);

	return size - DT_MIN(raw->released, size);
}

/*
 * Returns false if no whole record is there yet. perf's table of features follows the last one, and
 * starts with an offset, which reads as a size of 0.
 */
static bool record_at(const struct window *window, u64 offset, struct record *record)
{
	struct dt_cursor rest = dt_cursor__new(window->bytes + (offset - window->start),
					       window->end - offset, false);
	u16 size;

	record->type = dt_cursor__u32(&rest);
	record->misc = dt_cursor__u16(&rest);
	size = dt_cursor__u16(&rest);
	record->body = dt_cursor__split(&rest, (u64)size - RECORD_HEADER_SIZE);
	return !rest.overrun;
}

static void scan(struct raw_records *raw, const struct window *window)
{
	struct record record = { 0 };

	while (record_at(window, raw->scanned, &record)) {
		struct queued_record queued = { .offset = raw->scanned };

		raw->scanned += RECORD_HEADER_SIZE + dt_cursor__left(&record.body);
		raw->idle_reads = 0;
		if (record.type == RECORD_FINISHED_ROUND) {
			raw->complete_until = DT_MAX(raw->complete_until, raw->newest_of_round);
			raw->newest_of_round = raw->newest;
			continue;
		}
		queued.time = record.type < RECORD_ATTR ? record__time(&record, raw->evlist) : 0;
		/* perf dates what it adds at the end, such as the time off a CPU, at infinity. */
		if (queued.time <= INT64_MAX)
			raw->newest = DT_MAX(raw->newest, queued.time);
		dt_vec__add(&raw->queue, queued);
	}
}

static void preview(struct raw_records *raw, const struct window *window,
		    struct raw_visitor visitor, size_t first)
{
	struct record record = { 0 };

	visitor.tell_time(visitor.context, raw->newest);
	for (size_t i = first; i < raw->queue.count; i++) {
		struct queued_record *queued = &raw->queue.at[i];

		if (record_at(window, queued->offset, &record))
			queued->note = visitor.preview(visitor.context, &record, queued->time);
	}
}

static void take(struct raw_records *raw, const struct window *window, struct raw_visitor visitor,
		 u64 until)
{
	struct record record = { 0 };
	size_t kept = 0;

	dt_vec__sort_by_key(&raw->queue);
	dt_vec_for_each(queued, &raw->queue) {
		if (queued->time > until)
			raw->queue.at[kept++] = *queued;
		else if (record_at(window, queued->offset, &record))
			visitor.take(visitor.context, &record, queued->time, queued->note);
	}
	raw->queue.count = kept;
}

static u64 first_page_in_use(const struct raw_records *raw)
{
	u64 offset = raw->scanned;

	dt_vec_for_each(queued, &raw->queue)
		offset = DT_MIN(offset, queued->offset);
	return offset - offset % (u64)getpagesize();
}

bool raw_records__read(struct raw_records *raw, struct raw_visitor visitor, bool is_last,
		       struct dt_error *error)
{
	struct window window = { .start = first_page_in_use(raw), .end = size_of_file(raw) };
	size_t waiting = raw->queue.count;
	void *bytes;
	u64 unused;

	raw->idle_reads++;
	if (window.end <= raw->scanned && !raw->queue.count)
		return true;
	window.bytes = bytes = mmap(NULL, window.end - window.start, PROT_READ, MAP_SHARED, raw->fd,
				    (off_t)window.start);
	if (bytes == MAP_FAILED)
		return dt_fail(error, "cannot read perf's samples: %s; record at a lower rate (-F)",
			       strerror(errno));
	madvise(bytes, window.end - window.start, MADV_DONTDUMP);
	scan(raw, &window);
	preview(raw, &window, visitor, waiting);
	if (raw->idle_reads >= IDLE_READS)
		raw->complete_until = raw->newest;
	take(raw, &window, visitor, is_last ? UINT64_MAX : raw->complete_until);
	munmap(bytes, window.end - window.start);
	unused = first_page_in_use(raw);
	if (unused > raw->released) {
		fallocate(raw->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)raw->released,
			  (off_t)(unused - raw->released));
		raw->released = unused;
	}
	return true;
}

void raw_records__free(struct raw_records *raw)
{
	dt_vec__free(&raw->queue);
}
