/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one compilation unit holds: its functions, its variables, and the scopes around names. */
#pragma once

#include "types/debuginfo.h"
#include "types/skim.h"

/* Each part costs one walk, on first use. */
enum dt_unit_part {
	DT_UNIT_TOP = 1,	 /* all that is outside functions */
	DT_UNIT_STATICS = 2,	 /* static variables inside functions */
	DT_UNIT_NAMES = 4,	 /* declarations by symbol name */
	DT_UNIT_DEFINITIONS = 8, /* structs, unions and classes by qualified name */
	DT_UNIT_HEIRS = 32,	 /* structs by their first member */
	DT_UNIT_DATA_ONLY =
		16, /* of the top, only the variables; for a unit that is then dropped */
};

struct dt_placed_die {
	u64 start, end; /* `end` is for code only */
	Dwarf_Die die;
};

typedef DT_VEC(struct dt_placed_die) dt_placed_dies;

/* A namespace, type or function, whose children have offsets up to `end`. */
struct dt_scope {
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

struct dt_unit {
	struct dt_debuginfo *info;
	Dwarf_Die die;
	unsigned int parts; /* those that were read */
	bool has_namespaces;
	dt_placed_dies functions, variables, statics;
	DT_VEC(struct dt_scope) scopes;
	DT_VEC(struct dt_definition) definitions;
	DT_VEC(struct dt_heir) heirs;
	DT_VEC(Dwarf_Die) structs;
	DT_VEC(struct dt_skimmed) named;
	DT_VEC(Dwarf_Die) imports, bodies;
	struct dt_map names;
};

/* The unit that an entry is in. */
struct dt_unit *dt_unit__of(struct dt_debuginfo *info, Dwarf_Die *die);
void dt_unit__read(struct dt_unit *unit, enum dt_unit_part part);
void dt_unit__delete(struct dt_unit *unit);

Dwarf_Die *dt_unit__function(struct dt_unit *unit, u64 address);
/* The last variable that starts at or before the address, outside or inside functions. */
struct dt_placed_die *dt_unit__variable(struct dt_unit *unit, u64 address, enum dt_unit_part part);
/* A function or variable with this symbol name, here or in a unit that this one imports. */
Dwarf_Die *dt_unit__declaration(struct dt_unit *unit, const char *name);
Dwarf_Die *dt_unit__definition(struct dt_unit *unit, u64 name_hash);

/* The structs that start with the struct of this entry. Returns their number. */
size_t dt_unit__heirs(struct dt_unit *unit, const Dwarf_Die *first, struct dt_heir **heirs);

/* `a::b::name`, in the debuginfo's arena. NULL for an entry with no name. */
const char *dt_qualified_name(struct dt_debuginfo *info, Dwarf_Die *die);
