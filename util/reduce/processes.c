// SPDX-License-Identifier: GPL-2.0-or-later
#include "reduce/processes.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>

/* No record tells where mremap() moved a buffer, but the kernel puts it beside the other maps. */
#define MAX_DISTANCE ((u64)64 << 30)

struct process *processes__find(struct processes *processes, s32 pid, u64 time)
{
	struct process *process = dt_map__get(&processes->by_pid, (u32)pid);

	if (!process) {
		process = dt_zalloc(1, sizeof(*process));
		process->pid = pid;
		dt_map__set(&processes->by_pid, (u32)pid, process);
		dt_vec__add(&processes->all, process);
	}
	process->seen_at = DT_MAX(process->seen_at, time);
	return process;
}

/* In samples, between two readings of what a process has on huge pages. */
#define MIN_PAGES_PAUSE 64
#define MAX_PAGES_PAUSE 16384

static void clear(struct process *process)
{
	dt_vec__free(&process->regions);
	dt_vec__free(&process->resident);
	*process = (struct process){ .pid = process->pid, .seen_at = process->seen_at };
}

static void inherit(struct process *child, const struct process *parent)
{
	clear(child);
	dt_vec_for_each(region, &parent->regions)
		dt_vec__add(&child->regions, *region);
	child->program = parent->program;
	child->shares_memory = parent->shares_memory;
}

void processes__apply(struct processes *processes, const struct record *record, u64 time)
{
	struct dt_cursor body = record->body;
	s32 pid = (s32)dt_cursor__u32(&body), parent = (s32)dt_cursor__u32(&body);
	bool is_leader = (s32)dt_cursor__u32(&body) == pid;

	if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
		clear(processes__find(processes, pid, time));
	else if (record->type == PERF_RECORD_EXIT && is_leader)
		processes__find(processes, pid, time)->has_exited = true;
	/* perf marks the forks that it makes up for tasks that were there before it. */
	else if (record->type == PERF_RECORD_FORK && is_leader && pid != parent &&
		 !(record->misc & PERF_RECORD_MISC_FORK_EXEC))
		inherit(processes__find(processes, pid, time),
			processes__find(processes, parent, time));
}

void processes__forget(struct processes *processes, u64 before, u64 now)
{
	size_t kept = 0;

	dt_map__free(&processes->by_pid);
	dt_vec_for_each(each, &processes->all) {
		struct process *process = *each;

		/* Its other threads may live on. */
		if (process->has_exited && process->seen_at < before && kill(process->pid, 0) &&
		    errno == ESRCH) {
			clear(process);
			free(process);
			continue;
		}
		processes->all.at[kept++] = process;
		dt_map__set(&processes->by_pid, (u32)process->pid, process);
		dt_vec_for_each(region, &process->regions) {
			if (region->file)
				region->file->used_at = DT_MAX(region->file->used_at, now);
		}
		if (process->program.file)
			process->program.file->used_at =
				DT_MAX(process->program.file->used_at, now);
	}
	processes->all.count = kept;
}

void processes__free(struct processes *processes)
{
	dt_vec_for_each(process, &processes->all) {
		clear(*process);
		free(*process);
	}
	dt_vec__free(&processes->all);
	dt_map__free(&processes->by_pid);
}

/* Puts the region in the place of those from `first` up to `end`, and keeps their outer parts. */
static void replace(struct process *process, size_t first, size_t end, struct region region)
{
	const struct region *at = process->regions.at;
	size_t count = 0, after = process->regions.count - end;
	struct region parts[3];

	if (first < end && at[first].start < region.start) {
		parts[count] = at[first];
		parts[count++].end = region.start;
	}
	parts[count++] = region;
	if (first < end && at[end - 1].end > region.end) {
		parts[count] = at[end - 1];
		parts[count].pgoff += region.end - parts[count].start;
		parts[count++].start = region.end;
	}
	dt_vec__reserve(&process->regions, first + count + after);
	memmove(process->regions.at + first + count, process->regions.at + end,
		after * sizeof(region));
	memcpy(process->regions.at + first, parts, count * sizeof(region));
	process->regions.count = first + count + after;
}

void process__map(struct process *process, const struct mapping *mapping, struct code_file *file)
{
	struct region region = {
		.start = mapping->start,
		.end = mapping->start + mapping->size,
		.pgoff = file && file->dso->kind == DSO_VDSO ? 0 : mapping->pgoff,
		.file = file,
		.device = mapping->device,
		.inode = mapping->inode,
		.generation = mapping->generation,
		.is_code = mapping->is_code,
		.is_shared = mapping->shared_file,
		.is_scratch = is_scratch_memory(mapping->path) && !(file && file->is_elf),
	};
	size_t first = dt_vec__count_up_to(&process->regions, region.start);

	if (region.end <= region.start)
		return;
	first -= first && process->regions.at[first - 1].end > region.start;
	replace(process, first, dt_vec__count_up_to(&process->regions, region.end - 1), region);
	process->shares_memory |= region.is_shared && mapping->is_writable;
	if (!process->program.file && file && mapping__may_be_program(mapping))
		process->program = region;
}

const struct region *process__region(const struct process *process, u64 address)
{
	size_t count = dt_vec__count_up_to(&process->regions, address);

	return count && address < process->regions.at[count - 1].end ?
		       &process->regions.at[count - 1] :
		       NULL;
}

/* If the copy was made before the recording, only the ends of the code are still the file's. */
const struct region *process__code(const struct process *process, u64 address)
{
	const struct region *region = process__region(process, address),
			    *program = &process->program;

	if (!region || !region->is_code)
		return NULL;
	return region->is_scratch && program->file && region->start <= program->end &&
			       region->end >= program->start ?
		       program :
		       region;
}

bool process__may_have(const struct process *process, u64 address)
{
	size_t count = dt_vec__count_up_to(&process->regions, address);
	const struct region *at = process->regions.at;

	if (process__region(process, address))
		return true;
	/* A program at a fixed address lies among the small numbers. */
	return address > MAX_DISTANCE &&
	       ((count && address - at[count - 1].end < MAX_DISTANCE) ||
		(count < process->regions.count && at[count].start - address < MAX_DISTANCE));
}

u32 process__page_mark(struct process *process, u64 address)
{
	size_t count;

	if (++process->samples >=
	    process->resident_read_at +
		    DT_MIN(DT_MAX(process->resident_read_at / 2, MIN_PAGES_PAUSE),
			   MAX_PAGES_PAUSE)) {
		process->resident_read_at = process->samples;
		read_resident_ranges(process->pid, &process->resident);
	}
	count = dt_vec__count_up_to(&process->resident, address);
	if (!count || address >= process->resident.at[count - 1].end)
		return 0;
	return process->resident.at[count - 1].is_huge ? SAMPLE_ON_HUGE_PAGES :
							 SAMPLE_ON_SMALL_PAGES;
}
