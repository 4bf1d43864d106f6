// SPDX-License-Identifier: GPL-2.0-or-later
#include "export/json.h"

#include "view/phrases.h"

json_object *json_put(json_object *parent, const char *key, json_object *value)
{
	if (key ? json_object_object_add_ex(parent, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT) :
		  json_object_array_add(parent, value))
		dt_out_of_memory();
	return value;
}

json_object *json_put_object(json_object *parent, const char *key)
{
	return json_put(parent, key, json_object_new_object());
}

json_object *json_put_array(json_object *parent, const char *key)
{
	return json_put(parent, key, json_object_new_array());
}

void json_put_text(json_object *parent, const char *key, struct dt_text *text)
{
	json_put(parent, key, json_object_new_string(dt_text__get(text)));
	dt_text__free(text);
}

void json_put_name(json_object *parent, const char *key, const char *name)
{
	struct dt_text text = { 0 };

	if (!name || dt_is_printable(name)) {
		json_put(parent, key, name ? json_object_new_string(name) : NULL);
		return;
	}
	dt_text__add_printable(&text, name);
	json_put_text(parent, key, &text);
}

void json_put_count(json_object *parent, const char *key, u64 count)
{
	json_put(parent, key, json_object_new_uint64(count));
}

void json_put_real(json_object *parent, const char *key, double value)
{
	char text[64];

	snprintf(text, sizeof(text), "%.4f", value);
	json_put(parent, key, json_object_new_double_s(value, text));
}

void json_put_flag(json_object *parent, const char *key, bool flag)
{
	json_put(parent, key, json_object_new_boolean(flag));
}

void json_put_address(json_object *parent, const char *key, u64 address)
{
	struct dt_text text = { 0 };

	dt_text__printf(&text, "0x%" PRIx64, address);
	json_put_text(parent, key, &text);
}

void json_put_code_place(json_object *object, const struct map_symbol *place)
{
	json_put_name(object, "object", place->dso ? place->dso->path : NULL);
	json_put_name(object, "function", place->symbol ? place->name : NULL);
	if (place->symbol)
		json_put_count(object, "function_offset", place->address - place->symbol->start);
	json_put_address(object, "address", place->address);
}

void json_put_metric(json_object *document, const struct usage *usage)
{
	static const char *const kinds[METRICS] = {
		[METRIC_TIME] = "time", [METRIC_LATENCY] = "latency", [METRIC_COUNT] = "count"
	};
	const struct weighing *weighing = &usage->weighing;
	json_object *metric = json_put_object(document, "metric"), *events;

	json_put_name(metric, "kind", kinds[weighing->metric]);
	json_put_name(metric, "heading", metric__heading(weighing->metric));
	json_put_name(metric, "caveat", metric__caveat(weighing->metric));
	events = json_put_array(metric, "events");
	for (unsigned int i = 0; i < weighing->events.count; i++)
		json_put_name(events, NULL, weighing->events.members[i]->name);
}

void json_put_sum(json_object *object, const struct usage *usage, struct sample_sum sum)
{
	json_put_real(object, "percent", usage__percent(usage, sum));
	json_put_count(object, "samples", sum.samples);
	json_put_count(object, "reads", sample_sum__reads(sum));
	json_put_count(object, "writes", sum.writes);
}

void json_put_line(json_object *object, const struct source_line *line)
{
	json_put_name(object, "file", line->path);
	json_put_count(object, "line", (u64)line->number);
	if (line->text)
		json_put_name(object, "source", line->text);
	if (line->doubt)
		json_put_name(object, "source_doubt", line->doubt);
}

void json_put_source(json_object *object, struct source_cache *sources,
		     const struct profile *profile, const struct dso *dso, u64 address)
{
	struct source_line line;

	if (find_source(sources, profile, dso, address, &line))
		json_put_line(object, &line);
}

json_object *json_recording(const struct profile *profile)
{
	const struct perf_file *file = &profile->session->file;
	json_object *recording = json_object_new_object(), *events, *caches;

	json_put_name(recording, "path", file->path);
	json_put_name(recording, "hostname", file->hostname);
	json_put_name(recording, "kernel", file->release);
	json_put_name(recording, "arch", file->arch);
	json_put_count(recording, "cache_line", file->cache_line);
	caches = json_put_array(recording, "cache_sizes");
	for (unsigned int i = 0; i < MAX_CACHE_LEVELS && file->cache_sizes[i]; i++)
		json_put_count(caches, NULL, file->cache_sizes[i]);
	json_put_count(recording, "lost_records", profile->session->lost_records);
	events = json_put_array(recording, "events");
	dt_vec_for_each(evsel, &file->evlist.evsels) {
		json_object *event = json_put_object(events, NULL);

		json_put_name(event, "name", (*evsel)->name);
		json_put_count(event, "samples", (*evsel)->nr_samples);
		json_put_count(event, "period", (*evsel)->total_period);
		json_put_flag(event, "is_exact", !(*evsel)->nr_late);
	}
	return recording;
}

json_object *json_document(const char *command, const struct profile *profile)
{
	json_object *document = json_object_new_object();

	json_put_name(document, "schema", "perf-data-type");
	json_put_count(document, "version", JSON_VERSION);
	json_put_name(document, "command", command);
	if (profile)
		json_put(document, "recording", json_recording(profile));
	return document;
}

void json_finish(json_object *document, struct dt_text *text)
{
	const char *line = json_object_to_json_string_ext(
		document, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE);

	if (!line)
		dt_out_of_memory();
	dt_text__add(text, line);
	json_object_put(document);
}

void json_print(FILE *file, json_object *document)
{
	DT_SCOPED_TEXT text = { 0 };

	json_finish(document, &text);
	fprintf(file, "%s\n", text.bytes);
}

void json_put_lines(json_object *parent, const char *key, const struct dt_text *text)
{
	json_object *lines = json_put_array(parent, key);

	for (const char *at = dt_text__get(text); *at;) {
		size_t length = strcspn(at, "\n");
		DT_SCOPED char *line = dt_format("%.*s", (int)length, at);

		json_put_name(lines, NULL, line);
		at += length + (at[length] != 0);
	}
}
