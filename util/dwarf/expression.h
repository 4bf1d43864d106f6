/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads location lists and their expressions. libdw files every expression that it is asked for in
 * a tree and keeps it, though the analysis reads each once. That took a tenth of a run.
 */
#pragma once

#include "base/cursor.h"
#include "dwarf/reader.h"

typedef DT_VEC(Dwarf_Op) dt_expression;

/* What a unit's lists depend on. */
struct dt_list_base {
	struct dt_cursor section;
	u64 address, table;
	u8 address_size, offset_size;
	bool is_read, is_split, has_kinds; /* its entries start with their kind, as in DWARF 5 */
};

struct dt_location_list {
	const struct dt_list_base *unit;
	Dwarf_Attribute *attribute;
	struct dt_cursor entries;
	Dwarf_Addr base;
	ptrdiff_t at; /* libdw's, in a split unit */
};

struct dt_location_list dt_location_list__open(struct dt_debuginfo *info, Dwarf_Die *variable,
					       Dwarf_Attribute *attribute);
/* Replaces `ops`. Returns false at the end, and at what cannot be read. */
bool dt_location_list__next(struct dt_location_list *list, struct dt_range *code,
			    dt_expression *ops);
/* Reads an attribute that is one expression, and no list. */
bool dt_location_list__sole(struct dt_location_list *list, dt_expression *ops);
