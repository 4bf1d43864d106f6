// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens a recording and reads its header. */
#include "record/perf-file.h"

#include "object/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_HEADER_SECTION (256 << 20)

#define CUT_SHORT                                   \
	"%s is cut short: it ends at byte %" PRIu64 \
	", before its %s; copy it again, or record again"
#define DAMAGED "%s is damaged: %s; copy it again, or record again"

struct extent {
	u64 offset, size;
};

static struct extent read_extent(struct dt_cursor *cursor)
{
	struct extent extent;

	extent.offset = dt_cursor__u64(cursor);
	extent.size = dt_cursor__u64(cursor);
	return extent;
}

static bool check_extent(const struct perf_file *file, struct extent extent, const char *what,
			 struct dt_error *error)
{
	if (extent.offset > file->size || extent.size > file->size - extent.offset)
		return dt_fail(error, CUT_SHORT, file->path, file->size, what);
	return true;
}

/* Returns the memory behind the cursor, for the caller to free. */
static void *load(const struct perf_file *file, struct extent extent, const char *what,
		  struct dt_cursor *cursor, struct dt_error *error)
{
	void *bytes;

	if (!check_extent(file, extent, what, error))
		return NULL;
	if (extent.size > MAX_HEADER_SECTION) {
		dt_error__set(error, DAMAGED, file->path,
			      "a part of its header is over the limit of 256 MiB");
		return NULL;
	}
	bytes = dt_zalloc(extent.size, 1);
	if (pread(file->fd, bytes, extent.size, (off_t)extent.offset) != (ssize_t)extent.size) {
		dt_error__set(error, "cannot read %s: %s", file->path, strerror(errno));
		free(bytes);
		return NULL;
	}
	*cursor = dt_cursor__new(bytes, extent.size, file->swap);
	return bytes;
}

bool perf_file__read_tracing_data(struct perf_file *file, u64 offset, u64 size)
{
	struct dt_cursor cursor;
	struct dt_error ignored; /* the stream's reader tells of a cut */
	DT_SCOPED void *bytes =
		load(file, (struct extent){ offset, size }, "tracing data", &cursor, &ignored);

	return !bytes || tracepoints__parse(&file->tracepoints, cursor);
}

static bool read_attrs(struct perf_file *file, struct extent extent, u64 entry_size,
		       struct dt_error *error)
{
	struct dt_cursor entries, ids;
	DT_SCOPED void *bytes = load(file, extent, "list of events", &entries, error);
	bool ok = bytes != NULL;
	u64 id_bytes = 0;

	if (ok &&
	    (entry_size < 16 || entry_size > extent.size || extent.size / entry_size > MAX_EVENTS))
		ok = dt_fail(error, DAMAGED, file->path, "its list of events makes no sense");
	while (ok && dt_cursor__left(&entries) >= entry_size) {
		struct dt_cursor attr = dt_cursor__split(&entries, entry_size - 16);
		struct extent id_extent = read_extent(&entries);
		void *id_memory = load(file, id_extent, "event ids", &ids, error);

		id_bytes += id_extent.size;
		ok = id_memory != NULL;
		if (ok && (id_bytes > file->size || !evlist__add(&file->evlist, attr, ids)))
			ok = dt_fail(error, DAMAGED, file->path,
				     "an event's description makes no sense");
		dt_vec__add(&file->raw_events,
			    (struct raw_event){
				    { memcpy(dt_zalloc(entry_size, 1), attr.at, entry_size - 16),
				      entry_size - 16 },
				    { id_memory, id_extent.size } });
	}
	return ok;
}

static bool read_features(struct perf_file *file, u64 offset, const u64 bits[FEATURE_WORDS],
			  struct dt_error *error)
{
	u64 total = 0;

	for (u64 feature = 0; feature < (u64)FEATURE_WORDS * 64; feature++) {
		struct dt_cursor cursor;
		struct extent extent;
		void *bytes;

		if (!(bits[feature / 64] >> feature % 64 & 1))
			continue;
		bytes = load(file, (struct extent){ offset, 16 }, "table of features", &cursor,
			     error);
		if (!bytes)
			return false;
		extent = read_extent(&cursor);
		offset += 16;
		free(bytes);
		bytes = load(file, extent, "build ids and other features", &cursor, error);
		if (!bytes)
			return false;
		dt_vec__add(&file->raw_features,
			    (struct raw_feature){ feature, { bytes, extent.size } });
		total += extent.size;
		if (total > file->size || !perf_file__read_feature(file, feature, cursor))
			return dt_fail(error, DAMAGED, file->path,
				       "its build ids or its descriptions of events make no sense");
	}
	return true;
}

