// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/motion.h"

#include <math.h>

/* In nanoseconds. Samples further apart are not of one run of a loop. */
#define MAX_PAUSE 2500000
#define MIN_MOVES 16
/* What no core reads, in bytes a nanosecond. */
#define FASTEST 100
#define MIN_PITCH 128
#define MAX_PITCH (128 << 10)
/* With fewer moves, one of so many pitches would fit by chance. */
#define MIN_PITCH_MOVES 32
#define MAX_PITCH_MOVES 128

struct move {
	u64 size; /* the sort key: of the distance */
	s64 distance;
	u64 time;
};

typedef DT_VEC(struct move) moves;

struct timed {
	u64 time; /* the sort key */
	const struct access *access;
};

static moves find_moves(const struct profile *profile, struct access_list accesses, u64 most_pause)
{
	DT_SCOPED DT_VEC(struct timed) by_time = { 0 };
	DT_SCOPED_MAP last_of_thread = { 0 };
	moves found = { 0 };

	for (size_t i = 0; i < accesses.count; i++)
		dt_vec__add(&by_time, (struct timed){ accesses.at[i]->time, accesses.at[i] });
	dt_vec__sort_by_key(&by_time);
	dt_vec_for_each(each, &by_time) {
		u64 thread = (uintptr_t)profile__hit_of(profile, each->access)->key.thread;
		const struct access *last = dt_map__get(&last_of_thread, thread);

		if (last && last->space == each->access->space &&
		    each->time - last->time - 1 < most_pause)
			dt_vec__add(&found,
				    (struct move){ 0, (s64)(each->access->address - last->address),
						   each->time - last->time });
		dt_map__set(&last_of_thread, thread, (void *)each->access);
	}
	return found;
}

/* Whether at least 85 in 100 of those that move do so in the same direction. */
static bool is_one_way(size_t up, size_t down)
{
	return up + down >= MIN_MOVES && DT_MIN(up, down) * 100 <= 15 * (up + down);
}

/*
 * A sweep starts over at its end, so a move is taken the short way around. If a pass takes about
 * two samples, that has no direction, but then all moves are about as long.
 */
static void find_direction(struct motion *motion, moves *all, const struct footprint *footprint)
{
	double extent = (double)(footprint->last - footprint->first + 1), x = 0, y = 0;
	size_t up = 0, down = 0, local = 0;
	const struct move *usual;

	dt_vec_for_each(move, all) {
		double part = remainder((double)move->distance / extent, 1);

		up += part > 0;
		down += part < 0;
		local += fabs(part) < 0.25;
		x += cos(2 * M_PI * part);
		y += sin(2 * M_PI * part);
		move->size = (u64)(fabs(part) * extent * 1e9 / (double)move->time);
	}
	motion->is_sequential = (up + down) * 2 >= all->count &&
				(is_one_way(up, down) || (local * 4 < all->count &&
							  hypot(x, y) > 0.7 * (double)all->count));
	dt_vec__sort_by_key(all);
	usual = &all->at[all->count / 2];
	if (motion->is_sequential && footprint->span > FASTEST * usual->time)
		motion->rate = (double)usual->size;
}

/*
 * Down a column, an address is start + row * pitch + column * size. From one sample to the next the
 * row is any, and the column has gone on by about the same number. So each distance leaves about
 * the same rest, and that has a direction. Members of objects that are `pitch` apart leave rests
 * with none.
 */
static bool fits_pitch(const moves *all, u64 pitch)
{
	/* A rest is in parts of 2^64 of the pitch, so the rows drop out of a product. */
	u64 per_byte = UINT64_MAX / pitch, before = 0;
	size_t up = 0, down = 0, misses = 0;

	for (size_t i = 0; i < all->count; i++) {
		u64 rest = (u64)all->at[i].distance * per_byte;

		misses += i && rest - before + UINT64_MAX / 8 > UINT64_MAX / 4;
		if (misses > 2 + i / 4)
			return false;
		up += (s64)rest > (s64)(per_byte / 2);
		down += (s64)rest < -(s64)(per_byte / 2);
		before = rest;
	}
	return is_one_way(up, down);
}

static u64 find_pitch(moves *all, u64 unit)
{
	DT_SCOPED moves sorted = { 0 };
	u64 spread;

	all->count = DT_MIN(all->count, MAX_PITCH_MOVES);
	dt_vec_for_each(move, all)
		dt_vec__add(&sorted, (struct move){ .size = (u64)move->distance ^ (u64)1 << 63 });
	if (sorted.count < MIN_PITCH_MOVES)
		return 0;
	/* Distances that are all alike leave the same rest whatever the pitch. */
	dt_vec__sort_by_key(&sorted);
	spread = sorted.at[sorted.count * 2 / 3].size - sorted.at[sorted.count / 3].size;
	for (u64 pitch = DT_MIN(spread / 8, MAX_PITCH) / unit * unit; pitch >= MIN_PITCH;
	     pitch -= unit) {
		if (fits_pitch(all, pitch))
			return pitch;
	}
	return 0;
}

struct motion motion__of(const struct profile *profile, struct access_list accesses,
			 const struct footprint *footprint, u64 pitch_unit)
{
	DT_SCOPED moves all = find_moves(profile, accesses, MAX_PAUSE);
	struct motion motion = { 0 };

	/* Samples that are far apart still show a sweep that is slow. */
	if (all.count < MIN_PITCH_MOVES) {
		dt_vec__free(&all);
		all = find_moves(profile, accesses, UINT64_MAX - 1);
		pitch_unit = 0;
	}
	if (all.count < MIN_MOVES)
		return motion;
	if (pitch_unit)
		motion.pitch = find_pitch(&(moves){ all.at, all.count, all.capacity }, pitch_unit);
	if (!motion.pitch)
		find_direction(&motion, &all, footprint);
	return motion;
}
