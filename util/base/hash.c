// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/hash.h"

struct dt_map_slot {
	u64 key;
	void *value;
};

u64 dt_hash_bytes(u64 hash, const char *text, size_t length)
{
	u64 word;

	for (; length >= sizeof(word); length -= sizeof(word), text += sizeof(word)) {
		memcpy(&word, text, sizeof(word));
		hash = dt_hash_mix(hash, word);
	}
	for (word = 1; length; length--)
		word = word << 8 | (u8)*text++;
	return dt_hash_mix(hash, word);
}

static struct dt_map_slot *map_slot(const struct dt_map *map, u64 key)
{
	size_t mask = map->capacity - 1, at = (size_t)(key * 0x9e3779b97f4a7c15 >> 32) & mask;

	while (map->slots[at].value && map->slots[at].key != key)
		at = (at + 1) & mask;
	return &map->slots[at];
}

void *dt_map__get(const struct dt_map *map, u64 key)
{
	return map->count ? map_slot(map, key)->value : NULL;
}

void dt_map__set(struct dt_map *map, u64 key, void *value)
{
	struct dt_map_slot *slot;

	if (map->count * 2 >= map->capacity) {
		struct dt_map old = *map;

		map->capacity = old.capacity ? old.capacity * 2 : 16;
		map->slots = dt_zalloc(map->capacity, sizeof(*map->slots));
		for (size_t i = 0; i < old.capacity; i++) {
			if (old.slots[i].value)
				*map_slot(map, old.slots[i].key) = old.slots[i];
		}
		free(old.slots);
	}
	slot = map_slot(map, key);
	map->count += !slot->value;
	*slot = (struct dt_map_slot){ key, value };
}

const char *dt_map__intern(struct dt_map *map, struct dt_arena *arena, const char *text)
{
	u64 key = dt_hash_text(0, text);
	char *known;

	while ((known = dt_map__get(map, key)) && strcmp(known, text) != 0)
		key++;
	if (!known) {
		known = dt_arena__strndup(arena, text, SIZE_MAX);
		dt_map__set(map, key, known);
	}
	return known;
}

void dt_map__free(struct dt_map *map)
{
	free(map->slots);
	*map = (struct dt_map){ 0 };
}

static bool is_same_key(const char *a, const char *b, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(u64)) {
		if (memcmp(a + at, b + at, sizeof(u64)) != 0)
			return false;
	}
	return true;
}

/* With the hash here, neither a look-up nor growing has to touch other keys' records. */
struct dt_table_slot {
	u32 hash;
	u32 number; /* 1 + the index of a record, or 0 */
};

/* The words do not wait for each other. */
static u32 hash_key(const char *key, size_t size)
{
	u64 sum = 0, word;

	for (size_t at = 0; at < size; at += sizeof(word)) {
		memcpy(&word, key + at, sizeof(word));
		sum += dt_hash_mix(at * 0xd6e8feb86659fd93, word);
	}
	return (u32)(dt_hash_mix(0, sum) >> 32);
}

static struct dt_table_slot *table_slot(const struct dt_table *table, const void *key, u32 hash)
{
	for (size_t at = hash;; at++) {
		struct dt_table_slot *slot = &table->slots[at & (table->capacity * 2 - 1)];

		if (!slot->number ||
		    (slot->hash == hash &&
		     is_same_key(dt_table__at(table, slot->number - 1), key, table->key_size)))
			return slot;
	}
}

static void table_grow(struct dt_table *table)
{
	size_t capacity = table->capacity ? table->capacity * 2 : 64, mask = capacity * 2 - 1;
	struct dt_table_slot *slots;

	table->records = dt_realloc(table->records, capacity, table->record_size);
	slots = dt_zalloc(capacity * 2, sizeof(*slots));
	for (size_t i = 0; i < table->capacity * 2; i++) {
		size_t at = table->slots[i].hash;

		if (!table->slots[i].number)
			continue;
		while (slots[at & mask].number)
			at++;
		slots[at & mask] = table->slots[i];
	}
	free(table->slots);
	table->slots = slots;
	table->capacity = capacity;
}

void *dt_table__findnew(struct dt_table *table, const void *key)
{
	u32 hash = hash_key(key, table->key_size);
	struct dt_table_slot *slot;

	if (table->count == table->capacity)
		table_grow(table);
	slot = table_slot(table, key, hash);
	if (!slot->number) {
		void *record = dt_table__at(table, table->count++);

		memcpy(memset(record, 0, table->record_size), key, table->key_size);
		*slot = (struct dt_table_slot){ hash, (u32)table->count };
	}
	return dt_table__at(table, slot->number - 1);
}

void *dt_table__find(const struct dt_table *table, const void *key)
{
	u32 found =
		table->count ? table_slot(table, key, hash_key(key, table->key_size))->number : 0;

	return found ? dt_table__at(table, found - 1) : NULL;
}

void dt_table__free(struct dt_table *table)
{
	free(table->records);
	free(table->slots);
	*table =
		(struct dt_table){ .key_size = table->key_size, .record_size = table->record_size };
}
