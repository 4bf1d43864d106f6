// SPDX-License-Identifier: GPL-2.0-or-later
/* The field numbers are those of pprof's profile.proto. All that it needs of protobuf is varints.
 */
#include "export/pprof.h"

#include "hist/path-usage.h"
#include "view/phrases.h"

#include <zlib.h>

enum {
	WIRE_NUMBER = 0,
	WIRE_BYTES = 2
};
enum {
	SAMPLE_TYPE = 1,
	SAMPLE,
	MAPPING,
	LOCATION,
	FUNCTION,
	STRING,
	TIME = 9,
	DURATION,
	DEFAULT_SAMPLE_TYPE = 14
};
enum {
	VALUE_TYPE_NAME = 1,
	VALUE_TYPE_UNIT
};
enum {
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE,
	SAMPLE_LABEL
};
enum {
	LABEL_KEY = 1,
	LABEL_TEXT
};
enum {
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_LINE = 4
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_FILE = 4
};

#define THE_MAPPING 1
#define GZIP_WINDOW_BITS (15 + 16)

struct pair {
	u64 first, second;
};

struct builder {
	const struct usage *usage;
	const struct observations *seen;
	struct dt_text profile;
	struct dt_table strings, functions, locations; /* each gives a pair its number */
	struct source_cache sources;
};

static void add_varint(struct dt_text *out, u64 value)
{
	do {
		char byte = (char)((value & 0x7f) | (value > 0x7f ? 0x80 : 0));

		dt_text__add_bytes(out, &byte, 1);
	} while (value >>= 7);
}

static void add_number(struct dt_text *out, u64 field, u64 value)
{
	add_varint(out, field << 3 | WIRE_NUMBER);
	add_varint(out, value);
}

/* Empties `inner`. */
static void add_nested(struct dt_text *out, u64 field, struct dt_text *inner)
{
	add_varint(out, field << 3 | WIRE_BYTES);
	add_varint(out, inner->length);
	dt_text__add_bytes(out, dt_text__get(inner), inner->length);
	dt_text__free(inner);
}

static u64 number_pair(struct dt_table *table, struct pair pair, bool *is_new)
{
	size_t count = table->count,
	       index = dt_table__index(table, dt_table__findnew(table, &pair));

	*is_new = index == count;
	return index;
}

static u64 string_of(struct builder *b, const char *name)
{
	struct dt_text text = { 0 };
	bool is_new;
	u64 index = number_pair(&b->strings, (struct pair){ dt_hash_text(0, name), strlen(name) },
				&is_new);

	if (is_new) {
		dt_text__add_printable(&text, name);
		add_nested(&b->profile, STRING, &text);
	}
	return index;
}

/* With no system name, pprof leaves a name as it is, and does not cut template arguments from it.
 */
static u64 function_of(struct builder *b, const char *name, const char *file)
{
	struct pair strings = { .first = string_of(b, name) };
	struct dt_text message = { 0 };
	bool is_new;
	u64 id;

	strings.second = string_of(b, file);
	id = number_pair(&b->functions, strings, &is_new) + 1;
	if (is_new) {
		add_number(&message, FUNCTION_ID, id);
		add_number(&message, FUNCTION_NAME, strings.first);
		add_number(&message, FUNCTION_FILE, strings.second);
		add_nested(&b->profile, FUNCTION, &message);
	}
	return id;
}

static void add_line(struct dt_text *location, u64 function, int number)
{
	struct dt_text line = { 0 };

	add_number(&line, LINE_FUNCTION, function);
	add_number(&line, LINE_NUMBER, (u64)number);
	add_nested(location, LOCATION_LINE, &line);
}

/* Empties `lines`. */
static u64 location_of_lines(struct builder *b, struct dt_text *lines)
{
	struct pair place = { dt_hash_bytes(0, lines->bytes, lines->length), lines->length };
	bool is_new;
	u64 id = number_pair(&b->locations, place, &is_new) + 1;

	if (is_new) {
		add_number(lines, LOCATION_ID, id);
		add_number(lines, LOCATION_MAPPING, THE_MAPPING);
		add_nested(&b->profile, LOCATION, lines);
	}
	dt_text__free(lines);
	return id;
}

static u64 location_of(struct builder *b, const char *name)
{
	struct dt_text lines = { 0 };

	add_line(&lines, function_of(b, name, ""), 0);
	return location_of_lines(b, &lines);
}

static u64 location_of_code(struct builder *b, const struct map_symbol *code)
{
	const struct profile *profile = b->usage->profile;
	struct inlined_frame own = { code->name, resolver__position(profile->resolver, code->dso,
								    code->address) };
	struct inlined_frames frames = profile->options->shows_inlined ?
					       resolver__inlined_frames(profile->resolver, code) :
					       (struct inlined_frames){ &own, 1 };
	struct dt_text lines = { 0 };

	if (!code->symbol)
		return location_of(b, code->dso ? code->dso->short_name : "[unknown]");
	for (const struct inlined_frame *frame = frames.at; frame < frames.at + frames.count;
	     frame++) {
		struct source_line source;

		if (!code->dso->object ||
		    !source_cache__find(&b->sources, profile->options, code->dso->object,
					frame->position, &source))
			source = (struct source_line){ .path = "" };
		add_line(&lines, function_of(b, frame->name, source.path), source.number);
	}
	return location_of_lines(b, &lines);
}

static void add_label(struct builder *b, struct dt_text *sample, const char *key, const char *text)
{
	struct dt_text label = { 0 };

	if (!text || !*text)
		return;
	add_number(&label, LABEL_KEY, string_of(b, key));
	add_number(&label, LABEL_TEXT, string_of(b, text));
	add_nested(sample, SAMPLE_LABEL, &label);
}

