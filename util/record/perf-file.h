/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A recording on disk: a perf.data file, a stream from `perf record -o -`, or the directory of
 * `perf record --threads`. Its records can be read any number of times, in constant memory.
 */
#pragma once

#include "object/elf.h"
#include "record/evsel.h"
#include "record/tracepoint.h"

#define DEFAULT_CACHE_LINE 64 /* where a recording does not say */
#define MIN_CACHE_LINE 16
#define MAX_CACHE_LINE 256
#define MAX_CACHE_LEVELS 4

#define RECORD_HEADER_SIZE 8
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define FEATURE_WORDS 4

enum {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_VERSION = 5,
	FEATURE_ARCH = 6,
	FEATURE_CPUDESC = 8,
	FEATURE_CPUID = 9,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_GROUP_DESC = 17,
	FEATURE_CACHE = 20,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_COMPRESSED = 27,
	FEATURE_CLN_SIZE = 34,
};

/* Types of record that perf adds to the kernel's. */
enum {
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

struct record {
	u32 type;
	u16 misc;
	struct dt_cursor body;
	u64 number; /* counts from 1, in the order of the file */
};

struct recorded_build_id {
	char *path;
	struct dt_build_id id;
	bool is_kernel;
};

/* The parts of a file's header as they are, so that `record` can write them again. */
struct raw_bytes {
	char *bytes;
	size_t size;
};

struct raw_event {
	struct raw_bytes attr, ids;
};

struct raw_feature {
	u64 number;
	struct raw_bytes data;
};

/* A data cache of the recorded machine. */
struct recorded_cache {
	u32 level, ways;
	u64 size;
	char *cpus; /* that have it, as in 0-3,8 */
};

/* A run of records. */
struct perf_part {
	char *path;
	u64 start, end;
};

/* Hears how far some long work is. It ends with `done` equal to `total`. */
struct progress_hook {
	void (*update)(void *context, const char *what, u64 done, u64 total); /* or NULL */
	void *context;
};

static inline void progress_hook__call(const struct progress_hook *hook, const char *what, u64 done,
				       u64 total)
{
	if (hook->update)
		hook->update(hook->context, what, done, total);
}

struct perf_file {
	struct progress_hook progress;
	char *path;
	char *kcore_dir; /* where `perf record --kcore` leaves the kernel's code, or NULL */
	int fd;
	u64 size;
	u64 modified; /* in nanoseconds; 0 for a stream */
	bool swap;
	bool is_pipe; /* the header's facts come as records */
	bool is_live;
	bool is_unfinished; /* perf was killed, so the last record may be cut */
	bool has_hardware_trace;
	DT_VEC(struct perf_part) parts; /* the first is in `fd` */

	struct evlist evlist;
	DT_VEC(struct raw_event) raw_events; /* none for a stream */
	DT_VEC(struct raw_feature) raw_features;
	DT_VEC(struct recorded_cache) caches;
	tracepoints tracepoints;
	DT_VEC(struct recorded_build_id) build_ids;
	char *hostname, *release, *arch, *perf_version, *cpu_name, *cpu_id; /* each may be NULL */
	u64 cache_sizes[MAX_CACHE_LEVELS]; /* of the data caches, from level 1; 0 where not known */
	u32 first_cache_ways;		   /* 0 where not known */
	u32 cache_line;			   /* in bytes; a power of two */
	bool has_cache_line;		   /* else that is the usual one */
};

/* "-" is the standard input. Without `force`, a file of another user is refused, as in perf. */
bool perf_file__open(struct perf_file *file, const char *path, bool force, struct dt_error *error);
/* A stream with no end. Each perf_file__refill() replaces the records that it holds. */
bool perf_file__open_live(struct perf_file *file, struct dt_error *error);
bool perf_file__refill(struct perf_file *file, const void *records, size_t size,
		       struct dt_error *error);
void perf_file__close(struct perf_file *file);
/* Reads the tracing data that a stream has at this place. Returns false if it is damaged. */
bool perf_file__read_tracing_data(struct perf_file *file, u64 offset, u64 size);

const char *temporary_folder(void);
/* A new file there, which has no name; or -1. */
int open_temporary_file(void);

/* Returns NULL, or what is wrong with the record. */
typedef const char *record_fn(void *context, struct record *record);

bool perf_file__read(struct perf_file *file, record_fn *visit, void *context,
		     struct dt_error *error);

bool is_cache_line_size(u64 size);

/* features.c. These return false if the data is damaged. */
bool perf_file__read_feature(struct perf_file *file, u64 feature, struct dt_cursor data);
/* Sets `cache_sizes` to those of one CPU, since the cores of a hybrid processor differ. */
void perf_file__choose_caches(struct perf_file *file, u32 cpu);
/* Takes in a record that stands for a part of the header, and passes over others. */
bool perf_file__read_header_record(struct perf_file *file, struct record *record);
