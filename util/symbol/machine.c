// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/machine.h"

#include <stdio.h>

#define KERNEL_NAME "[kernel.kallsyms]"

/* What a recording's header says of a path. */
struct listed_id {
	struct dt_build_id id;
	bool is_one_of_several;
};

/* One pointer for each distinct text. */
static const char *intern(struct machine *machine, const char *text)
{
	return dt_map__intern(&machine->strings, &machine->arena, text);
}

static struct maps *new_maps(struct machine *machine)
{
	struct maps *maps = dt_arena__alloc(&machine->arena, 1, sizeof(*maps));

	dt_vec__add(&machine->all_maps, maps);
	return maps;
}

static struct thread *new_thread(struct machine *machine, s32 pid, s32 tid, u64 time)
{
	struct thread *thread = dt_arena__alloc(&machine->arena, 1, sizeof(*thread));
	char name[16];

	snprintf(name, sizeof(name), ":%d", tid);
	thread->pid = pid;
	thread->tid = tid;
	thread->stand_in = intern(machine, tid ? name : "swapper");
	thread->leader =
		pid == tid || pid == -1 ? thread : machine__thread(machine, pid, pid, time);
	thread->maps = thread->leader == thread ? new_maps(machine) : thread->leader->maps;
	thread->earlier = dt_map__get(&machine->threads, (u32)tid);
	thread->born = thread->earlier ? time : 0;
	dt_map__set(&machine->threads, (u32)tid, thread);
	dt_vec__add(&machine->all_threads, thread);
	return thread;
}

struct thread *machine__thread(struct machine *machine, s32 pid, s32 tid, u64 time)
{
	struct thread *thread = dt_map__get(&machine->threads, (u32)tid);

	if (!thread)
		return new_thread(machine, pid, tid, time);
	while (thread->born > time && thread->earlier)
		thread = thread->earlier;
	return thread;
}

const char *thread__comm(const struct thread *thread, u64 time)
{
	size_t at = dt_vec__count_up_to(&thread->comms, time);

	/* As in perf, a thread's first name also covers the time before it. */
	return thread->comms.count ? thread->comms.at[at ? at - 1 : 0].name : thread->stand_in;
}

void machine__fork(struct machine *machine, s32 pid, s32 tid, struct thread *parent,
		   bool copies_maps, u64 time)
{
	struct thread *child = new_thread(machine, pid, tid, time);

	if (parent->comms.count || !parent->tid)
		dt_vec__add(&child->comms, (struct comm){ time, thread__comm(parent, time) });
	if (pid == tid && copies_maps) {
		child->maps->parent = parent->maps;
		child->maps->fork_time = time;
		child->maps->program = parent->maps->program;
	}
}

void machine__rename(struct machine *machine, s32 pid, s32 tid, const char *name, bool is_exec,
		     u64 time)
{
	struct thread *thread = machine__thread(machine, pid, tid, time);

	dt_vec__add(&thread->comms, (struct comm){ time, intern(machine, name) });
	if (is_exec) {
		dt_vec__add(&thread->maps->exec_times, time);
		thread->maps->program.dso = NULL;
	}
}

static struct dso *find_dso(struct machine *machine, enum dso_kind kind, const char *path,
			    const char *short_name, const struct mapping *mapping)
{
	const struct dt_build_id *id = &mapping->build_id;
	char id_text[DT_BUILD_ID_TEXT];
	struct dso *dso;
	u64 key;

	path = intern(machine, path);
	key = dt_hash_text(dt_hash_mix(kind, (uintptr_t)path), dt_build_id__format(id, id_text));
	key = dt_hash_mix(key, kind == DSO_USER ? mapping->inode : 0);
	dso = dt_map__get(&machine->dsos_by_name, key);
	/* perf knows no generation for what was mapped before it started. */
	if (dso && kind == DSO_USER && dso->generation && mapping->generation &&
	    dso->generation != mapping->generation) {
		key = dt_hash_mix(key, mapping->generation);
		dso = dt_map__get(&machine->dsos_by_name, key);
	}
	if (!dso) {
		dso = dt_arena__alloc(&machine->arena, 1, sizeof(*dso));
		dso->kind = kind;
		dso->path = path;
		dso->short_name = intern(machine, short_name);
		dso->build_id = *id;
		dt_map__set(&machine->dsos_by_name, key, dso);
		dt_vec__add(&machine->dsos, dso);
	}
	return dso;
}

static void add_map(struct maps *maps, const struct mapping *mapping, u64 pgoff, struct dso *dso)
{
	u64 last = mapping->start + mapping->size - 1;

	if (mapping->size)
		maps__add(maps, (struct map){ .start = mapping->start,
					      .last = last < mapping->start ? UINT64_MAX : last,
					      .pgoff = pgoff,
					      .time = mapping->time,
					      .shared_file = mapping->shared_file,
					      .shared_offset = mapping->pgoff,
					      .dso = dso,
					      .is_code = mapping->is_code });
}

