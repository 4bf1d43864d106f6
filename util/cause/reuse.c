// SPDX-License-Identifier: GPL-2.0-or-later
/* Whether the cache lines of an access can stay in the first cache, with all else that its loop
 * touches. */
#include "cause/evidence.h"

#define FEW_MEMORY_SAMPLES 3
/* So many addresses with no repeat are no chance, if they also lie far apart. */
#define FEW_DISTINCT 4
/* An access with fewer lines than one part in this many of the cache keeps them, whatever its loop
 * does. */
#define SMALL_PART 8
#define ROW_PARTS 16
/* Only heavier instructions are worth the search for a pitch. */
#define MIN_PITCH_PERCENT 2.0

struct group_key {
	const void *owner; /* a path or an object */
	u64 loop;
};

struct group {
	struct group_key key;
	bool is_measured, has_motion;
	struct footprint footprint;
	struct motion motion;
};

/* All accesses, by path or by loop. */
struct pool {
	struct dt_table groups;
	struct access_groups accesses;
	struct group_key (*key_of)(const struct evidence *e);
};

static struct group_key key_of_path(const struct evidence *e)
{
	return (struct group_key){ e->key.path->kind >= DT_PATH_LOCAL ? e->key.path : NULL, 0 };
}

static struct group_key key_of_loop(const struct evidence *e)
{
	const struct dt_surroundings *around = evidence__surroundings(e);

	return (struct group_key){ around->is_in_loop ? e->key.dso : NULL,
				   e->key.address + (u64)(s64)around->loop };
}

static struct pool group_by(const struct evidences *evidences, const struct profile *profile,
			    struct group_key (*key_of)(const struct evidence *e))
{
	struct pool pool = { DT_TABLE(struct group, struct group_key), .key_of = key_of };
	DT_SCOPED u32 *group_of_hit = dt_zalloc(profile->hits.count + 1, sizeof(*group_of_hit));

	dt_vec_for_each(hit, &profile->hits) {
		struct group_key key = key_of(evidences__of_hit(evidences, profile, hit));

		group_of_hit[hit - profile->hits.at] =
			key.owner ? dt_table__number(&pool.groups, &key) : 0;
	}
	pool.accesses = access_groups__make(&profile->accesses, group_of_hit, pool.groups.count);
	return pool;
}

static struct footprint footprint_of_group(struct pool *pool, const struct evidence *e,
					   u64 line_size)
{
	struct group_key key = pool->key_of(e);
	struct group *group = dt_table__find(&pool->groups, &key);

	if (!group)
		return (struct footprint){ 0 };
	if (!group->is_measured)
		group->footprint = footprint__of(
			access_groups__at(&pool->accesses, dt_table__index(&pool->groups, group)),
			line_size);
	group->is_measured = true;
	return group->footprint;
}

/* It follows footprint_of_group(). */
static struct motion motion_of_group(struct pool *pool, const struct evidence *e,
				     const struct profile *profile)
{
	struct group_key key = pool->key_of(e);
	struct group *group = dt_table__find(&pool->groups, &key);

	if (!group)
		return (struct motion){ 0 };
	if (!group->has_motion)
		group->motion = motion__of(
			profile,
			access_groups__at(&pool->accesses, dt_table__index(&pool->groups, group)),
			&group->footprint, 0);
	group->has_motion = true;
	return (struct motion){ .is_sequential = group->motion.is_sequential };
}

static bool repeats_much(const struct footprint *footprint)
{
	return footprint->samples && footprint->nr_lines * 2 <= footprint->samples;
}

static enum reuse judge(const struct evidence *e, const struct footprint *of_loop,
			const struct hardware *hardware)
{
	const struct footprint *own = &e->footprint;
	u64 room = hardware->first_cache / hardware->line,
	    lines = own->hot_lines * DT_MAX(evidence__surroundings(e)->nr_lines, 1);

	if (e->levels.samples >= FEW_MEMORY_SAMPLES || (e->levels.samples && !e->samples))
		return e->levels.beyond_first * 2 > e->levels.latency ? REUSE_SELDOM : REUSE_OFTEN;
	if (own->hot_lines * SMALL_PART >= room && DT_MAX(lines, of_loop->hot_lines) > room)
		return REUSE_SELDOM;
	if (own->samples >= FEW_DISTINCT &&
	    (own->samples - own->nr_lines) * SMALL_PART <= own->samples &&
	    own->least_pages * 2 > own->least_lines &&
	    own->last - own->first > hardware->second_cache)
		return REUSE_SELDOM;
	return repeats_much(own) || own->used ? REUSE_OFTEN : REUSE_UNKNOWN;
}

/* Memory samples tell of all data in their cache lines, also where they are on another member. */
static struct dt_map find_missed_lines(const struct profile *profile, u64 line_size)
{
	struct dt_map missed = { 0 };

	dt_vec_for_each(access, &profile->accesses.all) {
		if (data_source__served_by(profile__hit_of(profile, access)->key.data_src) >
		    LEVEL_L1)
			dt_map__set(&missed,
				    dt_hash_mix(access->space, access->address / line_size),
				    (void *)access);
	}
	return missed;
}

static bool is_seen_to_miss(const struct evidence *e, const struct dt_map *missed, u64 line_size)
{
	size_t count = 0;

	for (size_t i = 0; missed->count && i < e->accesses.count; i++)
		count += dt_map__get(missed, dt_hash_mix(e->accesses.at[i]->space,
							 e->accesses.at[i]->address / line_size)) !=
			 NULL;
	return count * 2 > e->accesses.count;
}

