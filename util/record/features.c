// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts that perf adds to a recording: in its header, or in a stream as records. */
#include "record/perf-file.h"

#include <linux/perf_event.h>

#define MISC_BUILD_ID_SIZE (1 << 15)
#define UPDATE_NAME 2

static void set_string(char **field, struct dt_cursor bytes)
{
	free(*field);
	*field = dt_format("%.*s", (int)DT_MIN(dt_cursor__left(&bytes), 4096),
			   (const char *)bytes.at);
}

static void read_string(struct dt_cursor *data, char **field)
{
	set_string(field, dt_cursor__split(data, dt_cursor__u32(data)));
}

static void read_build_id(struct perf_file *file, u16 misc, struct dt_cursor *body)
{
	struct recorded_build_id recorded = { .is_kernel = (misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
							   PERF_RECORD_MISC_KERNEL };
	const u8 *id;

	dt_cursor__u32(body); /* the pid of a guest */
	id = dt_cursor__take(body, 24, 1);
	if (!id)
		return;
	recorded.id.size = misc & MISC_BUILD_ID_SIZE ? DT_MIN(id[20], 20) : 20;
	memcpy(recorded.id.bytes, id, recorded.id.size);
	set_string(&recorded.path, *body);
	dt_vec__add(&file->build_ids, recorded);
}

static void read_build_ids(struct perf_file *file, struct dt_cursor *data)
{
	while (dt_cursor__left(data) >= 8) {
		struct dt_cursor body;
		u16 misc;

		dt_cursor__u32(data);
		misc = dt_cursor__u16(data);
		body = dt_cursor__split(data, (u64)dt_cursor__u16(data) - 8);
		read_build_id(file, misc, &body);
	}
}

static void read_event_names(struct perf_file *file, struct dt_cursor *data)
{
	u32 count = dt_cursor__u32(data), attr_size = dt_cursor__u32(data);

	for (u32 i = 0; i < count && !data->overrun; i++) {
		struct dt_cursor name, ids;
		struct evsel *evsel;
		u32 nr_ids;

		dt_cursor__take(data, attr_size, 1);
		nr_ids = dt_cursor__u32(data);
		name = dt_cursor__split(data, dt_cursor__u32(data));
		ids = dt_cursor__split(data, (u64)nr_ids * 8);
		evsel = nr_ids ? dt_map__get(&file->evlist.by_id, dt_cursor__u64(&ids)) : NULL;
		if (!evsel && i < file->evlist.evsels.count)
			evsel = file->evlist.evsels.at[i];
		if (evsel && !data->overrun)
			set_string(&evsel->name, name);
	}
}

static void read_groups(struct perf_file *file, struct dt_cursor *data)
{
	struct evsel **evsels = file->evlist.evsels.at;
	size_t free_from = 0;

	for (u32 left = dt_cursor__u32(data); left && !data->overrun; left--) {
		struct dt_cursor name = dt_cursor__split(data, dt_cursor__u32(data));
		u32 leader = dt_cursor__u32(data), count = dt_cursor__u32(data);

		if (!count || leader < free_from || (u64)leader + count > file->evlist.evsels.count)
			continue;
		free_from = leader + count;
		set_string(&evsels[leader]->group_name, name);
		evsels[leader]->nr_members = count;
		for (u32 i = 0; i < count; i++)
			evsels[leader + i]->leader = leader;
	}
}

bool is_cache_line_size(u64 size)
{
	return size >= MIN_CACHE_LINE && size <= MAX_CACHE_LINE && !(size & (size - 1));
}

static void read_cache_line(struct perf_file *file, u32 size)
{
	file->has_cache_line |= is_cache_line_size(size);
	if (is_cache_line_size(size))
		file->cache_line = size;
}

static void read_caches(struct perf_file *file, struct dt_cursor *data)
{
	char *kind = NULL, *size = NULL, *cpus = NULL, *unit;

	dt_cursor__u32(data); /* version */
	for (u32 left = dt_cursor__u32(data); left && !data->overrun; left--) {
		u32 level = dt_cursor__u32(data), line = dt_cursor__u32(data);
		u32 ways;
		u64 bytes;

		dt_cursor__u32(data); /* sets */
		ways = dt_cursor__u32(data);
		read_string(data, &kind);
		read_string(data, &size);
		read_string(data, &cpus);
		if (!level || level > MAX_CACHE_LEVELS || !strcmp(kind, "Instruction"))
			continue;
		bytes = strtoull(size, &unit, 10);
		bytes <<= *unit == 'M' ? 20 : *unit == 'K' ? 10 : 0;
		dt_vec__add(&file->caches,
			    (struct recorded_cache){ level, ways, bytes, dt_strdup(cpus) });
		if (level == 1)
			read_cache_line(file, line);
	}
	free(kind);
	free(size);
	free(cpus);
}

static bool lists_cpu(const char *list, u32 cpu)
{
	for (char *end;; list = end + 1) {
		u64 first = strtoull(list, &end, 10), last = first;

		if (*end == '-')
			last = strtoull(end + 1, &end, 10);
		if (cpu >= first && cpu <= last)
			return true;
		if (*end != ',')
			return false;
	}
}

void perf_file__choose_caches(struct perf_file *file, u32 cpu)
{
	dt_vec_for_each(cache, &file->caches) {
		if (file->cache_sizes[cache->level - 1] && !lists_cpu(cache->cpus, cpu))
			continue;
		file->cache_sizes[cache->level - 1] = cache->size;
		file->first_cache_ways = cache->level == 1 ? cache->ways : file->first_cache_ways;
	}
}

bool perf_file__read_feature(struct perf_file *file, u64 feature, struct dt_cursor data)
{
	const struct dt_arch *arch;

	if (!dt_cursor__left(&data))
		return true;
	switch (feature) {
	case FEATURE_TRACING_DATA:
		return tracepoints__parse(&file->tracepoints, data);
	case FEATURE_BUILD_ID:
		read_build_ids(file, &data);
		break;
	case FEATURE_OSRELEASE:
		read_string(&data, &file->release);
		break;
	case FEATURE_HOSTNAME:
		read_string(&data, &file->hostname);
		break;
	case FEATURE_VERSION:
		read_string(&data, &file->perf_version);
		break;
	case FEATURE_CPUDESC:
		read_string(&data, &file->cpu_name);
		break;
	case FEATURE_CPUID:
		read_string(&data, &file->cpu_id);
		break;
	case FEATURE_ARCH:
		read_string(&data, &file->arch);
		arch = dt_arch__of_uname(file->arch);
		if (!file->has_cache_line && arch && arch->cache_line)
			file->cache_line = arch->cache_line;
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(file, &data);
		break;
	case FEATURE_GROUP_DESC:
		read_groups(file, &data);
		break;
	case FEATURE_CACHE:
		read_caches(file, &data);
		break;
	case FEATURE_CLN_SIZE:
		read_cache_line(file, dt_cursor__u32(&data));
		break;
	default:
		break;
	}
	return !data.overrun;
}

static bool read_attr(struct perf_file *file, struct dt_cursor *body)
{
	struct dt_cursor peek = *body, attr;
	u32 size;

	dt_cursor__u32(&peek);
	size = dt_cursor__u32(&peek);
	attr = dt_cursor__split(body, size ? size : PERF_ATTR_SIZE_VER0);
	return file->evlist.evsels.count < MAX_EVENTS && evlist__add(&file->evlist, attr, *body);
}

bool perf_file__read_header_record(struct perf_file *file, struct record *record)
{
	struct dt_cursor *body = &record->body;
	struct evsel *evsel;
	u64 kind;

	switch (record->type) {
	case RECORD_ATTR:
		return !file->is_pipe || read_attr(file, body);
	case RECORD_BUILD_ID:
		read_build_id(file, record->misc, body);
		break;
	case RECORD_FEATURE:
		kind = dt_cursor__u64(body);
		return perf_file__read_feature(file, kind, *body);
	case RECORD_EVENT_UPDATE:
		kind = dt_cursor__u64(body);
		evsel = dt_map__get(&file->evlist.by_id, dt_cursor__u64(body));
		if (evsel && kind == UPDATE_NAME)
			set_string(&evsel->name, *body);
		break;
	case RECORD_AUXTRACE:
		file->has_hardware_trace = true;
		break;
	default:
		break;
	}
	return !body->overrun;
}
