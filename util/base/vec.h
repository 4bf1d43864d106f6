/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Growable arrays of any type. A zeroed one is empty. Adding may move the elements. */
#pragma once

#include "base/arena.h"

#define DT_VEC(type)                    \
	struct {                        \
		type *at;               \
		size_t count, capacity; \
	}

#define dt_vec__reserve(vec, wanted)                                                              \
	((size_t)(wanted) > (vec)->capacity ?                                                     \
		 (void)((vec)->capacity = DT_MAX((size_t)(wanted), (vec)->capacity * 2 + 8),      \
			(vec)->at = dt_realloc((vec)->at, (vec)->capacity, sizeof(*(vec)->at))) : \
		 (void)0)

/* Appends an element, given as a value or as a compound literal. */
#define dt_vec__add(vec, ...)                                \
	do {                                                 \
		__typeof__(*(vec)->at) added_ = __VA_ARGS__; \
		dt_vec__reserve(vec, (vec)->count + 1);      \
		(vec)->at[(vec)->count++] = added_;          \
	} while (0)

#define dt_vec__last(vec) (&(vec)->at[(vec)->count - 1])

#define dt_vec__free(vec) (free((vec)->at), memset(vec, 0, sizeof(*(vec))))

/* Yields a copy of the elements in the arena, and frees the vector. */
#define dt_vec__move_to(vec, arena)                                                                \
	({                                                                                         \
		void *moved_ = dt_arena__copy(arena, (vec)->at, (vec)->count, sizeof(*(vec)->at)); \
		dt_vec__free(vec);                                                                 \
		moved_;                                                                            \
	})

#define dt_vec__sort(vec, compare) \
	((vec)->count > 1 ? qsort((vec)->at, (vec)->count, sizeof(*(vec)->at), compare) : (void)0)

#define dt_vec_for_each(item, vec)                                                              \
	for (__typeof__(*(vec)->at) *item = (vec)->at; item && item < (vec)->at + (vec)->count; \
	     item++)

/*
 * For arrays whose elements begin with a u64 key: a stable sort by that key, and the number of
 * elements whose key is at most `key`.
 */
void dt_sort_by_key(void *array, size_t count, size_t size);

static inline size_t dt_count_up_to(const void *array, size_t count, size_t size, u64 key)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const u64 *)((const char *)array + middle * size) <= key)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

#define dt_vec__sort_by_key(vec) dt_sort_by_key((vec)->at, (vec)->count, sizeof(*(vec)->at))
#define dt_vec__count_up_to(vec, key) \
	dt_count_up_to((vec)->at, (vec)->count, sizeof(*(vec)->at), key)
