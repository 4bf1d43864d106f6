/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that perf's side sees of the engine. It includes no header of perf's and none of ours,
 * since the two use the same names for files and ideas. util/bridge/ implements it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dt_listing;

/* What perf knows of a dso's files. Strings may be NULL or empty. */
struct dt_bridge_file {
	const char *path, *short_name;
	const void *build_id;
	size_t build_id_size;
	bool is_kernel;
};

/* perf's options, and what it knows of the recorded machine. */
struct dt_bridge_setting {
	const char *symfs, *objdump, *vmlinux, *kallsyms, *release;
	struct dt_bridge_file kernel;
	const char *anchor; /* the kernel's symbol that shows where it was */
	uint64_t anchor_address;
};

/* The fields of a perf_event_attr that decide whether its samples skid. */
struct dt_bridge_event {
	uint32_t type, breakpoint_type, precise_ip;
	uint64_t config, period;
	bool has_frequency, is_memory;
	const char *arch; /* as uname says, or NULL */
};

struct dt_bridge_question {
	struct dt_bridge_setting setting;
	struct dt_bridge_file file;
	const char *symbol;
	uint64_t start; /* the symbol's address as objdump has it */
	uint64_t offset;
	bool is_late;
	/* Gives perf's lines of the symbol at this address to dt_bridge_add_line(), or fails. */
	bool (*read_lines)(void *context, uint64_t address, uint64_t size,
			   struct dt_listing *listing);
	void *context;
};

struct dt_bridge_member {
	const char *type_name, *name; /* `name` may be NULL */
	uint64_t offset, size;
	unsigned int depth; /* 0 for the type itself, which comes first */
};

struct dt_bridge_type {
	const struct dt_bridge_member *members;
	size_t nr_members;
	const char *name_in_code; /* beside an instruction */
	void *perf_type;	  /* for the caller */
};

struct dt_bridge_answer {
	struct dt_bridge_type *type; /* or NULL */
	uint64_t offset;
	const char *field;    /* or NULL */
	const char *verdict;  /* "typed", "stack_op", "stack_canary", or a reason of --type-stat */
	const char *mnemonic; /* "" if no instruction was found */
	bool is_moved, is_tracked;
};

/*
 * What these return lasts until the process ends. Only one thread may call them. If the engine
 * runs out of memory it says so once, and from then on has no answers; perf goes on.
 */
struct dt_bridge_answer dt_bridge_ask(const struct dt_bridge_question *question);
/* Answers all at once, so that dt_bridge_ask() finds them ready. `read_lines` is then called by any
 * thread, but by one at a time. */
void dt_bridge_prepare(const struct dt_bridge_question *questions, size_t count);
void dt_bridge_add_line(struct dt_listing *listing, uint64_t address, const char *text);
bool dt_bridge_is_late(const struct dt_bridge_event *event);

struct dt_bridge_layout {
	const struct dt_bridge_type *type;
	const char *object_name;
	const char *const *event_names; /* NULL unless the events are a group */
	unsigned int nr_events;
	bool shows_samples, shows_period;
	void (*count)(const void *context, unsigned int event, uint64_t start, uint64_t end,
		      uint64_t *samples, uint64_t *period);
	const void *context;
};

/* On the standard output. */
void dt_bridge_print_layout(const struct dt_bridge_layout *layout);
