// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/vec.h"

#define DIGIT_BITS 11
#define DIGITS (1u << DIGIT_BITS)
#define SMALL_ARRAY 256

struct keyed {
	u64 key;
	size_t index;
};

static void insertion_sort(struct keyed *keys, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct keyed moved = keys[i];
		size_t at = i;

		for (; at && keys[at - 1].key > moved.key; at--)
			keys[at] = keys[at - 1];
		keys[at] = moved;
	}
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

/* Moves one word of all elements at a time, so that `spare` can be small, and no load waits for
 * another. */
static void permute(char *array, const struct keyed *order, u64 *spare, size_t count, size_t size)
{
	for (char *column = array; column < array + size; column += sizeof(*spare)) {
		for (size_t i = 0; i < count; i++)
			memcpy(&spare[i], column + order[i].index * size, sizeof(*spare));
		for (size_t i = 0; i < count; i++)
			memcpy(column + i * size, &spare[i], sizeof(*spare));
	}
}

void dt_sort_by_key(void *array, size_t count, size_t size)
{
	struct keyed *keys, *sorted;
	bool in_order = true;
	u64 varying = 0;

	for (size_t i = 1; i < count; i++) {
		in_order &= key_at(array, i - 1, size) <= key_at(array, i, size);
		varying |= key_at(array, i - 1, size) ^ key_at(array, i, size);
	}
	if (in_order)
		return;
	sorted = keys = dt_realloc(NULL, 2 * count, sizeof(*keys));
	for (size_t i = 0; i < count; i++)
		keys[i] = (struct keyed){ key_at(array, i, size), i };
	if (count < SMALL_ARRAY)
		insertion_sort(keys, count);
	else
		sorted = radix_sort(keys, keys + count, count, varying);
	permute(array, sorted, (u64 *)(sorted == keys ? keys + count : keys), count, size);
	free(keys);
}
