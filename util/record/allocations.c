// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/allocations.h"

#define MAX_OBJECT_SIZE (4 << 20) /* kmalloc's limit */
#define LOWEST_OBJECT 4096	  /* below it are NULL and the pointer for no bytes */

void allocations__add(struct allocations *allocations, const struct tracepoint *tracepoint,
		      struct dt_cursor *raw, u64 time)
{
	const char *cache = tracepoint__string(tracepoint, TRACE_CACHE_NAME, raw);
	struct allocation event = {
		.start = tracepoint__number(tracepoint, TRACE_POINTER, raw),
		.time = time,
		.size = tracepoint__number(tracepoint, TRACE_BYTES, raw),
		.site = tracepoint__number(tracepoint, TRACE_CALL_SITE, raw),
		.cache = cache ? dt_map__intern(&allocations->names, &allocations->arena, cache) :
				 NULL,
	};

	allocations->has_frees |= tracepoint->kind == TRACE_FREE;
	if (event.start >= LOWEST_OBJECT && event.size <= MAX_OBJECT_SIZE)
		dt_vec__add(&allocations->all, event);
}

static int compare_events(const void *left, const void *right)
{
	const struct allocation *a = left, *b = right;

	if (a->start != b->start)
		return DT_COMPARE(a->start, b->start);
	return a->time != b->time ? DT_COMPARE(a->time, b->time) : DT_COMPARE(a->size, b->size);
}

void allocations__finish(struct allocations *allocations)
{
	struct allocation *previous = NULL;
	u64 reach = 0;

	dt_vec__sort(&allocations->all, compare_events);
	dt_vec_for_each(event, &allocations->all) {
		/* Most kernels name the cache only when the object is freed. */
		if (previous && previous->start == event->start && !event->size && !previous->cache)
			previous->cache = event->cache;
		event->reach = reach = DT_MAX(reach, event->start + event->size);
		previous = event;
	}
}

/* The last event up to the time. The events [first, end) share an address. */
static const struct allocation *last_until(const struct allocation *first,
					   const struct allocation *end, u64 time)
{
	size_t count = dt_count_up_to(&first->time, (size_t)(end - first), sizeof(*first), time);

	return count ? first + count - 1 : NULL;
}

const struct allocation *allocations__find(const struct allocations *allocations, u64 address,
					   u64 time)
{
	const struct allocation *all = allocations->all.at, *newest = NULL;
	size_t end = dt_vec__count_up_to(&allocations->all, address);

	while (end && all[end - 1].reach > address) {
		size_t first = dt_count_up_to(all, end, sizeof(*all), all[end - 1].start - 1);
		const struct allocation *event = last_until(all + first, all + end, time);

		if (event && address - event->start < event->size &&
		    (!newest || event->time > newest->time))
			newest = event;
		end = first;
	}
	return newest;
}

void allocations__free(struct allocations *allocations)
{
	dt_vec__free(&allocations->all);
	dt_map__free(&allocations->names);
	dt_arena__free(&allocations->arena);
}
