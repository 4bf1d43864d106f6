// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Loads and saves shelves. A run adds one row for each part that it added to:
 *
 *	a struct consultation for each library that was asked for, and one of zeroes
 *	entries, each a struct heading and its bytes
 */
#include "cache/shelf.h"
#include "types/loader.h"

/* With this many rows, a part is written again as one. */
#define MOST_ROWS 12

struct heading {
	u64 key, size;
};

/* Objects are given by their stamps. */
struct consultation {
	u64 object, nth, library;
};

typedef DT_VEC(struct dt_shelf *) shelves;

struct dt_cache {
	struct dt_store *store;
	struct dt_neighbours readers;
	struct dt_map by_object, by_stamp;
	shelves all;
};

struct dt_cache *dt_cache__new(struct dt_store *store, struct dt_neighbours readers)
{
	struct dt_cache *cache = dt_zalloc(1, sizeof(*cache));

	cache->store = store;
	cache->readers = readers;
	return cache;
}

static void delete_shelf(struct dt_shelf *shelf)
{
	dt_debuginfo__delete(shelf->mirror);
	dt_map__free(&shelf->types);
	dt_map__free(&shelf->units);
	dt_map__free(&shelf->blocks);
	for (int part = 0; part < DT_SHELF_PARTS; part++) {
		dt_map__free(&shelf->parts[part].by_key);
		dt_vec__free(&shelf->parts[part].lasting);
	}
	dt_vec__free(&shelf->libraries);
	dt_vec_for_each(row, &shelf->rows)
		dt_text__free(row);
	dt_vec__free(&shelf->rows);
	dt_arena__free(&shelf->arena);
	free(shelf);
}

void dt_cache__delete(struct dt_cache *cache)
{
	if (!cache)
		return;
	dt_vec_for_each(shelf, &cache->all)
		delete_shelf(*shelf);
	dt_vec__free(&cache->all);
	dt_map__free(&cache->by_object);
	dt_map__free(&cache->by_stamp);
	free(cache);
}

struct dt_shelf *dt_cache__shelf(struct dt_cache *cache, const struct dt_object *object)
{
	struct dt_shelf *shelf = dt_map__get(&cache->by_object, (uintptr_t)object);

	if (shelf || !object->stamp)
		return shelf;
	shelf = dt_zalloc(1, sizeof(*shelf));
	shelf->cache = cache;
	shelf->object = object;
	dt_map__set(&cache->by_object, (uintptr_t)object, shelf);
	/* Of two names for one file, the first speaks for both. */
	shelf->is_distrusted = dt_cache__shelf_stamped(cache, object->stamp);
	if (!shelf->is_distrusted)
		dt_map__set(&cache->by_stamp, object->stamp, shelf);
	dt_vec__add(&cache->all, shelf);
	return shelf;
}

struct dt_shelf *dt_cache__shelf_stamped(struct dt_cache *cache, u64 stamp)
{
	return dt_map__get(&cache->by_stamp, stamp);
}

struct dt_debuginfo *dt_shelf__reader(struct dt_shelf *shelf)
{
	return shelf->cache->readers.view(shelf->cache->readers.context, shelf->object);
}

static struct dt_debuginfo *mirror_of(void *cache, const struct dt_object *object)
{
	return dt_cache__mirror(cache, object);
}

static const struct dt_object *library_of(void *context, const struct dt_object *object, size_t nth)
{
	struct dt_cache *cache = context;

	return cache->readers.library(cache->readers.context, object, nth);
}

struct dt_debuginfo *dt_shelf__mirror(struct dt_shelf *shelf)
{
	if (!shelf->mirror)
		shelf->mirror = dt_debuginfo__new(
			shelf->object, &dt_mirror_loader, shelf,
			(struct dt_neighbours){ mirror_of, library_of, shelf->cache });
	return shelf->mirror;
}

struct dt_debuginfo *dt_cache__mirror(struct dt_cache *cache, const struct dt_object *object)
{
	struct dt_shelf *shelf = dt_cache__shelf(cache, object);

	return shelf ? dt_shelf__mirror(shelf) :
		       cache->readers.view(cache->readers.context, object);
}

void dt_cache__note_library(struct dt_cache *cache, const struct dt_object *object, size_t nth,
			    const struct dt_object *library)
{
	struct dt_shelf *shelf = dt_cache__shelf(cache, object);

	if (!shelf)
		return;
	if (nth == shelf->libraries.count)
		dt_vec__add(&shelf->libraries, library);
	/* A live profile may gain libraries. */
	if (nth >= shelf->libraries.count || shelf->libraries.at[nth] != library ||
	    (library && !dt_cache__shelf(cache, library)))
		shelf->is_distrusted = true;
}

void dt_cache__distrust(struct dt_cache *cache, const struct dt_object *object)
{
	struct dt_shelf *shelf = dt_cache__shelf(cache, object);

	if (shelf)
		shelf->is_distrusted = true;
}

static u64 key_of(const struct dt_shelf *shelf, enum dt_shelf_part part)
{
	return shelf->object->stamp + part;
}

