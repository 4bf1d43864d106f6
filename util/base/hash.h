/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Two hash tables. Neither deletes, and neither's order depends on addresses.
 *
 * A dt_map takes a number to a pointer. A dt_table holds records that begin with a key of whole
 * 64-bit words (so without padding), in the order in which they were added.
 */
#pragma once

#include "base/arena.h"

static inline u64 dt_hash_mix(u64 hash, u64 word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	return (hash ^ hash >> 29) + 0x632be59bd9b4e019;
}

u64 dt_hash_bytes(u64 hash, const char *text, size_t length);

static inline u64 dt_hash_text(u64 hash, const char *text)
{
	return dt_hash_bytes(hash, text, strlen(text));
}

struct dt_map {
	struct dt_map_slot *slots;
	size_t count, capacity;
};

void *dt_map__get(const struct dt_map *map, u64 key);
/* `value` is not NULL. It replaces an earlier one. */
void dt_map__set(struct dt_map *map, u64 key, void *value);
/* The one copy of a text among those in the map; a new one is made in the arena. */
const char *dt_map__intern(struct dt_map *map, struct dt_arena *arena, const char *text);
void dt_map__free(struct dt_map *map);
#define DT_SCOPED_MAP __attribute__((cleanup(dt_map__free))) struct dt_map

struct dt_table {
	char *records;
	struct dt_table_slot *slots;
	size_t count, capacity;
	size_t key_size, record_size;
};

#define DT_KEY_SIZE(type)                                                       \
	(sizeof(type) + 0 * sizeof(struct {                                     \
				_Static_assert(sizeof(type) % sizeof(u64) == 0, \
					       "a key is read in whole words"); \
				char unused;                                    \
			}))
#define DT_TABLE(record_type, key_type) \
	((struct dt_table){ .key_size = DT_KEY_SIZE(key_type), .record_size = sizeof(record_type) })

/* The record with this key; a new one is zero after the key. Adding may move the records. */
void *dt_table__findnew(struct dt_table *table, const void *key) __attribute__((returns_nonnull));
void *dt_table__find(const struct dt_table *table, const void *key);
void dt_table__free(struct dt_table *table);
#define DT_SCOPED_TABLE __attribute__((cleanup(dt_table__free))) struct dt_table

static inline void *dt_table__at(const struct dt_table *table, size_t index)
{
	return table->records + index * table->record_size;
}

static inline size_t dt_table__index(const struct dt_table *table, const void *record)
{
	return (size_t)((const char *)record - table->records) / table->record_size;
}

/* 1 + the index of the record with this key, which is added if it is new. So 0 can stand for none.
 */
static inline u32 dt_table__number(struct dt_table *table, const void *key)
{
	return (u32)dt_table__index(table, dt_table__findnew(table, key)) + 1;
}

#define dt_table_for_each(type, item, table)        \
	for (type *item = (type *)(table)->records; \
	     item && item < (type *)(table)->records + (table)->count; item++)

/* After this, the table is only a list: no look-up works. */
static inline void dt_table__sort(struct dt_table *table,
				  int (*compare)(const void *, const void *))
{
	if (table->count)
		qsort(table->records, table->count, table->record_size, compare);
}
