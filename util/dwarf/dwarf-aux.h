/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small questions about DWARF entries. Nothing here knows of profiling or of the model. */
#pragma once

#include "base/vec.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* How deep a walk follows scopes, types or references. Compilers stay far below it. */
#define MAX_DIE_DEPTH 200

#define die_for_each_child(child, parent) \
	for (int status_ = dwarf_child(parent, child); !status_; status_ = die_next_sibling(child))

/* Like dwarf_siblingof(), but a damaged link cannot lead backwards. */
int die_next_sibling(Dwarf_Die *die);

/* These look through DW_AT_abstract_origin and DW_AT_specification. */
bool die_get_ref(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);
bool die_get_flag(Dwarf_Die *die, unsigned int attribute);
/* The name of its symbol: the linkage name if it has one. NULL if it has no name. */
const char *die_get_linkage_name(Dwarf_Die *die);

/* These read the entry's own attributes only. */
bool die_get_attr_udata(Dwarf_Die *die, unsigned int attribute, u64 *value);
bool die_get_own_ref(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);
/* A location that is one expression, not a list. Returns its length, or 0. */
size_t die_get_expression(Dwarf_Die *die, unsigned int attribute, Dwarf_Op **ops);

/*
 * These also read the addresses of clang's -minimize-addr-in-v5=Expressions, which libdw does not.
 * The last two are otherwise dwarf_ranges() and dwarf_haspc().
 */
bool die_get_address(Dwarf_Die *die, unsigned int attribute, u64 *address);
ptrdiff_t die_get_ranges(Dwarf_Die *die, ptrdiff_t at, Dwarf_Addr *base, Dwarf_Addr *start,
			 Dwarf_Addr *end);
bool die_has_pc(Dwarf_Die *die, u64 address);

/* The operand of DW_OP_addr, DW_OP_addrx or DW_OP_constx. */
bool op_get_address(Dwarf_Attribute *attribute, const Dwarf_Op *op, u64 *address);
/* The register of DW_OP_reg0 and its like, or -1. */
int op_get_register(const Dwarf_Op *op);

/* Where a member starts, in bits, and its width if it is a bit-field. False if that varies. */
bool die_get_member_bits(Dwarf_Die *member, u64 *start, u64 *width);
/* The number of elements in all dimensions of an array; 0 if it is not known. */
u64 die_get_array_count(Dwarf_Die *array, u64 first_index);
/* The entry's own type, without typedefs and qualifiers. */
bool die_get_real_type(Dwarf_Die *die, Dwarf_Die *type);

/* A variable with a fixed address. A thread-local one is at `tls_base` + its offset. */
struct die_var_type {
	u64 address;
	void *entry; /* the `addr` of its Dwarf_Die */
};

typedef DT_VEC(struct die_var_type) die_var_types;

/* These pass over variables that have no fixed address. The second looks into blocks too. */
void die_add_global_var(Dwarf_Die *die, u64 tls_base, die_var_types *variables);
void die_collect_global_vars(Dwarf_Die *scope, u64 tls_base, die_var_types *variables);
/* The last variable that starts at or before the address, or NULL. The variables are sorted. */
struct die_var_type *die_find_variable_by_addr(const die_var_types *variables, u64 address);