/* Asks again what the run that wrote the row asked. */
static bool has_same_libraries(struct dt_cache *cache, struct dt_cursor *row)
{
	for (;;) {
		const u8 *bytes = dt_cursor__take(row, 1, sizeof(struct consultation));
		struct consultation asked;
		const struct dt_object *library;
		struct dt_shelf *shelf;

		if (!bytes)
			return false;
		memcpy(&asked, bytes, sizeof(asked));
		if (!asked.object)
			return true;
		shelf = dt_cache__shelf_stamped(cache, asked.object);
		if (!shelf)
			return false;
		library = library_of(cache, shelf->object, asked.nth);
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

static struct dt_shelf_entries *load(struct dt_shelf *shelf, enum dt_shelf_part part)
{
	struct dt_shelf_entries *entries = &shelf->parts[part];
	size_t first = shelf->rows.count;
	const u8 *entry;

	if (entries->is_loaded)
		return entries;
	entries->is_loaded = true;
	shelf->cache->store->read(shelf->cache->store, key_of(shelf, part), &shelf->rows);
	for (size_t i = first; i < shelf->rows.count; i++) {
		struct dt_cursor row =
			dt_cursor__new(shelf->rows.at[i].bytes, shelf->rows.at[i].length, false);

		if (!has_same_libraries(shelf->cache, &row))
			continue;
		while ((entry = dt_cursor__take(&row, 1, sizeof(struct heading))) &&
		       dt_cursor__take(&row, heading_of(entry).size, 1)) {
			dt_map__set(&entries->by_key, heading_of(entry).key, (void *)entry);
			dt_vec__add(&entries->lasting, entry);
		}
	}
	entries->nr_rows = shelf->rows.count - first;
	entries->nr_saved = entries->lasting.count;
	return entries;
}

bool dt_shelf__find(struct dt_shelf *shelf, struct dt_entry_key key, struct dt_cursor *bytes)
{
	const u8 *entry = dt_map__get(&load(shelf, key.part)->by_key, key.hash);

	if (entry)
		*bytes = dt_cursor__new(entry + sizeof(struct heading), heading_of(entry).size,
					false);
	return entry;
}

void dt_shelf__add(struct dt_shelf *shelf, struct dt_entry_key key, const struct dt_text *bytes,
		   bool is_lasting)
{
	struct dt_shelf_entries *entries = load(shelf, key.part);
	u8 *entry = dt_arena__alloc(&shelf->arena, 1, sizeof(struct heading) + bytes->length);

	memcpy(entry, &(struct heading){ key.hash, bytes->length }, sizeof(struct heading));
	memcpy(entry + sizeof(struct heading), dt_text__get(bytes), bytes->length);
	dt_map__set(&entries->by_key, key.hash, entry);
	if (is_lasting)
		dt_vec__add(&entries->lasting, entry);
}

/* Those of the object and, in turn, of its libraries. Returns false if any is distrusted. */
static bool add_consultations(struct dt_shelf *own, struct dt_text *row)
{
	struct dt_map seen = { 0 };
	shelves reached = { 0 };
	size_t done = 0;
	bool ok;

	dt_vec__add(&reached, own);
	dt_map__set(&seen, (uintptr_t)own->object, own);
	for (; done < reached.count && reached.at[done] && !reached.at[done]->is_distrusted;
	     done++) {
		const struct dt_shelf *shelf = reached.at[done];

		for (size_t nth = 0; nth < shelf->libraries.count; nth++) {
			const struct dt_object *library = shelf->libraries.at[nth];
			struct consultation asked = { shelf->object->stamp, nth,
						      library ? library->stamp : 0 };

			dt_text__add_bytes(row, (char *)&asked, sizeof(asked));
			if (!library || dt_map__get(&seen, (uintptr_t)library))
				continue;
			dt_map__set(&seen, (uintptr_t)library, own);
			dt_vec__add(&reached, dt_cache__shelf(own->cache, library));
		}
	}
	dt_text__add_bytes(row, (char *)&(struct consultation){ 0 }, sizeof(struct consultation));
	ok = done == reached.count;
	dt_map__free(&seen);
	dt_vec__free(&reached);
	return ok;
}

static void save_part(struct dt_shelf *shelf, enum dt_shelf_part part)
{
	struct dt_shelf_entries *entries = &shelf->parts[part];
	bool replaces_all = entries->nr_rows >= MOST_ROWS;
	struct dt_text row = { 0 };

	if (entries->nr_saved < entries->lasting.count && add_consultations(shelf, &row)) {
		for (size_t i = replaces_all ? 0 : entries->nr_saved; i < entries->lasting.count;
		     i++) {
			const u8 *entry = entries->lasting.at[i];

			if (dt_map__get(&entries->by_key, heading_of(entry).key) == entry)
				dt_text__add_bytes(&row, (const char *)entry,
						   sizeof(struct heading) + heading_of(entry).size);
		}
		shelf->cache->store->write(shelf->cache->store, key_of(shelf, part), row,
					   replaces_all);
		row = (struct dt_text){ 0 };
		entries->nr_saved = entries->lasting.count;
		entries->nr_rows = replaces_all ? 1 : entries->nr_rows + 1;
	}
	dt_text__free(&row);
}

void dt_cache__save(struct dt_cache *cache)
{
	for (size_t i = 0; i < cache->all.count; i++) {
		for (enum dt_shelf_part part = 0; part < DT_SHELF_PARTS; part++)
			save_part(cache->all.at[i], part);
	}
}
