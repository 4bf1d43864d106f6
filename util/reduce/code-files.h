/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The code that the recorded processes and the kernel run. A file is identified when it is mapped,
 * and read when a sample first needs it, which is also when a copy of it is kept.
 */
#pragma once

#include "dwarf/frames.h"
#include "record/session.h"
#include "reduce/kept-files.h"
#include "track/address-table.h"

struct code_file {
	struct dso *dso; /* `own`, or one of the kernel's */
	struct dso own;
	u64 name_key, version; /* of its path and inode; of its size and date */
	const char *found_at;  /* NULL if it was gone */
	int held;	       /* or -1 */
	s32 failed_for;	       /* the last process through which it could not be read */
	bool is_elf, is_read;
	u64 used_at; /* by the recording's clock */
	struct dt_map tables_by_function;
	DT_VEC(dt_address_table *) tables;
};

/* The files that a report may not find. */
struct missing_files {
	size_t count;
	char *first; /* its path; from malloc() */
	const char *cause;
};

struct code_files {
	struct search search;
	struct kept_files *kept; /* or NULL */
	bool lists_all;		 /* else only what samples needed has its build id listed */
	bool has_exact_samples, has_kernel_samples;
	bool is_behind; /* so that nothing new is read or analysed */
	u64 skipped;	/* the times that this cost a sample something */

	DT_VEC(struct code_file *) all;
	struct dt_map by_version, by_name;
	size_t nr_held;
	struct session kernel;
	struct dt_map of_kernel;
	DT_VEC(struct recorded_build_id) build_ids;
	struct dt_map listed;
	struct missing_files unread, unkept;
};

void code_files__start(struct code_files *files, const char *vmlinux);
/* The kernel's image may take a second to unpack, which is better spent before the program runs. */
void code_files__read_kernel(struct code_files *files);
/* Says that `time` of the recording's clock has passed. */
void code_files__set_clock(struct code_files *files, u64 time);
/* For a mapping of code. NULL if it is of no file. */
struct code_file *code_files__identify(struct code_files *files, s32 pid,
				       const struct mapping *mapping);
/* For a mapping of data: the file whose code was last mapped under that name, or NULL. */
struct code_file *code_files__find(const struct code_files *files, const struct mapping *mapping);
/* Frees those that were last used before this time. */
void code_files__forget(struct code_files *files, u64 time);
void code_files__free(struct code_files *files);

/* An instruction, in the terms of its object. */
struct code_place {
	struct code_file *file; /* NULL if its code cannot be read */
	u64 address;
};

/* `where` is the mapping that the offset is in. */
struct code_place code_files__place(struct code_files *files, struct code_file *file,
				    struct process_map where, u64 offset);
struct code_place code_files__kernel_place(struct code_files *files, u64 address);
struct dt_frame_rule code_place__frame_rule(struct code_place place);
/* NULL if a sample there has no data address. */
const struct dt_address_row *code_files__address_row(struct code_files *files,
						     struct code_place place,
						     enum dt_sample_position position);