static void read_feature_bits(struct dt_cursor *header, u64 bits[FEATURE_WORDS])
{
	bool has_short_words;

	for (int i = 0; i < FEATURE_WORDS; i++)
		bits[i] = dt_cursor__u64(header);
	/* The bitmap is of longs, and nothing says how wide those were. Every perf sets this bit.
	 */
	has_short_words = header->swap && !(bits[0] >> FEATURE_HOSTNAME & 1) &&
			  bits[0] >> (32 + FEATURE_HOSTNAME) & 1;
	for (int i = 0; has_short_words && i < FEATURE_WORDS; i++)
		bits[i] = bits[i] << 32 | bits[i] >> 32;
}

static bool read_file_header(struct perf_file *file, struct dt_cursor *header,
			     struct dt_error *error)
{
	u64 entry_size = dt_cursor__u64(header), bits[FEATURE_WORDS];
	struct extent attrs = read_extent(header), data = read_extent(header);

	read_extent(header); /* event types, which perf no longer writes */
	read_feature_bits(header, bits);
	if (header->overrun)
		return dt_fail(error, CUT_SHORT, file->path, file->size, "header is complete");
	if (!read_attrs(file, attrs, entry_size, error) ||
	    !check_extent(file, data, "last sample", error))
		return false;
	/* perf writes the size, and the features after the data, as it exits. */
	file->is_unfinished = !data.size;
	dt_vec__add(&file->parts,
		    (struct perf_part){ NULL, data.offset,
					data.size ? data.offset + data.size : file->size });
	return file->is_unfinished || read_features(file, data.offset + data.size, bits, error);
}

static bool read_header(struct perf_file *file, struct dt_error *error)
{
	u8 bytes[FILE_HEADER_SIZE] = { 0 };
	ssize_t size = pread(file->fd, bytes, sizeof(bytes), 0);
	struct dt_cursor header;
	u64 header_size;

	if (size < 0)
		return dt_fail(error, "cannot read %s: %s", file->path, strerror(errno));
	if (!size)
		return dt_fail(error, "%s is empty; make a recording with 'perf record'",
			       file->path);
	file->swap = !memcmp(bytes, "2ELIFREP", 8);
	if (!file->swap && memcmp(bytes, "PERFILE2", DT_MIN((size_t)size, 8)) != 0 &&
	    memcmp(bytes, "PERFFILE", 8) != 0)
		return dt_fail(
			error,
			"%s is not a perf recording%s; give -i a file that 'perf record' wrote",
			file->path, memcmp(bytes, ELFMAG, SELFMAG) ? "" : " but a program");
	header = dt_cursor__new(bytes, (size_t)size, file->swap);
	dt_cursor__take(&header, 8, 1);
	header_size = dt_cursor__u64(&header);
	if (header_size != PIPE_HEADER_SIZE)
		return read_file_header(file, &header, error);
	file->is_pipe = true;
	dt_vec__add(&file->parts, (struct perf_part){ NULL, PIPE_HEADER_SIZE, file->size });
	return true;
}

const char *temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

