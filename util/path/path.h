/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How the code reached some data, in the words of its author. A path starts at the nearest member
 * of one of the user's structs, at a global or at a local variable, and has a `[]` for each pointer
 * or array on the way:
 *
 *	mov    0x8(%rdi),%rax		struct conn.inbox
 *	movzbl (%rax,%rdx),%eax		struct conn.inbox[]
 *
 * Where the way starts at an argument, the path has an argument root, and a caller's call site can
 * complete it. Texts last as long as the dt_debuginfo that they are made with.
 */
#pragma once

#include "abi/passing.h"
#include "types/member-chain.h"

/* A later kind says more. */
enum dt_path_kind {
	DT_PATH_UNKNOWN,
	DT_PATH_NO_MEMORY,
	DT_PATH_STACK,
	DT_PATH_LOCAL, /* parse():buffer[] */
	DT_PATH_GLOBAL,
	DT_PATH_MEMBER,
};

/* What the place at the end of a path is part of. */
enum dt_wrapping {
	DT_UNTYPED,
	DT_UNWRAPPED,
	DT_WRAPPED, /* a lock, a list's link or a library's container */
};

/* Why a timer's sample came so late that its instruction is not known. */
enum dt_delay {
	DT_DELAY_NONE,
	DT_DELAY_MASKED,
	DT_DELAY_SYSTEM_CALL,
};

/* More pointers in a row than this show as this many. */
#define DT_MAX_LOADS 3

/* After a call's arguments comes its result. What an allocator clears is named by its caller's use.
 */
#define DT_CALL_RESULT DT_ARG_REGISTERS
/* Then come the first words that are passed on the stack. */
#define DT_FIRST_STACKED (DT_CALL_RESULT + 1)
#define DT_CALL_VALUES (DT_FIRST_STACKED + DT_MAX_STACKED)

/* The way from an argument: to a place in what it points to, and on through the pointers there. */
struct dt_argument_root {
	struct dt_type
		*view; /* the struct that the function takes the argument to point to, or NULL */
	s32 offset;
	u32 size; /* of the access to that place; 0 if unknown */
	bool has_offset;
	u16 arguments;	 /* a bit for each; of several, the one that is a pointer. 0 for none */
	bool needs_bulk; /* it counts only in a function such as strlen */
	bool is_copy;	 /* it has two arguments, and touches both */
	u8 nr_loads;
	u8 loads[DT_MAX_LOADS]; /* the dt_wrapping of each pointer */
};

/* A pointer that may come from more places than one and these has no name. */
#define DT_MAX_OTHERS 2

struct dt_path {
	const char *text;		   /* with full names; NULL if it has none */
	const char *others[DT_MAX_OTHERS]; /* members or globals that it may come from instead */
	struct dt_type *owner;		   /* the struct that a DT_PATH_MEMBER starts at */
	u32 owner_offset; /* 1 + where in the owner it ends, if it ends there and the place is
		      known; else
		      0 */
	struct dt_argument_root root; /* the rest of the path stands if no caller fills it */
	u8 kind, wrapping, delay;
	bool is_bulk;	   /* a function such as memcpy goes through it */
	bool in_container; /* its last `[]` stands for all that a container owns */
};

/* What is known of a value as an address. */
enum dt_value_class {
	DT_MAY_POINT,
	DT_POINTS,
	DT_COUNTS, /* it is a number */
};

/* What a call passes in one register. */
struct dt_argument {
	struct dt_path object; /* that it points into */
	struct dt_type *type;  /* of that object, or NULL */
	s64 offset;
	struct dt_type *declared; /* what the prototype says that it points to, or NULL */
	u8 value_class;
	bool is_indexed;
};

/* A call, or a jump that leaves the function. */
struct dt_call_site {
	u64 address;
	u64 entry;	  /* of the callee, in the same object; or 0 */
	const char *name; /* of the callee; NULL for a call through a pointer */
	bool is_tail;
	bool is_selected; /* the dynamic linker picks one of several versions, as of memcpy */
	/* The rest only where the arguments were asked for. */
	struct dt_type *prototype;	     /* or NULL */
	bool is_bulk;			     /* the callee works on runs of bytes, as memset does */
	u64 length;			     /* of those, if it is a constant; else 0 */
	const struct dt_argument *arguments; /* DT_CALL_VALUES of them */
};

/* members.c. `object` leads to an object, and the path to a place in it. */
struct dt_path dt_path__enter(struct dt_debuginfo *info, struct dt_path object,
			      const struct dt_member_chain *chain, bool is_indexed);
/* Whether the path has a member of one of the user's structs, which is all that its path needs. */
bool dt_member_chain__is_named(const struct dt_member_chain *chain);
/* To the bytes after a struct. Returns false unless it is one of the user's. */
bool dt_path__trail(struct dt_debuginfo *info, struct dt_type *header, struct dt_path *path);
bool dt_type__only_wraps(struct dt_type *type);

/* path.c. To what the pointer at the end of a path points to. */
struct dt_path dt_path__follow(struct dt_debuginfo *info, struct dt_path pointer);
/* The path that is true of both, if there is one. */
bool dt_path__meet(struct dt_path *path, const struct dt_path *other);
/* The path that says "one or the other". Returns false if either has no name, or they are too
 * many. */
bool dt_path__unite(struct dt_path *path, const struct dt_path *other);
bool dt_path__same(const struct dt_path *a, const struct dt_path *b);

/* copies.c. The path of one instruction that copies between two. */
struct dt_path dt_path__of_copy(struct dt_path a, struct dt_path b);

/* arguments.c. A callee's path as its caller sees it. That may start at an argument again. */
struct dt_path dt_path__fill(struct dt_debuginfo *info, const struct dt_path *path,
			     const struct dt_call_site *site);

/* short-name.c. Adds a name without default template arguments and inline namespaces. */
void dt_text__add_shortened(struct dt_text *text, const char *name);

static inline const char *dt_path__keep(struct dt_debuginfo *info, struct dt_text *text)
{
	const char *kept = dt_map__intern(&info->names, &info->arena, dt_text__get(text));

	dt_text__free(text);
	return kept;
}
