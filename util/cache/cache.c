// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Loads and saves cached objects. A run adds one row for each part that it added to:
 *
 *	a struct dependency for each library that was asked for, and one of zeroes
 *	entries, each a struct heading and its bytes
 */
#include "cache/cached-object.h"
#include "types/loader.h"

/* With this many rows, a part is written again as one. */
#define MAX_ROWS 12

struct heading {
	u64 key, size;
};

/* Objects are given by their stamps. */
struct dependency {
	u64 object, nth, library;
};

typedef DT_VEC(struct dt_cached_object *) cached_objects;

struct dt_cache {
	struct dt_store *store;
	struct dt_neighbours readers;
	struct dt_map by_object, by_stamp;
	cached_objects all;
};

struct dt_cache *dt_cache__new(struct dt_store *store, struct dt_neighbours readers)
{
	struct dt_cache *cache = dt_zalloc(1, sizeof(*cache));

	cache->store = store;
	cache->readers = readers;
	return cache;
}

static void delete_cached(struct dt_cached_object *cached)
{
	dt_debuginfo__delete(cached->info);
	dt_map__free(&cached->types);
	dt_map__free(&cached->units);
	dt_map__free(&cached->blocks);
	for (int part = 0; part < DT_CACHED_PARTS; part++) {
		dt_map__free(&cached->parts[part].by_key);
		dt_vec__free(&cached->parts[part].lasting);
	}
	dt_vec__free(&cached->libraries);
	dt_vec_for_each(row, &cached->rows)
		dt_text__free(row);
	dt_vec__free(&cached->rows);
	dt_arena__free(&cached->arena);
	free(cached);
}

void dt_cache__delete(struct dt_cache *cache)
{
	if (!cache)
		return;
	dt_vec_for_each(cached, &cache->all)
		delete_cached(*cached);
	dt_vec__free(&cache->all);
	dt_map__free(&cache->by_object);
	dt_map__free(&cache->by_stamp);
	free(cache);
}

struct dt_cached_object *dt_cache__object(struct dt_cache *cache, const struct dt_object *object)
{
	struct dt_cached_object *cached = dt_map__get(&cache->by_object, (uintptr_t)object);

	if (cached || !object->stamp)
		return cached;
	cached = dt_zalloc(1, sizeof(*cached));
	cached->cache = cache;
	cached->object = object;
	dt_map__set(&cache->by_object, (uintptr_t)object, cached);
	/* Where one file has two names, the first speaks for both. */
	cached->is_distrusted = dt_cache__object_stamped(cache, object->stamp);
	if (!cached->is_distrusted)
		dt_map__set(&cache->by_stamp, object->stamp, cached);
	dt_vec__add(&cache->all, cached);
	return cached;
}

struct dt_cached_object *dt_cache__object_stamped(struct dt_cache *cache, u64 stamp)
{
	return dt_map__get(&cache->by_stamp, stamp);
}

struct dt_debuginfo *dt_cached_object__reader(struct dt_cached_object *cached)
{
	return cached->cache->readers.view(cached->cache->readers.context, cached->object);
}

static struct dt_debuginfo *debuginfo_of(void *cache, const struct dt_object *object)
{
	return dt_cache__debuginfo(cache, object);
}

static const struct dt_object *library_of(void *context, const struct dt_object *object, size_t nth)
{
	struct dt_cache *cache = context;

	return cache->readers.library(cache->readers.context, object, nth);
}

struct dt_debuginfo *dt_cached_object__debuginfo(struct dt_cached_object *cached)
{
	if (!cached->info)
		cached->info = dt_debuginfo__new(
			cached->object, &dt_cache_loader, cached,
			(struct dt_neighbours){ debuginfo_of, library_of, cached->cache });
	return cached->info;
}

struct dt_debuginfo *dt_cache__debuginfo(struct dt_cache *cache, const struct dt_object *object)
{
	struct dt_cached_object *cached = dt_cache__object(cache, object);

	return cached ? dt_cached_object__debuginfo(cached) :
			cache->readers.view(cache->readers.context, object);
}

void dt_cache__note_library(struct dt_cache *cache, const struct dt_object *object, size_t nth,
			    const struct dt_object *library)
{
	struct dt_cached_object *cached = dt_cache__object(cache, object);

	if (!cached)
		return;
	if (nth == cached->libraries.count)
		dt_vec__add(&cached->libraries, library);
	/* A live profile may gain libraries. */
	if (nth >= cached->libraries.count || cached->libraries.at[nth] != library ||
	    (library && !dt_cache__object(cache, library)))
		cached->is_distrusted = true;
}

void dt_cache__distrust(struct dt_cache *cache, const struct dt_object *object)
{
	struct dt_cached_object *cached = dt_cache__object(cache, object);

	if (cached)
		cached->is_distrusted = true;
}

static u64 key_of(const struct dt_cached_object *cached, enum dt_cached_part part)
{
	return cached->object->stamp + part;
}

