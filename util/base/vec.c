// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/vec.h"

#define DIGIT_BITS 11
#define DIGITS (1u << DIGIT_BITS)
#define SMALL_ARRAY 256

struct keyed {
	u64 key;
	size_t index;
};

static int compare_keyed(const void *left, const void *right)
{
	const struct keyed *a = left, *b = right;

	return a->key != b->key ? DT_COMPARE(a->key, b->key) : DT_COMPARE(a->index, b->index);
}

/* Addresses share most of their bits, so only the digits in `varying` cost a pass. */
static struct keyed *radix_sort(struct keyed *from, struct keyed *to, size_t count, u64 varying)
{
	for (unsigned int shift = 0; shift < 64; shift += DIGIT_BITS) {
		size_t starts[DIGITS + 1] = { 0 };
		struct keyed *filled = to;

		if (!(varying >> shift & (DIGITS - 1)))
			continue;
		for (size_t i = 0; i < count; i++)
			starts[(from[i].key >> shift & (DIGITS - 1)) + 1]++;
		for (size_t i = 1; i < DIGITS; i++)
			starts[i] += starts[i - 1];
		for (size_t i = 0; i < count; i++)
			to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
		to = from;
		from = filled;
	}
	return from;
}

static u64 key_at(const char *array, size_t index, size_t size)
{
	return *(const u64 *)(array + index * size);
}

void dt_sort_by_key(void *array, size_t count, size_t size)
{
	struct keyed *keys, *sorted;
	bool in_order = true;
	u64 varying = 0;
	char *copy;

	for (size_t i = 1; i < count; i++) {
		in_order &= key_at(array, i - 1, size) <= key_at(array, i, size);
		varying |= key_at(array, i - 1, size) ^ key_at(array, i, size);
	}
	if (in_order)
		return;
	sorted = keys = dt_zalloc(2 * count, sizeof(*keys));
	for (size_t i = 0; i < count; i++)
		keys[i] = (struct keyed){ key_at(array, i, size), i };
	if (count < SMALL_ARRAY)
		qsort(keys, count, sizeof(*keys), compare_keyed);
	else
		sorted = radix_sort(keys, keys + count, count, varying);
	copy = memcpy(dt_realloc(NULL, count, size), array, count * size);
	for (size_t i = 0; i < count; i++)
		memcpy((char *)array + i * size, copy + sorted[i].index * size, size);
	free(copy);
	free(keys);
}