/* A member of each element is always at one place in a step. Columns are all over a row. */
static bool covers_rows(const struct evidence *e, u64 line_size)
{
	u64 step = evidence__step(e), parts = 0;

	for (size_t i = 0; step >= 2 * line_size && evidence__surroundings(e)->outer_loop &&
			   i < e->accesses.count;
	     i++)
		parts |= (u64)1 << (e->accesses.at[i]->address % step * ROW_PARTS / step);
	return __builtin_popcountll(parts) * 4 >= 3 * ROW_PARTS;
}

static u64 pitch_unit(const struct evidence *e, const struct usage *usage)
{
	const struct dt_surroundings *around = evidence__surroundings(e);

	if (usage__percent(usage, e->sum) < MIN_PITCH_PERCENT || evidence__step(e) ||
	    (e->key.path->kind == DT_PATH_MEMBER && !strstr(e->key.path->name, "[]") &&
	     evidence__pattern(e) != DT_PATTERN_INDEXED && !around->step) ||
	    (!around->step &&
	     (around->origin == DT_ORIGIN_AHEAD || around->origin == DT_ORIGIN_CARRIED)))
		return 0;
	return DT_MIN(DT_MAX(e->location->answer.size, 1), 4);
}

/* An access that has no addresses goes where the samples of the load of its pointer went next. */
static struct access_list find_loaded_addresses(const struct evidences *evidences,
						const struct dt_map *loaders,
						const struct evidence *e)
{
	const struct dt_addressing *addressing = dt_answer__addressing(&e->location->answer);
	const struct evidence *loader =
		addressing->pattern == DT_PATTERN_LOADED && addressing->address_loads[0] &&
				!addressing->address_loads[1] ?
			dt_map__get(loaders,
				    evidence__key_of_code(e, addressing->address_loads[0])) :
			NULL;

	return loader ? access_groups__at(&evidences->next_steps,
					  dt_table__index(&evidences->all, loader)) :
			(struct access_list){ 0 };
}

/* Pointers that differ were in different words. */
static bool loads_many_pointers(struct access_list loaded, const struct hardware *hardware)
{
	return footprint__of(loaded, hardware->line).hot_lines * DT_POINTER_SIZE >
	       hardware->first_cache;
}

/* The kernel's data is no part of it. */
static u64 find_total(const struct profile *profile, u64 line_size)
{
	DT_SCOPED DT_VEC(const struct access *) all = { 0 };

	dt_vec_for_each(access, &profile->accesses.all) {
		if (access->space != KERNEL_SPACE)
			dt_vec__add(&all, access);
	}
	return footprint__of((struct access_list){ all.at, all.count }, line_size).span;
}

void evidences__find_reuse(struct evidences *evidences, const struct usage *usage)
{
	const struct profile *profile = usage->profile;
	struct pool paths = group_by(evidences, profile, key_of_path),
		    loops = group_by(evidences, profile, key_of_loop);
	u64 line_size = evidences->hardware.line;
	DT_SCOPED_MAP loaders = { 0 }, missed = find_missed_lines(profile, line_size);

	evidences->accesses =
		access_groups__make(&profile->accesses, evidences->of_hit, evidences->all.count);
	evidences->next_steps =
		access_groups__make(&profile->next_steps, evidences->of_hit, evidences->all.count);
	dt_table_for_each(struct evidence, e, &evidences->all) {
		if (access_groups__at(&evidences->next_steps, dt_table__index(&evidences->all, e))
			    .count)
			dt_map__set(&loaders, evidence__key_of_code(e, 0), e);
	}
	for (size_t i = 0; i < evidences->all.count; i++) {
		struct evidence *e = dt_table__at(&evidences->all, i);
		struct access_list steps = access_groups__at(&evidences->next_steps, i), own;
		struct footprint of_loop;

		if (e->stall == STALL_NO)
			continue;
		e->accesses = access_groups__at(&evidences->accesses, i);
		own = steps.count > e->accesses.count && evidence__pattern(e) == DT_PATTERN_CHASED ?
			      steps :
			      e->accesses;
		if (!own.count)
			own = find_loaded_addresses(evidences, &loaders, e);
		e->footprint = footprint__of(own, line_size);
		if (e->footprint.samples >= FEW_ADDRESSES)
			e->motion = motion__of(profile, own, &e->footprint, pitch_unit(e, usage));
		else if (!repeats_much(&e->footprint) &&
			 footprint_of_group(&paths, e, line_size).samples > e->footprint.samples)
			e->footprint = footprint_of_group(&paths, e, line_size);
		if (covers_rows(e, line_size))
			e->motion = (struct motion){ .pitch = evidence__step(e) };
		if (e->footprint.samples > own.count && !e->motion.pitch)
			e->motion = motion_of_group(&paths, e, profile);
		of_loop = footprint_of_group(&loops, e, line_size);
		e->reuse = judge(e, &of_loop, &evidences->hardware);
		if (e->reuse == REUSE_OFTEN && !e->levels.samples &&
		    is_seen_to_miss(e, &missed, line_size))
			e->reuse = REUSE_UNKNOWN;
		else if (e->reuse == REUSE_UNKNOWN &&
			 loads_many_pointers(steps, &evidences->hardware))
			e->reuse = REUSE_SELDOM;
		if (e->footprint.used && (of_loop.used || !of_loop.samples))
			e->used = DT_MAX(e->footprint.used *
						 DT_MAX(evidence__surroundings(e)->nr_lines, 1),
					 of_loop.used);
	}
	evidences->span = find_total(profile, line_size);
	dt_table__free(&paths.groups);
	dt_table__free(&loops.groups);
	access_groups__free(&paths.accesses);
	access_groups__free(&loops.accesses);
}
