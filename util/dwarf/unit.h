/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one compilation unit holds: its functions, its variables, and the scopes around names. */
#pragma once

#include "base/text.h"
#include "dwarf/reader.h"
#include "dwarf/skim.h"

/* Each part costs one walk, on first use. */
enum dt_cu_part {
	DT_CU_TOP = 1,	       /* all that is outside functions */
	DT_CU_STATICS = 2,     /* static variables inside functions */
	DT_CU_NAMES = 4,       /* declarations by symbol name */
	DT_CU_DEFINITIONS = 8, /* structs, unions and classes by qualified name */
	DT_CU_HEIRS = 32,      /* structs by their first member */
	DT_CU_NESTED = 64,     /* functions inside functions */
	DT_CU_DATA_ONLY = 16,  /* of the top, only the variables; for a unit that is then dropped */
};

struct dt_placed_die {
	u64 start, end;
	Dwarf_Die die;
};

/* A namespace, type or function, whose children have offsets up to `end`. */
struct dt_name_scope {
	u64 start, end;
	Dwarf_Die die;
	size_t parent; /* 1 + its index, or 0 */
};

struct dt_definition {
	u64 name_hash, size;
	Dwarf_Die die;
};

/* A struct whose first member, or base class, is a struct. */
struct dt_heir {
	u64 first; /* the address of that one's entry, as a sort key */
	Dwarf_Die die;
};

struct dt_cu {
	struct dt_unit unit; /* the model's part */
	Dwarf_Die die;
	unsigned int parts; /* those that were read */
	bool is_from_clang; /* and in C++ */
	DT_VEC(struct dt_placed_die) functions;
	die_var_types variables, statics;
	DT_VEC(struct dt_name_scope) scopes;
	DT_VEC(struct dt_definition) definitions;
	DT_VEC(struct dt_heir) heirs;
	DT_VEC(Dwarf_Die) structs;
	DT_VEC(struct dt_skimmed) named;
	DT_VEC(Dwarf_Die) imports, bodies;
	struct dt_map names;
};

static inline struct dt_cu *dt_unit__cu(struct dt_unit *unit)
{
	return unit ? dt_container_of(unit, struct dt_cu, unit) : NULL;
}

/* The unit that an entry is in. A new one is the caller's, and is empty if `die` is NULL. */
struct dt_cu *dt_cu__new(struct dt_debuginfo *info, Dwarf_Die *die);
struct dt_cu *dt_cu__of(struct dt_debuginfo *info, Dwarf_Die *die);
void dt_cu__read(struct dt_cu *cu, enum dt_cu_part part);
void dt_cu__delete(struct dt_cu *cu);

const struct dt_language *die_get_language(Dwarf_Die *unit);
Dwarf_Die *die_find_realfunc(struct dt_cu *cu, u64 address);
/* The last variable that starts at or before the address, outside or inside functions. */
struct die_var_type *dt_cu__variable(struct dt_cu *cu, u64 address, enum dt_cu_part part);
/* A function or variable with this symbol name, here or in a unit that this one imports. */
Dwarf_Die *dt_cu__declaration(struct dt_cu *cu, const char *name);
Dwarf_Die *dt_cu__definition(struct dt_cu *cu, u64 name_hash);

/* The structs that start with the struct whose entry is there. Returns their number. */
size_t dt_cu__heirs(struct dt_cu *cu, const void *first, struct dt_heir **heirs);

/* names.c. The name of a lambda's type, or NULL if it is none. */
const char *die_name_closure(struct dt_debuginfo *info, Dwarf_Die *type);
void dt_cu__add_scoped_name(struct dt_cu *cu, Dwarf_Die *die, struct dt_text *name);
/* `a::b::name`, in the debuginfo's arena. */
const char *dt_cu__scoped_name(struct dt_cu *cu, Dwarf_Die *die);
