/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the engine assumes of code because of what it runs on: the C library, Linux or Go's. */
#pragma once

#include "object/object.h"
#include "types/language.h"

/* C's functions that return a pointer into their first argument, in the kernel too. */
#define DT_SEARCHES \
	"memchr memrchr rawmemchr memmem mempcpy stpcpy strchr strchrnul strrchr strstr strpbrk"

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

enum dt_patch {
	DT_PATCH_NONE,
	DT_PATCH_UNMASKS, /* it lets interrupts in, or it is not known what it does */
	DT_PATCH_CALLS,	  /* or uses the stack in another way */
	DT_PATCH_COMPUTES,
	DT_PATCH_UNLOCKS, /* it writes the byte that the first argument points to */
};

struct dt_unit;

/* A global whose struct has another name. */
struct dt_known_global {
	const char *name, *type;
};

#define DT_PAGE_CONTENTS "struct page.(contents)[]"

/* A global that is declared as a number and holds where a region starts, and the path of what is
 * there. */
struct dt_region {
	const char *base, *path;
};

/* A member that is declared as a number, and holds a pointer to a struct and some flags. */
struct dt_tagged_word {
	const char *member, *pointee;
};

/* A struct that lies at the sum of two members of another, a pointer and a distance. */
struct dt_known_sum {
	const char *owner, *pointer, *distance, *type;
};

/* Functions that are given a type's record, and return a pointer to such an object. */
struct dt_typed_call {
	const char *prefix;
	u8 argument;
	bool gives_element; /* of that type, which is a map */
};

struct dt_helper {
	const char *prefix;
	enum dt_helper_kind kind;
};

struct dt_runtime {
	/* Lists of functions that compilers call without declaring them in the debug info. */
	const char *never_return, *return_first_argument;
	/* Functions that only go through the bytes of the page that they are given. May be NULL. */
	const char *page_routines;
	bool embeds_heads; /* structs that start alike hold a common one, and do not repeat its
			      members */
	/* Types that only wrap, as in a dt_language. */
	const char *wrappers;
	/* The struct that a register is reserved for, and what programmers call the pointer. */
	const char *self_type, *self_name;
	/* Each list ends with an empty row, or is NULL. */
	const struct dt_region *regions;
	const struct dt_known_global *globals;
	const struct dt_tagged_word *tagged_words;
	const struct dt_known_sum *sums;
	const struct dt_typed_call *typed_calls;
	const struct dt_helper *helpers;
	enum dt_word (*word_at)(const struct dt_object *object, enum dt_base base, s64 address);
	/* What replaces a call through this word before it runs. `unit` may be NULL, and so may
	 * this. */
	enum dt_patch (*patch_at)(const struct dt_object *object, struct dt_unit *unit,
				  u64 address);
	/* These may be NULL too. */
	bool (*is_final)(const char *name);
	/* Whether it reads a byte only to fault on a null pointer. */
	bool (*is_null_check)(const struct dt_disasm_line *line);
};

extern const struct dt_runtime dt_runtime_libc, dt_runtime_linux, dt_runtime_go;

static inline const struct dt_runtime *dt_runtime__of(const struct dt_object *object,
						      const struct dt_language *language)
{
	return language == &dt_language_go ? &dt_runtime_go :
	       object->is_kernel	   ? &dt_runtime_linux :
					     &dt_runtime_libc;
}