/* Asks again what the run that wrote the row asked. */
static bool has_same_libraries(struct dt_cache *cache, struct dt_cursor *row)
{
	for (;;) {
		const u8 *bytes = dt_cursor__take(row, 1, sizeof(struct dependency));
		struct dependency asked;
		const struct dt_object *library;
		struct dt_cached_object *cached;

		if (!bytes)
			return false;
		memcpy(&asked, bytes, sizeof(asked));
		if (!asked.object)
			return true;
		cached = dt_cache__object_stamped(cache, asked.object);
		if (!cached)
			return false;
		library = library_of(cache, cached->object, asked.nth);
		if (!library != !asked.library || (library && library->stamp != asked.library))
			return false;
	}
}

static struct heading heading_of(const u8 *entry)
{
	struct heading heading;

	memcpy(&heading, entry, sizeof(heading));
	return heading;
}

static struct dt_cached_entries *load(struct dt_cached_object *cached, enum dt_cached_part part)
{
	struct dt_cached_entries *entries = &cached->parts[part];
	size_t first = cached->rows.count;
	const u8 *entry;

	if (entries->is_loaded)
		return entries;
	entries->is_loaded = true;
	cached->cache->store->read(cached->cache->store, key_of(cached, part), &cached->rows);
	for (size_t i = first; i < cached->rows.count; i++) {
		struct dt_cursor row =
			dt_cursor__new(cached->rows.at[i].bytes, cached->rows.at[i].length, false);

		if (!has_same_libraries(cached->cache, &row))
			continue;
		while ((entry = dt_cursor__take(&row, 1, sizeof(struct heading))) &&
		       dt_cursor__take(&row, heading_of(entry).size, 1)) {
			dt_map__set(&entries->by_key, heading_of(entry).key, (void *)entry);
			dt_vec__add(&entries->lasting, entry);
		}
	}
	entries->nr_rows = cached->rows.count - first;
	entries->nr_saved = entries->lasting.count;
	return entries;
}

bool dt_cached_object__find(struct dt_cached_object *cached, struct dt_entry_key key,
			    struct dt_cursor *bytes)
{
	const u8 *entry = dt_map__get(&load(cached, key.part)->by_key, key.hash);

	if (entry)
		*bytes = dt_cursor__new(entry + sizeof(struct heading), heading_of(entry).size,
					false);
	return entry;
}

void dt_cached_object__add(struct dt_cached_object *cached, struct dt_entry_key key,
			   const struct dt_text *bytes, bool is_lasting)
{
	struct dt_cached_entries *entries = load(cached, key.part);
	u8 *entry = dt_arena__alloc(&cached->arena, 1, sizeof(struct heading) + bytes->length);

	memcpy(entry, &(struct heading){ key.hash, bytes->length }, sizeof(struct heading));
	memcpy(entry + sizeof(struct heading), dt_text__get(bytes), bytes->length);
	dt_map__set(&entries->by_key, key.hash, entry);
	if (is_lasting)
		dt_vec__add(&entries->lasting, entry);
}

/* Those of the object and, in turn, of its libraries. Returns false if any is distrusted. */
static bool add_dependencies(struct dt_cached_object *own, struct dt_text *row)
{
	DT_SCOPED_MAP seen = { 0 };
	DT_SCOPED cached_objects reached = { 0 };
	size_t done = 0;

	dt_vec__add(&reached, own);
	dt_map__set(&seen, (uintptr_t)own->object, own);
	for (; done < reached.count && reached.at[done] && !reached.at[done]->is_distrusted;
	     done++) {
		const struct dt_cached_object *cached = reached.at[done];

		for (size_t nth = 0; nth < cached->libraries.count; nth++) {
			const struct dt_object *library = cached->libraries.at[nth];
			struct dependency asked = { cached->object->stamp, nth,
						    library ? library->stamp : 0 };

			dt_text__add_bytes(row, (char *)&asked, sizeof(asked));
			if (!library || dt_map__get(&seen, (uintptr_t)library))
				continue;
			dt_map__set(&seen, (uintptr_t)library, own);
			dt_vec__add(&reached, dt_cache__object(own->cache, library));
		}
	}
	dt_text__add_bytes(row, (char *)&(struct dependency){ 0 }, sizeof(struct dependency));
	return done == reached.count;
}

static void save_part(struct dt_cached_object *cached, enum dt_cached_part part)
{
	struct dt_cached_entries *entries = &cached->parts[part];
	bool replaces_all = entries->nr_rows >= MAX_ROWS;
	DT_SCOPED_TEXT row = { 0 };

	if (entries->nr_saved < entries->lasting.count && add_dependencies(cached, &row)) {
		for (size_t i = replaces_all ? 0 : entries->nr_saved; i < entries->lasting.count;
		     i++) {
			const u8 *entry = entries->lasting.at[i];

			if (dt_map__get(&entries->by_key, heading_of(entry).key) == entry)
				dt_text__add_bytes(&row, (const char *)entry,
						   sizeof(struct heading) + heading_of(entry).size);
		}
		cached->cache->store->write(cached->cache->store, key_of(cached, part), row,
					    replaces_all);
		row = (struct dt_text){ 0 };
		entries->nr_saved = entries->lasting.count;
		entries->nr_rows = replaces_all ? 1 : entries->nr_rows + 1;
	}
}

void dt_cache__save(struct dt_cache *cache)
{
	for (size_t i = 0; i < cache->all.count; i++) {
		for (enum dt_cached_part part = 0; part < DT_CACHED_PARTS; part++)
			save_part(cache->all.at[i], part);
	}
}
