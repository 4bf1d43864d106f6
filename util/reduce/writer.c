// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/writer.h"

#include "object/file.h"
#include "record/reduced.h"
#include "reduce/new-file.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <unistd.h>

#define NAME_ALIGNMENT 64
#define MISC_BUILD_ID_SIZE (1 << 15)
/* perf keeps the records of two rounds in memory to sort them. */
#define ROUND_SIZE (256 << 10)
/* So much fits a record however badly it packs, and perf's buffer once it is unpacked. */
#define PACKED_AT_ONCE (32 << 10)
#define UNPACKING_BUFFER (1 << 20)

#define add_value(text, type, value) \
	dt_text__add_bytes(text, (const char *)&(type){ (type)(value) }, sizeof(type))

static void add_padded(struct dt_text *text, const char *string, size_t size)
{
	static const char zeroes[NAME_ALIGNMENT];

	dt_text__add(text, string);
	dt_text__add_bytes(text, zeroes, size - strlen(string));
}

static void add_string(struct dt_text *text, const char *string)
{
	add_value(text, u32, dt_align(strlen(string) + 1, NAME_ALIGNMENT));
	add_padded(text, string, dt_align(strlen(string) + 1, NAME_ALIGNMENT));
}

static void add_header(struct dt_text *text, u32 type, u16 misc, size_t body_size)
{
	add_value(text, u32, type);
	add_value(text, u16, misc);
	add_value(text, u16, RECORD_HEADER_SIZE + body_size);
}

/* Empties the text. */
static void put(struct writer *writer, struct dt_text *text)
{
	if (!writer->cause && !write_all(writer->fd, text->bytes, text->length))
		writer->cause = errno;
	writer->size += text->length;
	text->length = 0;
}

void writer__start(struct writer *writer, int fd, const struct perf_file *events, int level)
{
	struct dt_text *text = &writer->pending;
	u64 ids_at = FILE_HEADER_SIZE;

	*writer = (struct writer){ .fd = fd, .level = level };
	dt_text__add_bytes(text, (const char[FILE_HEADER_SIZE]){ 0 }, FILE_HEADER_SIZE);
	dt_vec_for_each(event, &events->raw_events)
		dt_text__add_bytes(text, event->ids.bytes, event->ids.size);
	writer->attrs_start = text->length;
	dt_vec_for_each(event, &events->raw_events) {
		writer->attr_size = event->attr.size;
		dt_text__add_bytes(text, event->attr.bytes, event->attr.size);
		add_value(text, u64, ids_at);
		add_value(text, u64, event->ids.size);
		ids_at += event->ids.size;
	}
	writer->data_start = text->length;
	put(writer, text);
	if (level && !(writer->zstd = ZSTD_createCCtx()))
		dt_out_of_memory();
	if (level)
		ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, level);
}

static void flush(struct writer *writer)
{
	struct dt_text *pending = &writer->pending, packed = { 0 };
	char room[2 * PACKED_AT_ONCE - 2 * RECORD_HEADER_SIZE];

	writer->plain_size += pending->length;
	if (!writer->zstd) {
		put(writer, pending);
		return;
	}
	for (size_t at = 0; at < pending->length; at += PACKED_AT_ONCE) {
		ZSTD_inBuffer input = { pending->bytes + at,
					DT_MIN(pending->length - at, PACKED_AT_ONCE), 0 };
		ZSTD_outBuffer output = { room, sizeof(room), 0 };

		if (ZSTD_compressStream2(writer->zstd, &output, &input, ZSTD_e_flush))
			dt_out_of_memory();
		add_header(&packed, RECORD_COMPRESSED, 0, output.pos);
		dt_text__add_bytes(&packed, room, output.pos);
	}
	pending->length = 0;
	put(writer, &packed);
	dt_text__free(&packed);
}

/* perf packs only the kernel's records. */
static void put_unpacked(struct writer *writer, const void *record, size_t size)
{
	flush(writer);
	dt_text__add_bytes(&writer->pending, record, size);
	put(writer, &writer->pending);
}

void writer__add(struct writer *writer, const void *record, size_t size)
{
	static const struct perf_event_header round = { RECORD_FINISHED_ROUND, 0, sizeof(round) };
	u32 type;

	memcpy(&type, record, sizeof(type));
	if (type >= RECORD_ATTR)
		put_unpacked(writer, record, size);
	else
		dt_text__add_bytes(&writer->pending, record, size);
	if (writer->pending.length >= ROUND_SIZE)
		put_unpacked(writer, &round, sizeof(round));
}

