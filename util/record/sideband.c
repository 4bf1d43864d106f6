// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/sideband.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#define MISC_MMAP_BUILD_ID (1 << 14)
#define KSYMBOL_UNREGISTER 1

static void read_mmap2_fields(struct record *record, struct mapping *mapping)
{
	struct dt_cursor identity = dt_cursor__split(&record->body, 24);

	if (record->misc & MISC_MMAP_BUILD_ID && !identity.overrun) {
		mapping->build_id.size = DT_MIN(identity.at[0], 20);
		memcpy(mapping->build_id.bytes, identity.at + 4, mapping->build_id.size);
	} else {
		struct dt_cursor numbers = identity;

		dt_cursor__take(&numbers, 2, 4); /* the device */
		mapping->inode = dt_cursor__u64(&numbers);
		mapping->generation = dt_cursor__u64(&numbers);
	}
	dt_cursor__u32(&record->body); /* protection */
	/* Else the bytes are the device and inode, which even anonymous memory has if it is shared.
	 */
	if (dt_cursor__u32(&record->body) & MAP_SHARED && !identity.overrun)
		mapping->shared_file = dt_hash_bytes(0, (const char *)identity.at, 16) | 1;
}

static void apply_mmap(struct machine *machine, struct record *record, u64 time)
{
	struct dt_cursor *body = &record->body;
	struct mapping mapping = { .time = time,
				   .is_code = !(record->misc & PERF_RECORD_MISC_MMAP_DATA) };
	u8 cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	s32 pid = (s32)dt_cursor__u32(body), tid = (s32)dt_cursor__u32(body);

	mapping.start = dt_cursor__u64(body);
	mapping.size = dt_cursor__u64(body);
	mapping.pgoff = dt_cursor__u64(body);
	if (record->type == PERF_RECORD_MMAP2)
		read_mmap2_fields(record, &mapping);
	mapping.path = dt_cursor__string(body);
	if (body->overrun)
		return;
	if (cpumode == PERF_RECORD_MISC_KERNEL)
		machine__map_kernel(machine, &mapping);
	else if (cpumode != PERF_RECORD_MISC_GUEST_KERNEL)
		machine__map(machine, pid, tid, &mapping);
}

static void apply_comm(struct machine *machine, struct record *record, u64 time)
{
	s32 pid = (s32)dt_cursor__u32(&record->body), tid = (s32)dt_cursor__u32(&record->body);

	machine__rename(machine, pid, tid, dt_cursor__string(&record->body),
			record->misc & PERF_RECORD_MISC_COMM_EXEC, time);
}

static void apply_fork(struct machine *machine, struct record *record, u64 time)
{
	struct dt_cursor *body = &record->body;
	s32 pid = (s32)dt_cursor__u32(body), parent_pid = (s32)dt_cursor__u32(body);
	s32 tid = (s32)dt_cursor__u32(body), parent_tid = (s32)dt_cursor__u32(body);

	/* perf marks the forks that it makes up for tasks that were there before it. */
	machine__fork(machine, pid, tid, machine__thread(machine, parent_pid, parent_tid, time),
		      !(record->misc & PERF_RECORD_MISC_FORK_EXEC), time);
}

static void apply_exit(struct machine *machine, struct record *record, u64 time)
{
	s32 pid = (s32)dt_cursor__u32(&record->body);

	dt_cursor__u32(&record->body); /* its parent */
	if ((s32)dt_cursor__u32(&record->body) == pid)
		machine__thread(machine, pid, pid, time)->has_exited = true;
}

static void apply_ksymbol(struct machine *machine, struct record *record, u64 time)
{
	struct mapping mapping = { .time = time };
	u16 kind, flags;

	mapping.start = dt_cursor__u64(&record->body);
	mapping.size = dt_cursor__u32(&record->body);
	kind = dt_cursor__u16(&record->body);
	flags = dt_cursor__u16(&record->body);
	mapping.path = dt_cursor__string(&record->body);
	if (!(flags & KSYMBOL_UNREGISTER))
		machine__map_kernel_symbol(machine, &mapping, kind == PERF_RECORD_KSYMBOL_TYPE_BPF);
}

static void (*const handlers[])(struct machine *machine, struct record *record, u64 time) = {
	[PERF_RECORD_MMAP] = apply_mmap,       [PERF_RECORD_MMAP2] = apply_mmap,
	[PERF_RECORD_COMM] = apply_comm,       [PERF_RECORD_FORK] = apply_fork,
	[PERF_RECORD_KSYMBOL] = apply_ksymbol, [PERF_RECORD_EXIT] = apply_exit,
};

bool record__is_sideband(const struct record *record)
{
	return record->type < DT_COUNT(handlers) && handlers[record->type];
}

bool machine__apply(struct machine *machine, struct record *record, u64 time)
{
	handlers[record->type](machine, record, time);
	return !record->body.overrun;
}
