/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A unit's table of source lines. To give one file's name or one row, libdw builds and sorts all
 * rows, which takes longer than the analysis of the unit. This reads the names alone, and keeps
 * only where to start reading rows.
 */
#pragma once

#include "dwarf/reader.h"

/* NULL if the unit has none. It lasts as long as the reader. */
struct dt_line_table *dt_reader__line_table(struct dt_debuginfo *info, Dwarf_CU *unit);
/* A position with no line; all zero if there is no such file. */
struct dt_position dt_line_table__file(struct dt_line_table *table, u64 number);
struct dt_position dt_line_table__find(struct dt_line_table *table, u64 address);
