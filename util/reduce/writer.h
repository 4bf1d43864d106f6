/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes a perf.data file: the events, then the records, then the features and the header. */
#pragma once

#include "base/text.h"
#include "record/perf-file.h"

#include <zstd.h>

struct writer {
	int fd;
	int cause; /* the errno of the first write that failed, or 0 */
	u64 size;  /* of the file so far */
	u64 attr_size, attrs_start, data_start;
	struct dt_text pending; /* records that are not yet written */
	ZSTD_CCtx *zstd;	/* or NULL */
	int level;
	u64 plain_size;
};

/* What the features say that perf's own do not, or no longer rightly. */
struct writer_facts {
	const struct perf_file *events;	  /* as they were started with */
	const struct perf_file *features; /* perf's, from the same command */
	const struct recorded_build_id *build_ids;
	size_t nr_build_ids;
	char *const *command; /* ends with NULL */
	u64 first_time, last_time;
};

/* The attrs are all of one size. `level` is zstd's, or 0 for no compression. */
void writer__start(struct writer *writer, int fd, const struct perf_file *events, int level);
/* Records come in the order of time, each from its header on. */
void writer__add(struct writer *writer, const void *record, size_t size);
/* Returns false if any write has failed. */
bool writer__finish(struct writer *writer, const struct writer_facts *facts);
/* Adds them to each event of the finished file. */
void writer__add_marks(struct writer *writer, u16 marks);
void writer__free(struct writer *writer);

/* Writes a finished file again in the form of `perf record -o -`. */
bool perf_file__write_as_stream(const struct perf_file *file, int fd);
