/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads perf's file while perf writes it, and puts the records in the order of time. The file is in
 * memory and has no name, and what was read is punched out of it. Unlike a pipe, it never makes
 * perf wait and lose samples, and it has room for any number of threads' event ids.
 */
#pragma once

#include "record/perf-file.h"

struct queued_record {
	u64 time; /* the sort key */
	u64 offset;
	void *note;
};

struct raw_visitor {
	/* Hears the time of the newest record, and then sees each that has arrived. */
	void (*tell_time)(void *context, u64 newest);
	/* Returns a note for `take`, or NULL. */
	void *(*preview)(void *context, const struct record *record, u64 time);
	void (*take)(void *context, const struct record *record, u64 time, void *note);
	void *context;
};

struct raw_records {
	int fd;
	const struct evlist *evlist;
	u64 released, scanned; /* offsets: memory is freed up to the first */
	DT_VEC(struct queued_record) queue;
	/* perf empties each CPU's buffer once a round. So a round later, nothing older can come. */
	u64 newest, newest_of_round, complete_until;
	unsigned int idle_reads;
};

/* `fd` is the file open for writing too, and `file` its header. */
void raw_records__start(struct raw_records *raw, int fd, const struct perf_file *file);
/* In bytes, what perf has written and was not yet taken. */
u64 raw_records__backlog(const struct raw_records *raw);
/* Takes the records whose turn has come, or with `is_last` all. */
bool raw_records__read(struct raw_records *raw, struct raw_visitor visitor, bool is_last,
		       struct dt_error *error);
void raw_records__free(struct raw_records *raw);

/* The bytes of a record that the visitor was given, from its header on. */
static inline struct dt_cursor record__bytes(const struct record *record)
{
	return dt_cursor__new(record->body.at - RECORD_HEADER_SIZE,
			      dt_cursor__left(&record->body) + RECORD_HEADER_SIZE, false);
}
