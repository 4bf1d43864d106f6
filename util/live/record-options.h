/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `record`: its own options, and those of perf record as far as they matter. */
#pragma once

#include "base/vec.h"

#define DEFAULT_COPIES_MB 4096

typedef DT_VEC(const char *) command_words;

struct record_options {
	command_words for_perf;	 /* what is passed on, with each option spelled out */
	command_words for_trial; /* those of them that a trial has too */
	command_words taken;	 /* what perf gets only if it writes the file itself */
	char **command;		 /* ends with NULL, and may be empty */

	const char *output, *pids, *vmlinux; /* the last two may be NULL */
	enum {
		MEMORY_BESIDE,
		MEMORY_OFF,
		MEMORY_ONLY
	} memory;
	s64 stack_size; /* -1 if it is not given */
	u64 frequency;	/* 0 for perf's default */
	u64 max_size;	/* of the recording; 0 for none */
	u64 copies_limit;
	int compression;

	bool wants_help, is_json, is_quiet, is_verbose;
	bool has_event, has_period, has_chains, has_intr_regs, has_user_regs;
	bool has_target, is_system_wide, has_ring_size, has_control, has_no_heirs;
	bool has_other_event; /* than a plain timer */
	bool has_tracepoint;  /* which may fire so often that each byte counts */
	bool has_trace;	      /* such as Arm's SPE, whose samples are made later */
	bool has_several_files;
	/* The first option with which perf must write the file itself, or NULL. */
	const char *unreduced_by;
	bool refuses_registers, refuses_copies, refuses_build_ids, lists_all_build_ids,
		copies_kcore;
	struct dt_arena arena;
};

/* `argv` starts with the command's name. */
bool record_options__parse(struct record_options *options, int argc, char **argv,
			   struct dt_error *error);
void record_options__free(struct record_options *options);
