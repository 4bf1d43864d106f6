/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small questions about DWARF entries. Nothing here knows of profiling. */
#pragma once

#include "base/base.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* How deep a walk follows scopes, types or references. Compilers stay far below it. */
#define DT_MAX_DIE_DEPTH 200

#define dt_die_for_each_child(child, parent) \
	for (int status_ = dwarf_child(parent, child); !status_; status_ = dt_die__next(child))

/* Like dwarf_siblingof(), but a damaged link cannot lead backwards. */
int dt_die__next(Dwarf_Die *die);

/* These look through DW_AT_abstract_origin and DW_AT_specification. */
bool dt_die__follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);
bool dt_die__flag(Dwarf_Die *die, unsigned int attribute);
/* The name of its symbol: the linkage name if it has one. NULL if it has no name. */
const char *dt_die__symbol_name(Dwarf_Die *die);

/* These read the entry's own attributes only. */
bool dt_die__number(Dwarf_Die *die, unsigned int attribute, u64 *value);
bool dt_die__follow_own(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *result);
/* A location that is one expression, not a list. Returns its length, or 0. */
size_t dt_die__expression(Dwarf_Die *die, unsigned int attribute, Dwarf_Op **ops);

/* The address of a static variable; for a thread-local one, its offset. */
bool dt_die__static_address(Dwarf_Die *die, u64 *address, bool *is_tls);
/* The operand of DW_OP_addr, DW_OP_addrx or DW_OP_constx. */
bool dt_op__address(Dwarf_Attribute *attribute, const Dwarf_Op *op, u64 *address);
/* The register of DW_OP_reg0 and its like, or -1. */
int dt_op__register(const Dwarf_Op *op);

/* Where a member starts, in bits, and its width if it is a bit-field. False if that varies. */
bool dt_die__member_bits(Dwarf_Die *member, u64 *start, u64 *width);
/* The number of elements in all dimensions of an array; 0 if it is not known. */
u64 dt_die__array_count(Dwarf_Die *array);
/* Whether its unit is in a language whose names have scopes. */
bool dt_die__has_namespaces(Dwarf_Die *die);
