/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Walks a unit's entries without decoding them. A kernel unit has thousands of entries at its top
 * level, of which a profile wants a few; libdw takes a lock and a hash look-up for each question
 * about each of them, which made the walk most of the run time. The entries that come out are
 * ordinary Dwarf_Dies, and all their attributes are still read by libdw.
 */
#pragma once

#include "base/cursor.h"
#include "base/vec.h"
#include "dwarf/dwarf-aux.h"

/* Which attributes an entry has itself. */
enum dt_skim_trait {
	DT_HAS_CHILDREN = 1 << 0,
	DT_HAS_CODE = 1 << 1, /* DW_AT_low_pc or DW_AT_ranges */
	DT_HAS_LOCATION = 1 << 2,
	DT_HAS_DECLARATION = 1 << 3,
	DT_HAS_EXTERNAL = 1 << 4,
	DT_HAS_ORIGIN = 1 << 5, /* DW_AT_abstract_origin or DW_AT_specification */
};

struct dt_skimmed {
	Dwarf_Die die;
	u16 tag, traits;
	const u8 *sibling; /* or NULL */
};

/* The attributes that say what an entry is. One that it lacks has a NULL `valp`. */
struct dt_labels {
	struct dt_skimmed entry;
	Dwarf_Attribute name, linkage_name, origin, size;
};

struct dt_skimmer {
	struct dt_cursor entries;
	const u8 *table_end; /* of the abbreviations */
	Dwarf_CU *cu;
	const u8 *unit_start;
	u8 address_size, offset_size, reference_size;
	u16 form_sizes[DW_FORM_addrx4 + 1];
	DT_VEC(struct dt_abbreviation) abbreviations; /* by code */
	DT_VEC(u16) forms;
};

/* A section of the file that the entry is in, such as "debug_line". It must hold `inside`, unless
 * that is NULL. */
struct dt_cursor die_find_section(Dwarf_Die *die, const char *wanted, const void *inside);

/* Leaves the skimmer at the first child of the unit. Returns false if there is none. */
bool dt_skimmer__start(struct dt_skimmer *skimmer, Dwarf_Die *unit);
void dt_skimmer__free(struct dt_skimmer *skimmer);

/* False at the end of a list of siblings. An entry's children come next, unless they are skipped.
 */
bool dt_skimmer__next(struct dt_skimmer *skimmer, struct dt_skimmed *entry);
void dt_skimmer__skip_children(struct dt_skimmer *skimmer, const struct dt_skimmed *entry);
/* Reads any entry of the unit. This leaves the skimmer as it is, so any thread may call it. */
void dt_skimmer__read_labels(const struct dt_skimmer *skimmer, const Dwarf_Die *die,
			     struct dt_labels *labels);

static inline const char *dt_label__text(Dwarf_Attribute *label)
{
	return label->valp ? dwarf_formstring(label) : NULL;
}

static inline bool dt_skimmed__is_defined(const struct dt_skimmed *entry)
{
	return (entry->traits & (DT_HAS_CHILDREN | DT_HAS_DECLARATION)) == DT_HAS_CHILDREN;
}