static void describe_build_ids(struct dt_text *text, const struct writer_facts *facts)
{
	for (size_t i = 0; i < facts->nr_build_ids; i++) {
		const struct recorded_build_id *listed = &facts->build_ids[i];
		size_t name_size = dt_align(strlen(listed->path) + 1, NAME_ALIGNMENT);

		add_header(text, 0,
			   MISC_BUILD_ID_SIZE | (listed->is_kernel ? PERF_RECORD_MISC_KERNEL :
								     PERF_RECORD_MISC_USER),
			   sizeof(s32) + sizeof(listed->id.bytes) + sizeof(u32) + name_size);
		add_value(text, s32, -1); /* the host, and no guest */
		dt_text__add_bytes(text, (const char *)listed->id.bytes, sizeof(listed->id.bytes));
		add_value(text, u32, listed->id.size);
		add_padded(text, listed->path, name_size);
	}
}

static void describe_events(struct dt_text *text, const struct writer *writer,
			    const struct writer_facts *facts)
{
	const struct evlist *named = &facts->features->evlist;

	add_value(text, u32, facts->events->raw_events.count);
	add_value(text, u32, writer->attr_size);
	for (size_t i = 0; i < facts->events->raw_events.count; i++) {
		const struct raw_event *event = &facts->events->raw_events.at[i];

		dt_text__add_bytes(text, event->attr.bytes, event->attr.size);
		add_value(text, u32, event->ids.size / sizeof(u64));
		add_string(text, i < named->evsels.count && named->evsels.at[i]->name ?
					 named->evsels.at[i]->name :
					 facts->events->evlist.evsels.at[i]->name);
		dt_text__add_bytes(text, event->ids.bytes, event->ids.size);
	}
}

static void describe_command(struct dt_text *text, char *const *words)
{
	u32 count = 0;

	while (words[count])
		count++;
	add_value(text, u32, count);
	for (; *words; words++)
		add_string(text, *words);
}

static void describe_packing(struct dt_text *text, const struct writer *writer)
{
	add_value(text, u32, 0); /* the version */
	add_value(text, u32, 1); /* zstd */
	add_value(text, u32, writer->level);
	add_value(text, u32, writer->plain_size / DT_MAX(writer->size - writer->data_start, 1));
	add_value(text, u32, UNPACKING_BUFFER);
}

/* Returns false if the file is not to have it. */
static bool describe(struct dt_text *text, u64 feature, const struct writer *writer,
		     const struct writer_facts *facts)
{
	switch (feature) {
	case FEATURE_BUILD_ID:
		describe_build_ids(text, facts);
		return facts->nr_build_ids;
	case FEATURE_CMDLINE:
		describe_command(text, facts->command);
		return true;
	case FEATURE_EVENT_DESC:
		describe_events(text, writer, facts);
		return true;
	case FEATURE_SAMPLE_TIME:
		add_value(text, u64, facts->first_time);
		add_value(text, u64, facts->last_time);
		return true;
	case FEATURE_COMPRESSED:
		if (writer->zstd)
			describe_packing(text, writer);
		return writer->zstd;
	default:
		dt_vec_for_each(raw, &facts->features->raw_features) {
			if (raw->number == feature) {
				dt_text__add_bytes(text, raw->data.bytes, raw->data.size);
				return true;
			}
		}
		return false;
	}
}

static void put_features(struct writer *writer, const struct writer_facts *facts,
			 u64 bits[FEATURE_WORDS])
{
	struct dt_text sections = { 0 }, *table = &writer->pending;
	DT_SCOPED DT_VEC(u64) starts = { 0 };

	for (u64 feature = 0; feature < (u64)FEATURE_WORDS * 64; feature++) {
		u64 start = sections.length;

		if (describe(&sections, feature, writer, facts)) {
			bits[feature / 64] |= (u64)1 << feature % 64;
			dt_vec__add(&starts, start);
		}
	}
	for (size_t i = 0; i < starts.count; i++) {
		add_value(table, u64, writer->size + starts.count * 16 + starts.at[i]);
		add_value(table, u64,
			  (i + 1 < starts.count ? starts.at[i + 1] : sections.length) -
				  starts.at[i]);
	}
	put(writer, table);
	put(writer, &sections);
	dt_text__free(&sections);
}

