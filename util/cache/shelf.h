/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the cache has of one object: entries, which are bytes under a key. */
#pragma once

#include "base/cursor.h"
#include "cache/cache.h"

/* Each part is loaded on first use. */
enum dt_shelf_part {
	DT_SHELF_ANSWERS, /* and their types */
	DT_SHELF_CODE,	  /* surroundings and source lines, which a report does not need */
	DT_SHELF_PARTS,
};

struct dt_entry_key {
	enum dt_shelf_part part;
	u64 hash;
};

struct dt_shelf_entries {
	struct dt_map by_key;
	DT_VEC(const u8 *) lasting; /* those that a later run could use, the oldest first */
	size_t nr_saved, nr_rows;
	bool is_loaded;
};

struct dt_shelf {
	struct dt_cache *cache;
	const struct dt_object *object;
	struct dt_debuginfo *mirror;	    /* made on first use */
	struct dt_map types, units, blocks; /* the mirror's */
	struct dt_shelf_entries parts[DT_SHELF_PARTS];
	DT_VEC(const struct dt_object *) libraries; /* as far as they were asked for */
	dt_rows rows;
	struct dt_arena arena;
	bool is_distrusted;
};

/* NULL for an object that cannot be cached. */
struct dt_shelf *dt_cache__shelf(struct dt_cache *cache, const struct dt_object *object);
/* NULL unless an object with that stamp was met. */
struct dt_shelf *dt_cache__shelf_stamped(struct dt_cache *cache, u64 stamp);

/* The bytes last as long as the cache. */
bool dt_shelf__find(struct dt_shelf *shelf, struct dt_entry_key key, struct dt_cursor *bytes);
/* Replaces an earlier entry. */
void dt_shelf__add(struct dt_shelf *shelf, struct dt_entry_key key, const struct dt_text *bytes,
		   bool is_lasting);
struct dt_debuginfo *dt_shelf__reader(struct dt_shelf *shelf);
struct dt_debuginfo *dt_shelf__mirror(struct dt_shelf *shelf);

/* mirror.c. Its index is a shelf. */
extern const struct dt_loader dt_mirror_loader;
struct dt_type *dt_shelf__type(struct dt_shelf *shelf, u64 number);
/* Keeps what any thread's reader has worked out of a type, which spares the caller's the same work.
 */
void dt_shelf__note_type(struct dt_shelf *shelf, struct dt_type *type, u64 number);
