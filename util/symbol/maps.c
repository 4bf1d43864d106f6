// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/maps.h"

void maps__add(struct maps *maps, struct map map)
{
	if (map.shared_file) {
		maps->shared_start =
			maps->shared_last ? DT_MIN(maps->shared_start, map.start) : map.start;
		maps->shared_last = DT_MAX(maps->shared_last, map.last);
	}
	map.serial = maps->all.count;
	dt_vec__add(&maps->all, map);
}

void maps__finish(struct maps *maps)
{
	u64 reach = 0;

	dt_vec__sort_by_key(&maps->all);
	dt_vec_for_each(map, &maps->all) {
		reach = DT_MAX(reach, map->last);
		map->reach = reach;
	}
}

static const struct map *find_own(const struct maps *maps, u64 address, u64 since, u64 time)
{
	const struct map *newest = NULL;

	for (size_t at = dt_vec__count_up_to(&maps->all, address);
	     at && maps->all.at[at - 1].reach >= address; at--) {
		const struct map *map = &maps->all.at[at - 1];

		if (address <= map->last && map->time >= since && map->time <= time &&
		    (!newest || map->serial > newest->serial))
			newest = map;
	}
	return newest;
}

const struct map *maps__find(const struct maps *maps, u64 address, u64 time)
{
	for (; maps; time = maps->fork_time, maps = maps->parent) {
		size_t execs = dt_vec__count_up_to(&maps->exec_times, time);
		const struct map *map =
			find_own(maps, address, execs ? maps->exec_times.at[execs - 1] : 0, time);

		if (map || execs)
			return map;
	}
	return NULL;
}

const struct map *maps__find_shared(const struct maps *maps, u64 address, u64 time)
{
	const struct maps *own = maps;
	const struct map *map;

	while (own && (address < own->shared_start || address > own->shared_last))
		own = own->parent;
	map = own ? maps__find(maps, address, time) : NULL;
	return map && map->shared_file ? map : NULL;
}

void maps__free(struct maps *maps)
{
	dt_vec__free(&maps->all);
	dt_vec__free(&maps->exec_times);
}
