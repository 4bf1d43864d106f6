/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the cache has of one object: entries, which are bytes under a key. */
#pragma once

#include "base/cursor.h"
#include "cache/cache.h"

/* Each part is loaded on first use. */
enum dt_cached_part {
	DT_CACHED_ANSWERS, /* and their types */
	DT_CACHED_CODE,	   /* block accesses and source lines, which a report does not need */
	DT_CACHED_PARTS,
};

struct dt_entry_key {
	enum dt_cached_part part;
	u64 hash;
};

struct dt_cached_entries {
	struct dt_map by_key;
	DT_VEC(const u8 *) lasting; /* those that a later run could use, the oldest first */
	size_t nr_saved, nr_rows;
	bool is_loaded;
};

struct dt_cached_object {
	struct dt_cache *cache;
	const struct dt_object *object;
	struct dt_debuginfo *info;	    /* made on first use */
	struct dt_map types, units, blocks; /* the cache loader's */
	struct dt_cached_entries parts[DT_CACHED_PARTS];
	DT_VEC(const struct dt_object *) libraries; /* as far as they were asked for */
	dt_rows rows;
	struct dt_arena arena;
	bool is_distrusted;
};

/* NULL for an object that cannot be cached. */
struct dt_cached_object *dt_cache__object(struct dt_cache *cache, const struct dt_object *object);
/* NULL unless an object with that stamp was met. */
struct dt_cached_object *dt_cache__object_stamped(struct dt_cache *cache, u64 stamp);

/* The bytes last as long as the cache. */
bool dt_cached_object__find(struct dt_cached_object *cached, struct dt_entry_key key,
			    struct dt_cursor *bytes);
/* Replaces an earlier entry. */
void dt_cached_object__add(struct dt_cached_object *cached, struct dt_entry_key key,
			   const struct dt_text *bytes, bool is_lasting);
struct dt_debuginfo *dt_cached_object__reader(struct dt_cached_object *cached);
struct dt_debuginfo *dt_cached_object__debuginfo(struct dt_cached_object *cached);

/* loader.c. Its index is a cached object. */
extern const struct dt_loader dt_cache_loader;
struct dt_type *dt_cached_object__type(struct dt_cached_object *cached, u64 number);
/* Keeps what any thread's reader has worked out of a type, which spares the caller's the same work.
 */
void dt_cached_object__note_type(struct dt_cached_object *cached, struct dt_type *type, u64 number);