static bool is_anonymous(const char *path)
{
	return !strcmp(path, "//anon") || dt_starts_with(path, "/dev/zero") ||
	       dt_starts_with(path, "/anon_hugepage") || dt_starts_with(path, "[stack") ||
	       dt_starts_with(path, "/SYSV") || !strcmp(path, "[heap]") ||
	       dt_starts_with(path, "[anon:");
}

bool mapping__is_anonymous(const struct mapping *mapping)
{
	return is_anonymous(mapping->path);
}

bool mapping__is_segment(const struct mapping *mapping)
{
	return dt_starts_with(mapping->path, "/SYSV");
}

static struct dso *find_file(struct machine *machine, s32 pid, const struct mapping *mapping)
{
	struct dso *dso = find_dso(machine, DSO_USER, mapping->path, dt_basename(mapping->path),
				   mapping),
		   *newest = dt_map__get(&machine->newest_by_path, (uintptr_t)dso->path);

	if (!dso->first.end)
		dso->first = (struct process_map){ pid, mapping->start,
						   mapping->start + mapping->size, mapping->time };
	dso->inode = mapping->inode;
	dso->generation = dso->generation ? dso->generation : mapping->generation;
	dso->checksum = (u32)(dso->generation >> 32);
	if (mapping->is_code && !dso->is_code) {
		dso->is_code = true;
		if (newest)
			newest->shares_path = true;
		dt_map__set(&machine->newest_by_path, (uintptr_t)dso->path, dso);
	}
	return dso;
}

bool is_scratch_memory(const char *path)
{
	return is_anonymous(path) || dt_starts_with(path, "/memfd:") ||
	       (dt_ends_with(path, DELETED) && strstr(path, "huge"));
}

bool mapping__may_be_program(const struct mapping *mapping)
{
	return mapping->is_code && mapping->path[0] == '/' && !is_scratch_memory(mapping->path) &&
	       !strstr(dt_basename(mapping->path), ".so");
}

static void add_program_part(struct maps *maps, u64 start, u64 last, u64 time)
{
	struct map part = maps->program;

	part.pgoff += start - part.start;
	part.start = start;
	part.last = last;
	part.time = time;
	maps__add(maps, part);
}

/*
 * A program may copy its code to huge pages at the same address. It is never unloaded, so what is
 * mapped over it is that copy. Where a library was, there may be a JIT's code by now.
 */
static void keep_program(struct maps *maps, const struct mapping *mapping)
{
	const struct map *program = &maps->program;
	u64 last = mapping->start + mapping->size - 1;

	if (mapping->start <= program->last && last >= program->start)
		add_program_part(maps, DT_MAX(mapping->start, program->start),
				 DT_MIN(last, program->last), mapping->time);
	/* If that was before the recording, only the ends of the code are still the file's. */
	else if (mapping->is_code && mapping->start == program->last + 1)
		add_program_part(maps, mapping->start, last, mapping->time);
}

static void note_program(struct maps *maps)
{
	const struct map *last = dt_vec__last(&maps->all), *before = last - (maps->all.count > 1);

	maps->program = *last;
	if (before->dso->kind == DSO_JIT && before->last + 1 == last->start &&
	    last->start - before->start <= last->pgoff)
		add_program_part(maps, before->start, before->last, last->time);
}

void machine__map(struct machine *machine, s32 pid, s32 tid, const struct mapping *mapping)
{
	struct maps *maps = machine__thread(machine, pid, tid, mapping->time)->maps;
	const char *path = mapping->path;
	char jit_path[32], jit_name[32];

	if (is_anonymous(path)) {
		snprintf(jit_path, sizeof(jit_path), "/tmp/perf-%d.map", pid);
		snprintf(jit_name, sizeof(jit_name), "[JIT] tid %d", pid);
		add_map(maps, mapping, mapping->start,
			find_dso(machine, DSO_JIT, jit_path, jit_name, mapping));
	} else if (!strcmp(path, "[vdso]")) {
		add_map(maps, mapping, 0, find_dso(machine, DSO_VDSO, path, path, mapping));
	} else {
		add_map(maps, mapping, mapping->pgoff, find_file(machine, pid, mapping));
	}
	if (!mapping->size)
		return;
	if (is_scratch_memory(path) && maps->program.dso)
		keep_program(maps, mapping);
	else if (!maps->program.dso && mapping__may_be_program(mapping))
		note_program(maps);
}

