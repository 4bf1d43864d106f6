/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The recorded machine's threads and maps through time. Look-ups name the moment that they mean. */
#pragma once

#include "base/hash.h"
#include "symbol/dso.h"
#include "symbol/maps.h"

struct comm {
	u64 since;
	const char *name; /* one pointer for each distinct name */
};

struct thread {
	s32 pid, tid;
	u64 born;
	DT_VEC(struct comm) comms;
	const char *stand_in; /* ":tid", for a thread that was never named */
	bool has_exited;
	struct maps *maps;
	const struct thread *leader; /* of its process */
	struct thread *earlier;	     /* that had the same tid */
};

/* What an mmap record says. */
struct mapping {
	u64 start, size, pgoff, time;
	u64 shared_file;	       /* as in a map */
	u64 device, inode, generation; /* 0 if not known */
	bool is_code, is_writable;
	const char *path;
	struct dt_build_id build_id;
};

bool mapping__is_anonymous(const struct mapping *mapping);
/* Whether it is of System V's shared memory. */
bool mapping__is_segment(const struct mapping *mapping);
/* A process's first mapping of which this holds is its program's code. */
bool mapping__may_be_program(const struct mapping *mapping);
/* Anonymous memory, or a file with no name, as libhugetlbfs keeps a copy of the code in. */
bool is_scratch_memory(const char *path);

struct machine {
	struct dt_map threads, strings, dsos_by_name, build_ids, newest_by_path, cgroups;
	DT_VEC(struct thread *) all_threads;
	DT_VEC(struct maps *) all_maps;
	DT_VEC(struct dso *) dsos;
	struct maps kernel_maps;
	struct dso *kernel; /* or NULL */
	struct dt_arena arena;
};

/* History is built in the order of time, and then finished. */
void machine__fork(struct machine *machine, s32 pid, s32 tid, struct thread *parent,
		   bool copies_maps, u64 time);
void machine__rename(struct machine *machine, s32 pid, s32 tid, const char *name, bool is_exec,
		     u64 time);
void machine__map(struct machine *machine, s32 pid, s32 tid, const struct mapping *mapping);
void machine__map_kernel(struct machine *machine, const struct mapping *mapping);
void machine__map_kernel_symbol(struct machine *machine, const struct mapping *mapping,
				bool is_bpf);
void machine__set_build_id(struct machine *machine, const char *path, const struct dt_build_id *id,
			   bool is_kernel);
void machine__name_cgroup(struct machine *machine, u64 id, const char *path);
void machine__finish(struct machine *machine);
void machine__free(struct machine *machine);

/* Makes up a thread that the history does not have. */
struct thread *machine__thread(struct machine *machine, s32 pid, s32 tid, u64 time);
/* Its path, or NULL. */
const char *machine__cgroup(const struct machine *machine, u64 id);
const char *thread__comm(const struct thread *thread, u64 time);
