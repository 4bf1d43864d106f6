/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What is known of an object's types, functions and variables, whatever format it came in.
 *
 * This folder is the model: plain data, which a loader (loader.h) fills as far as it is asked
 * about. Filling changes it, so each thread has a dt_debuginfo of its own for each object. No
 * result depends on what was asked before.
 */
#pragma once

#include "base/hash.h"
#include "object/object.h"
#include "types/language.h"

struct dt_type;

/* Where a loader found something. Only that loader knows what the words mean. */
struct dt_handle {
	const void *entry;
	void *unit;
};

struct dt_range {
	u64 start, end;
};

typedef DT_VEC(struct dt_range) dt_ranges;
typedef DT_VEC(struct dt_type *) dt_types;

/* What one run of the compiler made. In BTF, the whole object is one. */
struct dt_unit {
	struct dt_debuginfo *info;
	const struct dt_language *language;
	const char *name;	  /* of its source file, or NULL */
	bool has_no_twins;	  /* each of its structs has one dt_type */
	bool lists_all_holders;	  /* else dt_unit__holders() gives those that start with the type */
	bool states_atomics;	  /* else _Atomic is left out */
	bool states_alignments;	  /* else they show only in the offsets */
	bool describes_variables; /* else only prototypes and a few globals are known */
	const char *missing_file; /* that has all but its line numbers, or NULL */
	enum {
		DT_TYPES_UNSOUGHT,
		DT_TYPES_PRESENT,
		DT_TYPES_ABSENT
	} types;
	dt_types *headers; /* filled on first use */
};

/* Gives the same thread's view of other objects. */
struct dt_neighbours {
	struct dt_debuginfo *(*view)(void *context, const struct dt_object *object);
	/* The nth library that the object needs; NULL after the last. */
	const struct dt_object *(*library)(void *context, const struct dt_object *object,
					   size_t nth);
	void *context;
};

struct dt_debuginfo {
	const struct dt_object *object;
	const struct dt_loader *loader; /* NULL if the object has no debug info */
	void *state;			/* the loader's */
	struct dt_neighbours neighbours;
	bool has_other_files; /* beside the object's, such as .dwo files, whether or not they were
				 found */
	struct dt_type *void_type, *jump_table;
	struct dt_map globals, names;
	struct dt_map uses; /* for the loader's is_declared_with() */
	/* For the files of those names in abi/ and track/. */
	struct dt_map signatures, summaries, results, casts;
	struct dt_arena arena;
};

/* `index` is the loader's, and is shared by all threads. Both may be NULL. */
struct dt_debuginfo *dt_debuginfo__new(const struct dt_object *object,
				       const struct dt_loader *loader, void *index,
				       struct dt_neighbours neighbours);
void dt_debuginfo__delete(struct dt_debuginfo *info);

/* Why debug info that is there cannot be read. */
enum dt_obstacle {
	DT_OBSTACLE_NONE,
	DT_OBSTACLE_VERSION,	    /* some unit's is newer than DWARF 5 */
	DT_OBSTACLE_FORM,	    /* addresses are in a form of LLVM's own */
	DT_OBSTACLE_IN_OBJECT_FILE, /* the split part was left in the .o file */
	DT_OBSTACLE_SECTIONS,	    /* the .dwo file has a section for each type */
};

/* `unit` is NULL for code that no unit claims. */
enum dt_obstacle dt_debuginfo__obstacle(struct dt_debuginfo *info, struct dt_unit *unit);
/* Not if it was built with only line numbers, lacks its .dwo file, or has an obstacle. */
bool dt_unit__has_types(struct dt_unit *unit);
/* Equal for the code of one unit, which this does not open. */
u64 dt_debuginfo__unit_number(struct dt_debuginfo *info, u64 address);
/* Each of these returns NULL if there is none. Functions are types of the kind DT_TYPE_FUNCTION. */
struct dt_unit *dt_debuginfo__unit_of_code(struct dt_debuginfo *info, u64 address);
struct dt_type *dt_unit__function_at(struct dt_unit *unit, u64 address);
/* One that the unit declares under this symbol name. */
struct dt_type *dt_unit__function_named(struct dt_unit *unit, const char *name);
struct dt_type *dt_unit__struct_named(struct dt_unit *unit, const char *name);
/* The function of this unit, static or not, that a symbol is named after; or NULL. */
struct dt_type *dt_unit__twin(struct dt_unit *unit, const char *name);
/* Its structs that end with an array of bytes of no stated length. */
const dt_types *dt_unit__headers(struct dt_unit *unit);
/* Appends those whose first member has this name. */
void dt_unit__structs_that_start_with(struct dt_unit *unit, const char *member, dt_types *structs);
/* Whether its unit has a variable, a result, or a member of another struct, that is or points to
 * one. */
bool dt_type__is_declared_with(struct dt_type *body);
/* A type for the tables that compilers make of a switch, which no debug info describes. */
struct dt_type *dt_debuginfo__jump_table(struct dt_debuginfo *info);
/* The type whose record the language's runtime has at this address, or NULL. */
struct dt_type *dt_debuginfo__described_at(struct dt_debuginfo *info, u64 address);

/* A struct or union that has another as a member or base class. */
struct dt_holder {
	struct dt_type *type;
	u64 offset;
};

typedef DT_VEC(struct dt_holder) dt_holders;

/* Appends those of the unit. Returns false, with none, if there are more than `most`. */
bool dt_unit__holders(struct dt_unit *unit, struct dt_type *held, size_t most, dt_holders *holders);
/* Appends the parts of the function around the address. The first starts with its entry. */
void dt_unit__code_at(struct dt_unit *unit, u64 address, dt_ranges *ranges);

/* A variable with a fixed address: a global, a static, a thread-local or a per-CPU one. */
struct dt_global {
	const char *name;
	struct dt_type *type;
	u64 start;
};

/* The variable at the address, as `unit` (which may be NULL) knows it. */
bool get_global_var_type(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
			 struct dt_global *global);

#define DT_MD5_SIZE 16

/* A place in the source. */
struct dt_position {
	const char *file;   /* NULL if it is not known */
	const char *folder; /* that a relative name starts in, or NULL */
	const u8 *md5;	    /* of the file as it was compiled, or NULL */
	int line, column;
};

struct dt_inlined_call {
	const char *name;	     /* of the function, or NULL */
	struct dt_position position; /* in the caller */
	u32 size;		     /* of the code that it became */
	u64 start;		     /* of the first part of that */
};

typedef DT_VEC(struct dt_inlined_call) dt_inlined_calls;

struct dt_position dt_debuginfo__position_of_code(struct dt_debuginfo *info, u64 address);
/* Appends those around the address, the outermost first. */
void dt_debuginfo__inlined_calls(struct dt_debuginfo *info, u64 address, dt_inlined_calls *calls);
/* Whether a source file, which may be NULL, is part of a language's library or a kernel's headers.
 */
bool dt_is_library_source(const char *file);
/*
 * Where its author would change some code. For what was inlined from a library, or from a short
 * function, that is the line that calls it. A function stays if it has the `latch` of the loop
 * around the code, which is 0 for none.
 */
struct dt_position dt_debuginfo__own_position_of_code(struct dt_debuginfo *info, u64 address,
						      u64 latch);
