/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the engine assumes of code because of what it runs on: the C library, or inside Linux. */
#pragma once

#include "object/object.h"

/* What a constant address is added to. */
enum dt_base {
	DT_BASE_NONE,
	DT_BASE_THREAD, /* the thread pointer */
	DT_BASE_CPU,	/* a per-CPU offset */
	DT_BASE_OTHER,
};

/* Words in memory whose contents mean more than their types say. */
enum dt_word {
	DT_WORD_PLAIN,
	DT_WORD_CANARY,
	DT_WORD_THREAD,
	DT_WORD_CPU_OFFSET,
};

/* A global whose struct has another name. */
struct dt_known_global {
	const char *name, *type;
};

/* A member that is declared as a number, and holds a pointer to a struct and some flags. */
struct dt_tagged_word {
	const char *member, *pointee;
};

struct dt_runtime {
	/* Lists of functions that compilers call without declaring them in the debug info. */
	const char *never_return, *return_first_argument;
	/* The struct that a register is reserved for, and what programmers call the pointer. */
	const char *self_type, *self_name;
	/* Each list ends with an empty row, or is NULL. */
	const struct dt_known_global *globals;
	const struct dt_tagged_word *tagged_words;
	enum dt_word (*word_at)(const struct dt_object *object, enum dt_base base, s64 address);
	/* Whether a call through this word is replaced before it runs. May be NULL. */
	bool (*is_patched_call)(const struct dt_object *object, u64 address);
};

extern const struct dt_runtime dt_runtime_libc, dt_runtime_linux;

static inline const struct dt_runtime *dt_runtime__of(const struct dt_object *object)
{
	return object->is_kernel ? &dt_runtime_linux : &dt_runtime_libc;
}
