// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/shared-memory.h"

#include "proc/maps.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* In nanoseconds, between two readings of a process's maps, which hold up its own mmap(). */
#define URGENT_PAUSE 100000000
#define USUAL_PAUSE 2000000000

struct follower {
	struct process *process;
	const struct perf_sample *sample;
	const struct evsel *tracker;
	struct writer *writer;
};

struct mmap2_record {
	struct perf_event_header header;
	s32 pid, tid;
	u64 start, size, pgoff, device, inode, generation;
	u32 protection, flags;
};

static void add_word(struct dt_text *text, u64 is_present, u64 word)
{
	dt_text__add_bytes(text, (const char *)&word, is_present ? sizeof(word) : 0);
}

/* As in the records that perf makes up, an id of 0 stands for the first event. */
static void add_sample_id(struct dt_text *text, const struct follower *f)
{
	u64 type = evsel__has_sample_ids(f->tracker) ? f->tracker->sample_type : 0;

	add_word(text, type & PERF_SAMPLE_TID, (u64)f->sample->tid << 32 | (u32)f->sample->pid);
	add_word(text, type & PERF_SAMPLE_TIME, f->sample->time);
	add_word(text, type & PERF_SAMPLE_ID, 0);
	add_word(text, type & PERF_SAMPLE_STREAM_ID, 0);
	add_word(text, type & PERF_SAMPLE_CPU, (u32)f->sample->cpu);
	add_word(text, type & PERF_SAMPLE_IDENTIFIER, 0);
}

static void write_mapping(const struct follower *f, const struct mapping *mapping)
{
	struct mmap2_record record = {
		{ PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA, 0 },
		f->sample->pid,
		f->sample->tid,
		mapping->start,
		mapping->size,
		mapping->pgoff,
		mapping->device,
		mapping->inode,
		mapping->generation,
		PROT_READ | (mapping->is_writable ? PROT_WRITE : 0),
		mapping->shared_file ? MAP_SHARED : MAP_PRIVATE,
	};
	DT_SCOPED_TEXT text = { 0 };

	dt_text__add_bytes(&text, (const char *)&record, sizeof(record));
	dt_text__add(&text, mapping->path);
	dt_text__add_bytes(&text, (const char[8]){ 0 }, 8 - text.length % 8);
	add_sample_id(&text, f);
	record.header.size = (u16)text.length;
	memcpy(text.bytes, &record.header, sizeof(record.header));
	writer__add(f->writer, text.bytes, text.length);
}

static bool is_same_file(const struct region *region, const struct mapping *mapping)
{
	return region->is_shared && region->device == mapping->device &&
	       region->inode == mapping->inode;
}

static bool is_known(const struct process *process, const struct mapping *mapping, u64 address)
{
	const struct region *region = process__region(process, address);

	return region && is_same_file(region, mapping) &&
	       region->pgoff - region->start == mapping->pgoff - mapping->start;
}

/* A file that the process is not known to share was mapped just now, and its record will come. */
static bool has_moved(const struct process *process, struct mapping *mapping)
{
	if (is_known(process, mapping, mapping->start) &&
	    is_known(process, mapping, mapping->start + mapping->size - 1))
		return false;
	dt_vec_for_each(region, &process->regions) {
		if (is_same_file(region, mapping)) {
			mapping->generation = region->generation;
			return true;
		}
	}
	return false;
}

static bool covers_shared(const struct process *process, const struct mapping *mapping)
{
	for (size_t i = dt_vec__count_up_to(&process->regions, mapping->start + mapping->size - 1);
	     i && process->regions.at[i - 1].end > mapping->start; i--) {
		if (process->regions.at[i - 1].is_shared)
			return true;
	}
	return false;
}

static void compare(void *context, s32 pid, const struct mapping *found)
{
	const struct follower *f = context;
	struct mapping mapping = *found;

	(void)pid;
	if (mapping.is_code || !(mapping.shared_file ? has_moved(f->process, &mapping) :
						       covers_shared(f->process, &mapping)))
		return;
	write_mapping(f, &mapping);
	process__map(f->process, &mapping, NULL);
}

void process__follow_remaps(struct process *process, const struct perf_sample *sample, u64 address,
			    const struct evlist *evlist, struct writer *writer)
{
	if (!process->shares_memory ||
	    sample->time < process->read_at +
				   (process__region(process, address) ? USUAL_PAUSE : URGENT_PAUSE))
		return;
	process->read_at = sample->time;
	read_process_maps(process->pid, compare,
			  &(struct follower){ process, sample, evlist->evsels.at[0], writer });
}

u64 segment_generation(struct dt_map *known, s32 pid, const struct mapping *mapping)
{
	struct stat namespace;
	char path[32];
	u64 key;

	snprintf(path, sizeof(path), "/proc/%d/ns/ipc", pid);
	if (stat(path, &namespace))
		return mapping->generation;
	key = dt_hash_mix(namespace.st_ino, mapping->inode);
	if (!mapping->generation)
		dt_map__set(known, key, known);
	return dt_map__get(known, key) ? (u32) namespace.st_ino : mapping->generation;
}
