/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looks up a compilation unit's functions, variables and types. */
#pragma once

#include "base/text.h"
#include "dwarf/expression.h"

#define DIE_NONE ((Dwarf_Die){ 0 })

/* The parts of a unit's contents. Each costs one walk, on first use. */
enum dt_cu_part {
	DT_CU_TOP = 1,	       /* all that is outside functions */
	DT_CU_STATICS = 2,     /* static variables inside functions */
	DT_CU_NAMES = 4,       /* functions and variables by symbol name */
	DT_CU_DEFINITIONS = 8, /* structs, unions and classes by qualified name */
	DT_CU_HEIRS = 16,      /* structs by their first member */
	DT_CU_NESTED = 32,     /* functions inside functions */
	DT_CU_HEADS = 64,      /* structs, with the name of their first member */
};

/* A struct whose first member, or base class, is a struct. */
struct dt_heir {
	u64 first; /* the address of that one's entry, as a sort key. In DT_CU_HEADS, the hash of
		      any first member's name. */
	u32 entry;
};

/* One thread's view of a unit. */
struct dt_cu {
	struct dt_unit unit; /* the model's part */
	Dwarf_Die die;
	bool is_from_clang;   /* and in C++ */
	bool has_sought_uses; /* for info->uses */
	struct dt_list_base lists;
	struct dt_contents *contents; /* through dt_cu__read() */
};

static inline struct dt_cu *dt_unit__cu(struct dt_unit *unit)
{
	return unit ? dt_container_of(unit, struct dt_cu, unit) : NULL;
}

/* An `entry` is the distance of a Dwarf_Die from its unit's own, and so suits all threads. */
static inline Dwarf_Die dt_cu__die(const struct dt_cu *cu, u32 entry)
{
	return (Dwarf_Die){ .addr = (char *)cu->die.addr + entry, .cu = cu->die.cu };
}

static inline u32 dt_cu__entry(const struct dt_cu *cu, const Dwarf_Die *die)
{
	return (u32)((uintptr_t)die->addr - (uintptr_t)cu->die.addr);
}

/* The unit that an entry is in. */
struct dt_cu *dt_cu__of(struct dt_debuginfo *info, Dwarf_Die *die);
const struct dt_language *die_get_language(Dwarf_Die *unit);

/* Each of these returns DIE_NONE if there is none. */
Dwarf_Die die_find_realfunc(struct dt_cu *cu, u64 address);
/* The last variable that starts at or before the address, outside or inside functions. */
Dwarf_Die dt_cu__variable(struct dt_cu *cu, u64 address, enum dt_cu_part part, u64 *start);
/* A function or variable with this symbol name, here or in a unit that this one imports. */
Dwarf_Die dt_cu__declaration(struct dt_cu *cu, const char *name);
/* The first function with this symbol name that the unit defines, static or not. */
Dwarf_Die dt_cu__body(struct dt_cu *cu, const char *name);
Dwarf_Die dt_cu__definition(struct dt_cu *cu, u64 name_hash);

/* The structs that start with the struct whose entry is there. Returns their number. */
size_t dt_cu__heirs(struct dt_cu *cu, const void *first, const struct dt_heir **heirs);

/* names.c. The name of a lambda's type, or NULL if it is none. */
const char *die_name_closure(struct dt_debuginfo *info, Dwarf_Die *type);
void dt_cu__add_scoped_name(struct dt_cu *cu, Dwarf_Die *die, struct dt_text *name);
/* `a::b::name`, in the debuginfo's arena. */
const char *dt_cu__scoped_name(struct dt_cu *cu, Dwarf_Die *die);
