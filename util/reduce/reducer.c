// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/reducer.h"

#include "record/sideband.h"
#include "reduce/shared-memory.h"

#include <linux/perf_event.h>
#include <stdio.h>

/* Past this many bytes that wait, samples get only what is known already, until few wait. */
#define MAX_BACKLOG ((u64)512 << 20)
/* In nanoseconds: how long what has ended is remembered, and so how often that is checked. */
#define GRACE_TIME 2000000000

/* The identity of the file in a record of type PERF_RECORD_MMAP2. */
#define IDENTITY_AT 40
#define GENERATION_AT 56

static bool open_input(const struct reducer *reducer, struct perf_file *file,
		       struct dt_error *error)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", reducer->setup.input);
	return perf_file__open(file, path, true, error);
}

/* Returns false until perf has written its header. */
static bool start(struct reducer *reducer)
{
	struct code_files *files = reducer->setup.files;
	struct perf_file *header = &reducer->header;
	struct dt_error ignored;

	if (!open_input(reducer, header, &ignored) || !header->raw_events.count) {
		perf_file__close(header);
		*header = (struct perf_file){ 0 };
		return false;
	}
	reducer->has_started = true;
	reducer->samples = (struct sample_reducer){ reducer->setup.added,
						    dt_arch__of_uname(files->kernel.file.arch),
						    files, .result = { 0 } };
	evlist__name_events(&header->evlist);
	dt_vec_for_each(evsel, &header->evlist.evsels) {
		reduce_event(&reducer->samples, *evsel,
			     &header->raw_events.at[(*evsel)->index].attr);
		files->has_exact_samples |= (*evsel)->type == PERF_TYPE_SOFTWARE &&
					    !evsel__is_timer(*evsel) && !evsel__is_dummy(*evsel);
	}
	raw_records__start(&reducer->raw, reducer->setup.input, header);
	writer__start(&reducer->writer, reducer->setup.output, header, reducer->setup.compression);
	return true;
}

static bool read_user_mapping(const struct record *record, u64 time, s32 *pid,
			      struct mapping *mapping)
{
	struct record copy = *record;
	s32 tid;

	return (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2) &&
	       (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER &&
	       record__read_mapping(&copy, time, pid, &tid, mapping);
}

static void tell_time(void *context, u64 newest)
{
	code_files__set_clock(((struct reducer *)context)->setup.files, newest);
}

/* A file is identified at once, since it may be gone by the time that its record has its turn. */
static void *preview(void *context, const struct record *record, u64 time)
{
	struct reducer *reducer = context;
	struct mapping mapping;
	s32 pid;

	if (!read_user_mapping(record, time, &pid, &mapping) || !mapping.is_code)
		return NULL;
	return code_files__identify(reducer->setup.files, pid, &mapping);
}

/* An inode says which file it was only on this machine, and only until the file is replaced. */
static void write_identity(char *record, const struct mapping *mapping,
			   const struct code_file *file)
{
	const struct dso *dso = file->dso;
	u64 mark = file->found_at ? dso->checksum : LOST_CHECKSUM,
	    generation = mapping->generation | mark << 32;
	struct perf_event_header header;

	if (dso->kind != DSO_USER || mapping->build_id.size || mapping->shared_file ||
	    (!file->is_elf && is_scratch_memory(dso->path)))
		return;
	if (!dso->build_id.size) {
		memcpy(record + GENERATION_AT, &generation, sizeof(generation));
		return;
	}
	memcpy(&header, record, sizeof(header));
	header.misc |= MISC_MMAP_BUILD_ID;
	memcpy(record, &header, sizeof(header));
	memcpy(record + IDENTITY_AT, (u8[4]){ dso->build_id.size }, 4);
	memcpy(record + IDENTITY_AT + 4, dso->build_id.bytes, sizeof(dso->build_id.bytes));
}

static void take_mapping(struct reducer *reducer, const struct record *record, s32 pid,
			 struct mapping *mapping, struct code_file *code)
{
	const struct code_file *file =
		code ? code : code_files__find(reducer->setup.files, mapping);
	struct dt_text *result = &reducer->samples.result;
	struct dt_cursor bytes = record__bytes(record);

