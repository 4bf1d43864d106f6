// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/maps.h"

/* What was found more forks up than this is remembered. */
#define FEW_FORKS 8

static void add_shared(struct maps *maps, u64 start, u64 last)
{
	maps->shared_start = maps->shared_last ? DT_MIN(maps->shared_start, start) : start;
	maps->shared_last = DT_MAX(maps->shared_last, last);
}

void maps__add(struct maps *maps, struct map map)
{
	if (map.shared_file)
		add_shared(maps, map.start, map.last);
	/* A live profile's records may come a little out of order. */
	if (maps->all.count)
		map.time = DT_MAX(map.time, dt_vec__last(&maps->all)->time);
	dt_vec__add(&maps->all, map);
}

static void free_index(struct map_index *index)
{
	dt_vec__free(&index->bounds);
	free(index->firsts);
	free(index->lists);
	*index = (struct map_index){ 0 };
}

static void find_bounds(struct maps *maps)
{
	struct map_index *index = &maps->index;
	size_t kept = 0;

	dt_vec_for_each(map, &maps->all) {
		dt_vec__add(&index->bounds, map->start);
		dt_vec__add(&index->bounds, map->last + 1);
	}
	dt_vec__sort_by_key(&index->bounds);
	dt_vec_for_each(bound, &index->bounds) {
		if (!kept || *bound != index->bounds.at[kept - 1])
			index->bounds.at[kept++] = *bound;
	}
	index->bounds.count = kept;
}

/* 0 before the first. */
static size_t leaf_of(const struct map_index *index, u64 address)
{
	size_t before = dt_vec__count_up_to(&index->bounds, address);

	return before ? index->bounds.count + before - 1 : 0;
}

/* With no lists yet, this counts. Then it fills each from its end. */
static void enter(struct map_index *index, size_t node, u32 number)
{
	if (index->lists)
		index->lists[--index->firsts[node]] = number;
	else
		index->firsts[node]++;
}

static void enter_all(struct maps *maps)
{
	for (u32 number = (u32)maps->all.count; number--;) {
		const struct map *map = &maps->all.at[number];
		size_t low = leaf_of(&maps->index, map->start),
		       high = map->last < map->start ? low : leaf_of(&maps->index, map->last) + 1;

		for (; low < high; low = (low + 1) / 2, high /= 2) {
			if (low % 2)
				enter(&maps->index, low, number);
			if (high % 2)
				enter(&maps->index, high - 1, number);
		}
	}
}

void maps__finish(struct maps *maps)
{
	struct map_index *index = &maps->index;
	size_t nodes;

	if (maps->parent && maps->parent->shared_last)
		add_shared(maps, maps->parent->shared_start, maps->parent->shared_last);
	if (index->nr_maps == maps->all.count)
		return;
	free_index(index);
	index->nr_maps = maps->all.count;
	find_bounds(maps);
	nodes = 2 * index->bounds.count;
	index->firsts = dt_zalloc(nodes + 1, sizeof(*index->firsts));
	enter_all(maps);
	for (size_t node = 1; node <= nodes; node++)
		index->firsts[node] += index->firsts[node - 1];
	index->lists = dt_zalloc(index->firsts[nodes], sizeof(*index->lists));
	enter_all(maps);
}

/* The last of a node's maps that was there at the time, or NULL. */
static const struct map *find_in_node(const struct maps *maps, size_t node, u64 time)
{
	const struct map_index *index = &maps->index;
	u32 low = index->firsts[node];

	for (u32 high = index->firsts[node + 1]; low < high;) {
		u32 middle = low + (high - low) / 2;

		if (maps->all.at[index->lists[middle]].time <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low > index->firsts[node] ? &maps->all.at[index->lists[low - 1]] : NULL;
}

static const struct map *find_own(const struct maps *maps, u64 address, u64 since, u64 time)
{
	const struct map *newest = NULL;

	for (size_t node = leaf_of(&maps->index, address); node; node /= 2) {
		const struct map *map = find_in_node(maps, node, time);

		if (map && (!newest || map > newest))
			newest = map;
	}
	return newest && newest->time >= since ? newest : NULL;
}

const struct map *maps__find(struct maps *maps, u64 address, u64 time)
{
	const struct maps *at = maps, *heir = NULL;
	const struct map *map = NULL;

	for (size_t forks = 0; at; forks++) {
		size_t execs = dt_vec__count_up_to(&at->exec_times, time);

		map = find_own(at, address, execs ? at->exec_times.at[execs - 1] : 0, time);
		if (map || execs || !at->parent) {
			if (forks > FEW_FORKS)
				dt_map__set(&maps->heirs, address, (void *)heir);
			break;
		}
		heir = dt_map__get(&at->heirs, address);
		if (!heir)
			heir = at;
		time = heir->fork_time;
		at = heir->parent;
	}
	return map;
}

const struct map *maps__find_shared(struct maps *maps, u64 address, u64 time)
{
	const struct map *map = address >= maps->shared_start && address <= maps->shared_last ?
					maps__find(maps, address, time) :
					NULL;

	return map && map->shared_file ? map : NULL;
}

void maps__free(struct maps *maps)
{
	dt_vec__free(&maps->all);
	free_index(&maps->index);
	dt_vec__free(&maps->exec_times);
	dt_map__free(&maps->heirs);
}
