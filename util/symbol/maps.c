// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/maps.h"

void maps__add(struct maps *maps, struct map map)
{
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

void maps__free(struct maps *maps)
{
	dt_vec__free(&maps->all);
	dt_vec__free(&maps->exec_times);
}
