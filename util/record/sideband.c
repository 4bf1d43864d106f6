// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/sideband.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

#define KSYMBOL_UNREGISTER 1

/* The bytes are a build id, or the device, inode and generation, which even anonymous memory has if
 * it is shared. */
static void read_identity(struct dt_cursor identity, bool is_build_id, struct mapping *mapping)
{
	if (is_build_id && !identity.overrun) {
		mapping->build_id.size = DT_MIN(identity.at[0], 20);
		memcpy(mapping->build_id.bytes, identity.at + 4, mapping->build_id.size);
		return;
	}
	mapping->device = dt_cursor__u64(&identity);
	mapping->inode = dt_cursor__u64(&identity);
	mapping->generation = dt_cursor__u64(&identity);
}

bool record__read_mapping(struct record *record, u64 time, s32 *pid, s32 *tid,
			  struct mapping *mapping)
{
	struct dt_cursor *body = &record->body, identity = dt_cursor__new(NULL, 0, false);
	bool is_shared = false;

	*mapping = (struct mapping){ .time = time,
				     .is_code = !(record->misc & PERF_RECORD_MISC_MMAP_DATA) };
	*pid = (s32)dt_cursor__u32(body);
	*tid = (s32)dt_cursor__u32(body);
	mapping->start = dt_cursor__u64(body);
	mapping->size = dt_cursor__u64(body);
	mapping->pgoff = dt_cursor__u64(body);
	if (record->type == PERF_RECORD_MMAP2) {
		identity = dt_cursor__split(body, 24);
		read_identity(identity, record->misc & MISC_MMAP_BUILD_ID, mapping);
		mapping->is_writable = dt_cursor__u32(body) & PROT_WRITE;
		is_shared = dt_cursor__u32(body) & MAP_SHARED;
	}
	mapping->path = dt_cursor__string(body);
	/* perf gives no generation for an old mapping. But segments of two namespaces have only
	 * that to differ in. */
	if (is_shared && !body->overrun)
		mapping->shared_file = dt_hash_bytes(0, (const char *)identity.at,
						     mapping__is_segment(mapping) ? 24 : 16) |
				       1;
	return !body->overrun;
}

static void apply_mmap(struct machine *machine, struct record *record, u64 time)
{
	u8 cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct mapping mapping;
	s32 pid, tid;

	if (!record__read_mapping(record, time, &pid, &tid, &mapping))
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

static void apply_cgroup(struct machine *machine, struct record *record, u64 time)
{
	u64 id = dt_cursor__u64(&record->body);

	(void)time;
	machine__name_cgroup(machine, id, dt_cursor__string(&record->body));
}

static void (*const handlers[])(struct machine *machine, struct record *record, u64 time) = {
	[PERF_RECORD_MMAP] = apply_mmap,       [PERF_RECORD_MMAP2] = apply_mmap,
	[PERF_RECORD_COMM] = apply_comm,       [PERF_RECORD_FORK] = apply_fork,
	[PERF_RECORD_KSYMBOL] = apply_ksymbol, [PERF_RECORD_EXIT] = apply_exit,
	[PERF_RECORD_CGROUP] = apply_cgroup,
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