/* /lib/modules/.../nf-nat.ko.xz is [nf_nat]. */
static const char *module_name(struct machine *machine, const char *path)
{
	const char *base = dt_basename(path), *suffix = strstr(base, ".ko");
	char *name;

	if (!suffix || base[0] == '[')
		return base;
	name = dt_arena__format(&machine->arena, "[%.*s]", (int)(suffix - base), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

void machine__map_kernel(struct machine *machine, const struct mapping *mapping)
{
	struct mapping map = *mapping;
	struct dso *dso;

	if (dt_starts_with(map.path, "[kernel.kallsyms")) {
		dso = machine->kernel =
			find_dso(machine, DSO_KERNEL, KERNEL_NAME, KERNEL_NAME, &map);
		dso->anchor = intern(machine, dt_starts_with(map.path, KERNEL_NAME) ?
						      map.path + strlen(KERNEL_NAME) :
						      "");
		dso->load_address = map.pgoff;
		if (!map.start && !map.size)
			map.size = UINT64_MAX;
		add_map(&machine->kernel_maps, &map, map.start, dso);
	} else if (map.path[0] == '/' || map.path[0] == '[') {
		dso = find_dso(machine, DSO_MODULE, map.path, module_name(machine, map.path), &map);
		dso->load_address = map.start;
		dso->load_size = map.size;
		add_map(&machine->kernel_maps, &map, 0, dso);
	} else if (machine->kernel && !strcmp(map.path, "__entry_SYSCALL_64_trampoline")) {
		add_map(&machine->kernel_maps, &map, map.pgoff, machine->kernel);
	}
}

void machine__map_kernel_symbol(struct machine *machine, const struct mapping *mapping, bool is_bpf)
{
	add_map(&machine->kernel_maps, mapping, 0,
		find_dso(machine, is_bpf ? DSO_BPF : DSO_TRAMPOLINE, mapping->path, mapping->path,
			 mapping));
}

void machine__set_build_id(struct machine *machine, const char *path, const struct dt_build_id *id,
			   bool is_kernel)
{
	struct listed_id *known;

	/* A perf that found a vmlinux when it recorded lists the kernel under that file's name. */
	if (is_kernel && path[0] != '[' && !strstr(dt_basename(path), ".ko") &&
	    !dt_starts_with(path, "bpf_")) {
		if (machine->kernel) {
			machine->kernel->vmlinux_hint = intern(machine, path);
			machine->kernel->short_name = intern(machine, "[kernel.vmlinux]");
		}
		path = KERNEL_NAME;
	} else if (is_kernel) {
		path = module_name(machine, path);
	}
	known = dt_map__get(&machine->build_ids, (uintptr_t)intern(machine, path));
	if (!known) {
		known = dt_arena__alloc(&machine->arena, 1, sizeof(*known));
		dt_map__set(&machine->build_ids, (uintptr_t)intern(machine, path), known);
	}
	known->is_one_of_several |= known->id.size && !dt_build_id__equal(&known->id, id);
	known->id = *id;
}

void machine__name_cgroup(struct machine *machine, u64 id, const char *path)
{
	dt_map__set(&machine->cgroups, id, (void *)intern(machine, path));
}

const char *machine__cgroup(const struct machine *machine, u64 id)
{
	return dt_map__get(&machine->cgroups, id);
}

/* A daemon has its maps from a parent or two that have exited. */
static void note_lasting_maps(const struct thread *process)
{
	const struct maps *maps = process->maps;

	for (int forks = 0; maps && forks < 3;
	     forks++, maps = maps->exec_times.count ? NULL : maps->parent) {
		dt_vec_for_each(map, &maps->all) {
			if (!maps->exec_times.count ||
			    map->time >= *dt_vec__last(&maps->exec_times))
				map->dso->lasting =
					(struct process_map){ process->pid, map->start,
							      map->last + 1, map->time };
		}
	}
}

void machine__finish(struct machine *machine)
{
	dt_vec_for_each(thread, &machine->all_threads) {
		if ((*thread)->leader == *thread && !(*thread)->has_exited)
			note_lasting_maps(*thread);
	}
	dt_vec_for_each(dso, &machine->dsos) {
		const char *name = (*dso)->kind == DSO_MODULE ? (*dso)->short_name : (*dso)->path;
		const struct listed_id *listed = dt_map__get(&machine->build_ids, (uintptr_t)name);

		if ((*dso)->kind == DSO_MODULE)
			(*dso)->kernel = machine->kernel;
		if (listed && !(*dso)->build_id.size)
			(*dso)->build_id = listed->id;
		(*dso)->shares_path = ((*dso)->shares_path && !(*dso)->lasting.pid) ||
				      (listed && listed->is_one_of_several);
	}
	dt_vec_for_each(maps, &machine->all_maps)
		maps__finish(*maps);
	maps__finish(&machine->kernel_maps);
}

void machine__free(struct machine *machine)
{
	dt_vec_for_each(thread, &machine->all_threads)
		dt_vec__free(&(*thread)->comms);
	dt_vec_for_each(maps, &machine->all_maps)
		maps__free(*maps);
	dt_vec_for_each(dso, &machine->dsos)
		dso__unload(*dso);
	maps__free(&machine->kernel_maps);
	dt_vec__free(&machine->all_threads);
	dt_vec__free(&machine->all_maps);
	dt_vec__free(&machine->dsos);
	dt_map__free(&machine->threads);
	dt_map__free(&machine->strings);
	dt_map__free(&machine->dsos_by_name);
	dt_map__free(&machine->build_ids);
	dt_map__free(&machine->newest_by_path);
	dt_map__free(&machine->cgroups);
	dt_arena__free(&machine->arena);
}
