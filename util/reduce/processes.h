/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What each recorded process has mapped at the moment. A report keeps the whole history, in
 * symbol/machine.h. This keeps none, so that it does not grow with the length of a recording.
 */
#pragma once

#include "proc/pages.h"
#include "reduce/code-files.h"

/* No record tells of munmap(), so a region stays until another covers it. */
struct region {
	u64 start; /* the sort key */
	u64 end, pgoff;
	struct code_file *file; /* of code; else NULL */
	u64 device, inode, generation;
	bool is_code, is_shared, is_scratch;
};

struct process {
	s32 pid;
	DT_VEC(struct region) regions;
	struct region program; /* the first code that it mapped */
	bool has_exited;       /* its first thread has */
	bool shares_memory;    /* that it can write to */
	u64 seen_at;	       /* by the recording's clock */
	u64 read_at;	       /* when /proc was last asked for its maps, by the same */
	resident_ranges resident;
	u64 samples, resident_read_at; /* the samples with an address, and their count when it was
					  read */
};

struct processes {
	DT_VEC(struct process *) all;
	struct dt_map by_pid;
};

/* Makes up one that is not known. */
struct process *processes__find(struct processes *processes, s32 pid, u64 time);
/* Follows a record of a fork, an exec or an exit, and passes over others. */
void processes__apply(struct processes *processes, const struct record *record, u64 time);
/* Frees those that ended before `before`, and marks the files of the others as used `now`. */
void processes__forget(struct processes *processes, u64 before, u64 now);
void processes__free(struct processes *processes);

void process__map(struct process *process, const struct mapping *mapping, struct code_file *file);
/* NULL if nothing is known to be mapped there. */
const struct region *process__region(const struct process *process, u64 address);
/* The region of some code. For code that a program has copied to huge pages, it is the program's
 * own. */
const struct region *process__code(const struct process *process, u64 address);
/* Which of the marks for pages a sample with this data address gets, if any. */
u32 process__page_mark(struct process *process, u64 address);
/* Whether it can be an address of the process, and is not just a number that a register held. */
bool process__may_have(const struct process *process, u64 address);