int open_temporary_file(void)
{
	DT_SCOPED char *path = dt_format("%s/perf-data-type-XXXXXX", temporary_folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	return fd;
}

/* Samples need the maps that follow them in the stream, so it is read twice, from a copy. */
static bool spool(struct perf_file *file, struct dt_error *error)
{
	char chunk[1 << 16];
	int copy = open_temporary_file();
	bool ok = copy >= 0;
	ssize_t size = 0;

	for (file->size = 0; ok && (size = read(file->fd, chunk, sizeof(chunk))) > 0;
	     file->size += (u64)size) {
		errno = ENOSPC;
		ok = write(copy, chunk, (size_t)size) == size;
		if (!file->size && chunk[0] != 'P' && chunk[0] != '2') {
			file->size = (u64)size; /* no recording, and perhaps no end */
			break;
		}
	}
	if (size < 0)
		ok = dt_fail(error, "cannot read %s: %s", file->path, strerror(errno));
	else if (!ok)
		dt_error__set(error, "cannot copy %s to %s: %s; set TMPDIR to a folder with room",
			      file->path, temporary_folder(), strerror(errno));
	close(file->fd);
	file->fd = copy;
	return ok;
}

static void add_thread_parts(struct perf_file *file, const char *folder)
{
	struct stat status;

	for (unsigned int i = 0;; i++) {
		char *path = dt_format("%s/data.%u", folder, i);

		if (stat(path, &status) || !S_ISREG(status.st_mode)) {
			free(path);
			return;
		}
		dt_vec__add(&file->parts, (struct perf_part){ path, 0, (u64)status.st_size });
	}
}

bool perf_file__open(struct perf_file *file, const char *path, bool force, struct dt_error *error)
{
	bool is_stdin = !strcmp(path, "-"), is_folder;
	struct stat status;

	is_folder = !is_stdin && !stat(path, &status) && S_ISDIR(status.st_mode);
	*file = (struct perf_file){ .path = is_folder ? dt_format("%s/data", path) :
							dt_strdup(is_stdin ? "the standard input" :
									     path),
				    .cache_line = DEFAULT_CACHE_LINE };
	file->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			      open(file->path, O_RDONLY | O_CLOEXEC);
	if (file->fd < 0 || fstat(file->fd, &status))
		return dt_fail(error, "cannot open %s: %s; %s", file->path, strerror(errno),
			       errno == EACCES ?
				       "run as the user who recorded it, or change its owner" :
				       "make a recording with 'perf record', or name one with -i");
	if (isatty(file->fd))
		return dt_fail(
			error,
			"%s is a terminal; pipe 'perf record -o -' into it, or name a file with -i",
			file->path);
	if (!force && !is_stdin && status.st_uid && status.st_uid != geteuid())
		return dt_fail(error, "%s belongs to another user; pass -f to read it all the same",
			       file->path);
	file->size = (u64)status.st_size;
	file->modified = S_ISREG(status.st_mode) ? dt_nanoseconds(status.st_mtim) : 0;
	if ((!S_ISREG(status.st_mode) && !spool(file, error)) || !read_header(file, error))
		return false;
	if (is_folder) {
		add_thread_parts(file, path);
		file->kcore_dir = dt_format("%s/kcore_dir", path);
	}
	return true;
}

bool perf_file__open_live(struct perf_file *file, struct dt_error *error)
{
	*file = (struct perf_file){ .path = dt_strdup("the sampler's output"),
				    .fd = memfd_create("samples", MFD_CLOEXEC),
				    .is_pipe = true,
				    .is_live = true,
				    .cache_line = DEFAULT_CACHE_LINE };
	dt_vec__add(&file->parts, (struct perf_part){ 0 });
	return file->fd >= 0 ||
	       dt_fail(error, "cannot make a buffer for samples: %s", strerror(errno));
}

bool perf_file__refill(struct perf_file *file, const void *records, size_t size,
		       struct dt_error *error)
{
	file->size = file->parts.at[0].end = size;
	errno = ENOMEM;
	return pwrite(file->fd, records, size, 0) == (ssize_t)size ||
	       dt_fail(error, "cannot buffer samples: %s; sample at a lower rate (-F)",
		       strerror(errno));
}

void perf_file__close(struct perf_file *file)
{
	if (file->path && file->fd >= 0)
		close(file->fd);
	dt_vec_for_each(part, &file->parts)
		free(part->path);
	dt_vec_for_each(recorded, &file->build_ids)
		free(recorded->path);
	dt_vec_for_each(event, &file->raw_events) {
		free(event->attr.bytes);
		free(event->ids.bytes);
	}
	dt_vec_for_each(feature, &file->raw_features)
		free(feature->data.bytes);
	dt_vec_for_each(cache, &file->caches)
		free(cache->cpus);
	dt_vec__free(&file->raw_events);
	dt_vec__free(&file->raw_features);
	dt_vec__free(&file->caches);
	dt_vec__free(&file->parts);
	dt_vec__free(&file->tracepoints);
	dt_vec__free(&file->build_ids);
	evlist__free(&file->evlist);
	free(file->kcore_dir);
	free(file->release);
	free(file->arch);
	free(file->hostname);
	free(file->perf_version);
	free(file->cpu_name);
	free(file->cpu_id);
	free(file->path);
}
