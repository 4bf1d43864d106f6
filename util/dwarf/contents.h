/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where things are in one compilation unit. A large C++ program has millions of these entries, so
 * each is a few bytes, and all threads share them. A part does not change once it is read.
 */
#pragma once

#include "dwarf/skim.h"
#include "dwarf/unit.h"

#include <stdatomic.h>

typedef DT_VEC(u32) dt_entries;

struct dt_placed_entry {
	u64 start, end;
	u32 entry;
};

typedef DT_VEC(struct dt_placed_entry) dt_placed_entries;

/* A namespace, type or function, whose children are the entries up to `last`. */
struct dt_name_scope {
	u32 entry, last;
	u32 parent; /* 1 + its index, or 0 */
	u16 tag;
};

struct dt_definition {
	u64 name_hash, size;
	u32 entry;
};

typedef DT_VEC(struct dt_definition) dt_definitions;

/* A hash table of entries, which have the names themselves. */
struct dt_name_table {
	struct dt_name_slot *slots;
	u32 capacity;
};

struct dt_contents {
	struct dt_lock lock;
	atomic_uint parts; /* those that were read */

	/* DT_CU_TOP */
	struct dt_skimmer skimmer;
	dt_placed_entries functions;
	die_var_types variables;
	DT_VEC(struct dt_name_scope) scopes;
	dt_entries structs, imports, bodies, named;

	/* The other parts. */
	die_var_types statics;
	struct dt_name_table declared, defined;
	dt_definitions definitions;
	DT_VEC(struct dt_heir) heirs, heads;
	dt_placed_entries nested;
};

const struct dt_contents *dt_cu__read(struct dt_cu *cu, enum dt_cu_part part);
void dt_contents__free(struct dt_contents *contents);
/* These two are for a pass over all units, and keep nothing that the unit would not. */
void dt_cu__list_variables(struct dt_cu *cu, die_var_types *variables);
void dt_cu__list_definitions(struct dt_cu *cu, dt_definitions *definitions);
/* 1 + the index of the innermost scope around an entry, or 0. Blocks do not count. */
u32 dt_contents__scope_of(const struct dt_contents *contents, u32 entry);

/* name-table.c */
void dt_cu__read_names(struct dt_cu *cu, struct dt_contents *contents);
Dwarf_Die dt_cu__find_name(const struct dt_cu *cu, const struct dt_name_table *table,
			   const char *name);

/* index.c: the one for all threads, empty at first. */
struct dt_contents *dt_index__contents(struct dt_index *index, const Dwarf_Die *unit);
