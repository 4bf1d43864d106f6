// SPDX-License-Identifier: GPL-2.0-or-later
/* The containers and the cursor, against plain arrays. */
#include "properties.h"

#include "base/cursor.h"

#define ROUNDS 200
#define KEYS 300

struct record {
	u64 key, value;
};

/* Keys that differ only in their high bits, or are 0, are the hard ones. */
static u64 key_of(u64 number, unsigned int shift)
{
	return number << shift;
}

static void try_hash_tables(void)
{
	struct dt_table table = DT_TABLE(struct record, u64);
	unsigned int shift = (unsigned int)random_below(55);
	u64 last[KEYS] = { 0 }, order[KEYS], count = 0;
	struct dt_map map = { 0 };

	for (u64 step = 1, steps = random_below(KEYS * 3); step <= steps; step++) {
		u64 number = random_below(KEYS), key = key_of(number, shift);
		struct record *record = dt_table__findnew(&table, &key);

		CHECK(record->key == key && record->value == last[number]);
		if (!last[number])
			order[count++] = key;
		record->value = last[number] = step;
		dt_map__set(&map, key, &last[number]);
	}
	for (u64 number = 0; number < KEYS; number++) {
		u64 key = key_of(number, shift);
		struct record *record = dt_table__find(&table, &key);

		CHECK((record ? record->value : 0) == last[number]);
		CHECK(dt_map__get(&map, key) == (last[number] ? &last[number] : NULL));
	}
	CHECK(table.count == count && map.count == count);
	for (size_t i = 0; i < count; i++)
		CHECK(((struct record *)dt_table__at(&table, i))->key == order[i]);
	dt_table__free(&table);
	dt_map__free(&map);
}

static void try_sorting(void)
{
	unsigned int shift = (unsigned int)random_below(55);
	u64 probe = key_of(random_below(KEYS), shift), up_to = 0, sum = 0;
	DT_VEC(struct record) all = { 0 };

	for (u64 i = 0, count = random_below(1 << random_below(13)); i < count; i++) {
		dt_vec__add(&all, (struct record){ key_of(random_below(KEYS), shift), i });
		up_to += all.at[i].key <= probe;
		sum += dt_hash_mix(all.at[i].key, i);
	}
	dt_vec__sort_by_key(&all);
	dt_vec_for_each(r, &all) {
		CHECK(r == all.at || r[-1].key < r->key ||
		      (r[-1].key == r->key && r[-1].value < r->value));
		sum -= dt_hash_mix(r->key, r->value);
	}
	CHECK(!sum && dt_vec__count_up_to(&all, probe) == up_to);
	dt_vec__free(&all);
}

void test_containers(void)
{
	for (int i = 0; i < ROUNDS; i++) {
		try_hash_tables();
		try_sorting();
	}
}

static void try_cursor(void)
{
	size_t size = random_below(64), at = 0;
	u8 *bytes = dt_zalloc(size, 1);
	struct dt_cursor cursor = dt_cursor__new(bytes, size, random_below(2));
	bool has_overrun = false;

	for (size_t i = 0; i < size; i++)
		bytes[i] = (u8)random_below(256);
	for (int step = 0; step < 24; step++) {
		unsigned int width = 1U << random_below(4);
		u64 wanted = 0;

		has_overrun |= width > size - at;
		for (unsigned int i = 0; i < width && !has_overrun; i++)
			wanted = wanted << 8 | bytes[at + (cursor.swap ? i : width - 1 - i)];
		at = has_overrun ? size : at + width;
		CHECK((u64)dt_cursor__number(&cursor, width, false) == wanted);
		CHECK(cursor.overrun == has_overrun && dt_cursor__left(&cursor) == size - at);
	}
	free(bytes);
}

void test_cursor(void)
{
	for (int i = 0; i < ROUNDS; i++)
		try_cursor();
}