static const char *build_id_of(const struct dso *dso, char *text)
{
	return dso ? dt_build_id__format(&dso->build_id, text) : "";
}

/* The path and the cause are labels, so that the frames stay those of types. */
static void add_sample(struct builder *b, const struct path *path, const struct path_site *site)
{
	const struct map_symbol *code = &site->location->blamed;
	const struct dt_answer *answer = &site->location->answer;
	const struct field_usage *field = usage__field_at(b->usage, site->location);
	struct dt_text message = { 0 };
	char id[DT_BUILD_ID_TEXT];

	if (!field)
		return;
	add_number(&message, SAMPLE_LOCATION, location_of_code(b, code));
	if (field->name) {
		DT_SCOPED char *name = dt_format("%s.%s", field->owner->name, field->name);

		add_number(&message, SAMPLE_LOCATION, location_of(b, name));
	}
	add_number(&message, SAMPLE_LOCATION, location_of(b, field->owner->name));
	add_number(&message, SAMPLE_VALUE, site->sum.samples);
	add_number(&message, SAMPLE_VALUE, answer->reads ? sample_sum__reads(site->sum) : 0);
	add_number(&message, SAMPLE_VALUE, site->sum.writes);
	add_number(&message, SAMPLE_VALUE, DT_MIN(site->sum.period, INT64_MAX));
	if (b->usage->weighing.metric == METRIC_LATENCY)
		add_number(&message, SAMPLE_VALUE,
			   (u64)DT_MIN(usage__latency(b->usage, site->sum) + 0.5, 0x1p62));
	add_label(b, &message, "path", path->name);
	add_label(b, &message, "host", b->usage->profile->session->file.hostname);
	add_label(b, &message, "build_id", build_id_of(code->dso, id));
	add_label(b, &message, "cause",
		  cause__kind(observations__of_hit(b->seen, site->heaviest)->cause)->name);
	add_nested(&b->profile, SAMPLE, &message);
}

/* The one with most samples. */
static const struct dso *find_main_object(const struct profile *profile)
{
	DT_SCOPED_TABLE sums = DT_TABLE(struct pair, u64);
	const struct dso *heaviest = NULL;
	u64 most = 0;

	dt_vec_for_each(location, &profile->locations) {
		struct pair *sum = dt_table__findnew(&sums, &(u64){ (uintptr_t)location->key.dso });

		sum->second += location->samples;
		heaviest = sum->second > most ? location->key.dso : heaviest;
		most = DT_MAX(most, sum->second);
	}
	return heaviest;
}

/*
 * pprof merges only profiles that agree in their values, so those do not depend on the event. Only
 * memory samples need one more, since their number says nothing of their cost.
 */
static void add_head(struct builder *b)
{
	static const char *const values[] = { "samples", "reads", "writes", "period", "latency" };
	bool is_latency = b->usage->weighing.metric == METRIC_LATENCY;
	const struct session *session = b->usage->profile->session;
	size_t count = DT_COUNT(values) - !is_latency;
	char id[DT_BUILD_ID_TEXT];
	struct dt_text message = { 0 };

	string_of(b, "");
	for (size_t i = 0; i < count; i++) {
		add_number(&message, VALUE_TYPE_NAME, string_of(b, values[i]));
		add_number(&message, VALUE_TYPE_UNIT, string_of(b, "count"));
		add_nested(&b->profile, SAMPLE_TYPE, &message);
	}
	add_number(&b->profile, DEFAULT_SAMPLE_TYPE,
		   string_of(b, values[is_latency ? count - 1 : 0]));
	add_number(&b->profile, TIME, session__time_of_day(session, session->first_time));
	add_number(&b->profile, DURATION, session->last_time - session->first_time);
	add_number(&message, MAPPING_ID, THE_MAPPING);
	add_number(&message, MAPPING_BUILD_ID,
		   string_of(b, build_id_of(find_main_object(b->usage->profile), id)));
	add_number(&message, MAPPING_FILE, string_of(b, "[data types]"));
	for (u64 field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_LINES; field++)
		add_number(&message, field, true);
	add_nested(&b->profile, MAPPING, &message);
}

static void add_gzipped(struct dt_text *out, const struct dt_text *plain)
{
	z_stream stream = { .next_in = (Bytef *)plain->bytes, .avail_in = (uInt)plain->length };
	int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
				  MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
	char chunk[1 << 14];

	while (status == Z_OK) {
		stream.next_out = (Bytef *)chunk;
		stream.avail_out = sizeof(chunk);
		status = deflate(&stream, Z_FINISH);
		dt_text__add_bytes(out, chunk, sizeof(chunk) - stream.avail_out);
	}
	if (status != Z_STREAM_END)
		dt_out_of_memory();
	deflateEnd(&stream);
}

void pprof__build(struct dt_text *bytes, const struct observations *seen)
{
	struct builder b = { .usage = &seen->usage, .seen = seen };
	struct path_usages paths;

	b.strings = b.functions = b.locations = DT_TABLE(struct pair, struct pair);
	add_head(&b);
	path_usages__build(&paths, &seen->usage);
	dt_vec_for_each(path, &paths.all) {
		dt_vec_for_each(site, &path->sites)
			add_sample(&b, path->path, site);
	}
	path_usages__free(&paths);
	add_gzipped(bytes, &b.profile);
	dt_text__free(&b.profile);
	dt_table__free(&b.strings);
	dt_table__free(&b.functions);
	dt_table__free(&b.locations);
	source_cache__free(&b.sources);
}