void writer__add_marks(struct writer *writer, u16 marks)
{
	for (u64 at = writer->attrs_start; at < writer->data_start; at += writer->attr_size + 16) {
		u64 word;

		if (!dt_read_at(writer->fd, at + ATTR_MARKS_AT, &word, sizeof(word)) ||
		    pwrite(writer->fd, &(u64){ word | marks }, sizeof(word),
			   (off_t)(at + ATTR_MARKS_AT)) < 0)
			writer->cause = writer->cause ? writer->cause : errno;
	}
}

bool writer__finish(struct writer *writer, const struct writer_facts *facts)
{
	static const struct perf_event_header round = { RECORD_FINISHED_ROUND, 0, sizeof(round) };
	struct dt_text *header = &writer->pending;
	u64 bits[FEATURE_WORDS] = { 0 }, data_size;

	put_unpacked(writer, &round, sizeof(round));
	data_size = writer->size - writer->data_start;
	put_features(writer, facts, bits);
	dt_text__add(header, "PERFILE2");
	add_value(header, u64, FILE_HEADER_SIZE);
	add_value(header, u64, writer->attr_size + 16);
	add_value(header, u64, writer->attrs_start);
	add_value(header, u64, writer->data_start - writer->attrs_start);
	add_value(header, u64, writer->data_start);
	add_value(header, u64, data_size);
	dt_text__add_bytes(header, (const char[16]){ 0 }, 16); /* event types */
	dt_text__add_bytes(header, (const char *)bits, sizeof(bits));
	if (!writer->cause && pwrite(writer->fd, header->bytes, header->length, 0) < 0)
		writer->cause = errno;
	return !writer->cause;
}

void writer__free(struct writer *writer)
{
	ZSTD_freeCCtx(writer->zstd);
	dt_text__free(&writer->pending);
}

/* Each entry of the feature is a record already, but for its type and a size of whole words. */
static void add_build_id_records(struct dt_text *text, const struct raw_bytes *ids)
{
	struct dt_cursor rest = dt_cursor__new(ids->bytes, ids->size, false);

	while (dt_cursor__left(&rest)) {
		u16 misc, size;

		dt_cursor__u32(&rest);
		misc = dt_cursor__u16(&rest);
		size = dt_cursor__u16(&rest) - RECORD_HEADER_SIZE;
		add_header(text, RECORD_BUILD_ID, misc, dt_align(size, 8));
		dt_text__add_bytes(text, (const char *)dt_cursor__take(&rest, size, 1), size);
		add_padded(text, "", dt_align(size, 8) - size);
	}
}

static void add_feature_record(struct dt_text *text, const struct raw_feature *feature)
{
	size_t size = dt_align(feature->data.size, 8);

	if (feature->number == FEATURE_BUILD_ID) {
		add_build_id_records(text, &feature->data);
		return;
	}
	if (feature->number == FEATURE_TRACING_DATA) {
		add_header(text, RECORD_TRACING_DATA, 0, sizeof(u64));
		add_value(text, u64, size);
	} else if (size && RECORD_HEADER_SIZE + sizeof(u64) + size <= UINT16_MAX) {
		add_header(text, RECORD_FEATURE, 0, sizeof(u64) + size);
		add_value(text, u64, feature->number);
	} else {
		return;
	}
	dt_text__add_bytes(text, feature->data.bytes, feature->data.size);
	add_padded(text, "", size - feature->data.size);
}

bool perf_file__write_as_stream(const struct perf_file *file, int fd)
{
	const struct perf_part *data = &file->parts.at[0];
	DT_SCOPED_TEXT text = { 0 };
	bool ok = true;

	dt_text__add(&text, "PERFILE2");
	add_value(&text, u64, PIPE_HEADER_SIZE);
	dt_vec_for_each(event, &file->raw_events) {
		ok &= RECORD_HEADER_SIZE + event->attr.size + event->ids.size <= UINT16_MAX;
		add_header(&text, RECORD_ATTR, 0, event->attr.size + event->ids.size);
		dt_text__add_bytes(&text, event->attr.bytes, event->attr.size);
		dt_text__add_bytes(&text, event->ids.bytes, event->ids.size);
	}
	dt_vec_for_each(feature, &file->raw_features)
		add_feature_record(&text, feature);
	errno = E2BIG;
	ok = ok && write_all(fd, text.bytes, text.length) &&
	     lseek(file->fd, (off_t)data->start, SEEK_SET) >= 0 &&
	     copy_bytes(file->fd, fd, data->end - data->start);
	return ok;
}