	result->length = 0;
	dt_text__add_bytes(result, (const char *)bytes.at, dt_cursor__left(&bytes));
	if (record->type == PERF_RECORD_MMAP2 && mapping__is_segment(mapping)) {
		mapping->generation = segment_generation(&reducer->segments, pid, mapping);
		memcpy(result->bytes + GENERATION_AT, &mapping->generation, sizeof(u64));
	} else if (record->type == PERF_RECORD_MMAP2 && file) {
		write_identity(result->bytes, mapping, file);
	}
	process__map(processes__find(&reducer->processes, pid, mapping->time), mapping, code);
	writer__add(&reducer->writer, result->bytes, result->length);
}

/* One that cannot be read cannot be reduced either, and must not be copied. */
static void take_sample(struct reducer *reducer, const struct record *record, u64 time)
{
	const struct dt_text *result = &reducer->samples.result;
	struct perf_sample sample;
	struct process *process;
	u64 address;

	if (perf_sample__parse(&sample, &reducer->header, record) || !sample.evsel) {
		reducer->nr_lost++;
		return;
	}
	if (sample.pid > 0 && !sample.nr_counters &&
	    (sample.pid == reducer->own_pids[0] || sample.pid == reducer->own_pids[1]))
		return;
	process = processes__find(&reducer->processes, sample.pid, time);
	address = reduce_sample(&reducer->samples, record, &sample, process);
	if (address && sample.cpumode == PERF_RECORD_MISC_USER)
		process__follow_remaps(process, &sample, address, &reducer->header.evlist,
				       &reducer->writer);
	writer__add(&reducer->writer, result->bytes, result->length);
	reducer->first_time = reducer->nr_samples++ ? DT_MIN(reducer->first_time, time) : time;
	if (time <= INT64_MAX)
		reducer->last_time = DT_MAX(reducer->last_time, time);
}

static void take(void *context, const struct record *record, u64 time, void *note)
{
	struct reducer *reducer = context;
	struct dt_cursor bytes = record__bytes(record), body = record->body;
	const struct dt_text *result = &reducer->samples.result;
	struct mapping mapping;
	s32 pid;

	if (record->type == PERF_RECORD_SAMPLE) {
		take_sample(reducer, record, time);
	} else if (read_user_mapping(record, time, &pid, &mapping)) {
		take_mapping(reducer, record, pid, &mapping, note);
	} else if (record->type == RECORD_CALLCHAIN_DEFERRED) {
		pid = record__pid(record, &reducer->header.evlist);
		reduce_deferred_chain(&reducer->samples, record,
				      processes__find(&reducer->processes, pid, time));
		writer__add(&reducer->writer, result->bytes, result->length);
	} else {
		if (record->type == PERF_RECORD_LOST && dt_cursor__take(&body, 1, sizeof(u64)))
			reducer->nr_lost += dt_cursor__u64(&body);
		processes__apply(&reducer->processes, record, time);
		writer__add(&reducer->writer, bytes.at, dt_cursor__left(&bytes));
	}
}

static void sweep(struct reducer *reducer)
{
	u64 now = reducer->raw.complete_until;

	if (!reducer->swept_at)
		reducer->swept_at = now;
	if (now - reducer->swept_at < GRACE_TIME)
		return;
	processes__forget(&reducer->processes, reducer->swept_at, now);
	code_files__forget(reducer->setup.files, reducer->swept_at);
	reducer->swept_at = now;
}

static bool advance(struct reducer *reducer, bool is_last, struct dt_error *error)
{
	struct code_files *files = reducer->setup.files;

	if (!reducer->has_started && !start(reducer))
		return true;
	files->is_behind = !is_last && raw_records__backlog(&reducer->raw) > MAX_BACKLOG;
	if (!raw_records__read(&reducer->raw,
			       (struct raw_visitor){ tell_time, preview, take, reducer }, is_last,
			       error))
		return false;
	sweep(reducer);
	return true;
}

bool reducer__advance(struct reducer *reducer, struct dt_error *error)
{
	return advance(reducer, false, error);
}

bool reducer__finish(struct reducer *reducer, const struct perf_file *trial, char *const *command,
		     struct dt_error *error)
{
	const struct code_files *files = reducer->setup.files;
	struct perf_file finished = { 0 };
	struct dt_error ignored;

	if (!advance(reducer, true, error))
		return false;
	if (!reducer->has_started)
		return true;
	reducer->is_whole = open_input(reducer, &finished, &ignored) && !finished.is_unfinished;
	writer__finish(
		&reducer->writer,
		&(struct writer_facts){
			.events = &reducer->header,
			.features = reducer->is_whole ? &finished : trial,
			.build_ids = files->build_ids.at,
			.nr_build_ids = reducer->setup.lists_build_ids ? files->build_ids.count : 0,
			.command = command,
			.first_time = reducer->first_time,
			.last_time = reducer->last_time,
		});
	perf_file__close(&finished);
	return true;
}

void reducer__free(struct reducer *reducer)
{
	raw_records__free(&reducer->raw);
	processes__free(&reducer->processes);
	writer__free(&reducer->writer);
	dt_text__free(&reducer->samples.result);
	dt_map__free(&reducer->segments);
	perf_file__close(&reducer->header);
}
