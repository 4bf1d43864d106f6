// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/difference.h"

#include "hist/path-usage.h"

#include <math.h>

/* In standard deviations: chance goes beyond it about once in a hundred times. */
#define NOISE 2.6

/* One recording may know a struct by a typedef, and the other by its tag. */
static const char *matching_name(const struct type_usage *type)
{
	struct dt_type *body = type->type ? dt_type__body(type->type) : NULL;

	return body && dt_type__is_aggregate(body) && body->tag ? dt_type__name(body) : type->name;
}

/* Without the width of a bit-field. A type with no fields is told apart by nothing. */
static u64 field_key(u64 type_key, const struct field_usage *field)
{
	for (const char *at = field->name; at && *at && *at != ':'; at++)
		type_key = dt_hash_mix(type_key, (u8)*at);
	return dt_hash_mix(type_key, 0);
}

static void count(struct measure *measure, const struct usage *usage, struct heat heat, u64 offset)
{
	measure->offset = measure->is_sampled ? measure->offset : offset;
	measure->is_sampled = true;
	measure->samples += heat.samples;
	measure->period += heat.period;
	measure->percent += usage__percent(usage, heat);
}

static struct change *find_change(struct difference *d, struct dt_map *changes, u64 key,
				  bool *is_new)
{
	struct change *change = dt_map__get(changes, key);

	*is_new = !change;
	if (!change) {
		change = dt_arena__alloc(&d->arena, 1, sizeof(*change));
		dt_map__set(changes, key, change);
	}
	return change;
}

static void add_type(struct difference *d, struct dt_map *changes, enum side side,
		     const struct type_usage *type)
{
	u64 key = dt_hash_text(0, matching_name(type));
	bool is_new;
	struct change *outer = find_change(d, changes, key, &is_new);

	if (is_new)
		dt_vec__add(&d->types, outer);
	outer->name = is_new || side == NEW ? type->name : outer->name;
	outer->has_offsets = type->type != NULL;
	count(&outer->sides[side], d->sides[side], type->heat,
	      type->type ? dt_type__size(type->type) : 0);
	count(&d->totals[side], d->sides[side], type->heat, 0);
	for (size_t i = 0;
	     type->type && dt_type__is_aggregate(type->type) && i < type->fields.count; i++) {
		const struct field_usage *field = type->fields.at[i];
		struct change *inner = find_change(d, changes, field_key(key, field), &is_new);

		if (is_new)
			dt_vec__add(&outer->fields, inner);
		inner->name = field->name;
		inner->has_offsets = true;
		count(&inner->sides[side], d->sides[side], field->heat, field->place.offset);
	}
}

static void add_paths(struct difference *d, struct dt_map *changes, enum side side)
{
	struct path_usages paths;
	bool is_new;

	path_usages__build(&paths, d->sides[side]);
	dt_vec_for_each(path, &paths.all) {
		struct change *change =
			find_change(d, changes, dt_hash_text(0, path->path->name), &is_new);

		if (is_new)
			dt_vec__add(&d->types, change);
		change->name = d->sides[side]->profile->options->is_verbose ?
				       path->path->full_name :
				       path->path->name;
		count(&change->sides[side], d->sides[side], path->heat, 0);
		count(&d->totals[side], d->sides[side], path->heat, 0);
	}
	path_usages__free(&paths);
}

static double size_of_change(const struct change *change, bool by_period)
{
	return __builtin_fabs(by_period ? (double)change->sides[NEW].period -
						  (double)change->sides[OLD].period :
					  change__delta(change));
}

static int compare_changes(const void *left, const void *right, void *by_period)
{
	const struct change *a = *(struct change *const *)left, *b = *(struct change *const *)right;
	int order = DT_COMPARE(size_of_change(b, *(bool *)by_period),
			       size_of_change(a, *(bool *)by_period));

	if (!order)
		order = DT_COMPARE(b->sides[OLD].period, a->sides[OLD].period);
	return order ? order : strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

/* Periods of different events do not add up, so only one event on each side will do. */
static const struct evsel *sole_event(const struct usage *usage)
{
	return usage->events.count == 1 ? usage->events.members[0] : NULL;
}

static void sort_and_limit(change_list *changes, bool by_period, double percent_limit)
{
	size_t kept = 0;

	dt_vec_for_each(change, changes) {
		sort_and_limit(&(*change)->fields, by_period, percent_limit);
		if (DT_MAX((*change)->sides[OLD].percent, (*change)->sides[NEW].percent) >=
		    percent_limit)
			changes->at[kept++] = *change;
		else
			dt_vec__free(&(*change)->fields);
	}
	changes->count = kept;
	if (kept)
		qsort_r(changes->at, kept, sizeof(*changes->at), compare_changes, &by_period);
}

void difference__build(struct difference *difference, const struct usage *old,
		       const struct usage *new, bool is_by_path, double percent_limit)
{
	const struct evsel *before = sole_event(old), *after = sole_event(new);
	struct dt_map changes = { 0 };
	bool by_period =
		before && after && before->type == after->type && before->config == after->config;

	*difference = (struct difference){ .sides = { old, new },
					   .has_same_events = by_period,
					   .is_by_path = is_by_path };
	for (enum side side = OLD; side < SIDES; side++) {
		if (is_by_path) {
			add_paths(difference, &changes, side);
			continue;
		}
		dt_vec_for_each(type, &difference->sides[side]->types)
			add_type(difference, &changes, side, *type);
	}
	dt_map__free(&changes);
	sort_and_limit(&difference->types, by_period, percent_limit);
}

/* If nothing changed, each sample is as likely to be on one side as the sides' rates say. */
bool difference__is_noise(const struct difference *d, const struct measure sides[SIDES])
{
	double old = (double)sides[OLD].samples, all = old + (double)sides[NEW].samples,
	       rates[SIDES], chance;

	for (enum side side = OLD; side < SIDES; side++)
		rates[side] = (double)DT_MAX(d->totals[side].samples, 1) /
			      (d->has_same_events ? (double)DT_MAX(d->totals[side].period, 1) : 1);
	chance = rates[OLD] / (rates[OLD] + rates[NEW]);
	return fabs(old - all * chance) <= NOISE * sqrt(all * chance * (1 - chance));
}

void difference__free(struct difference *difference)
{
	dt_vec_for_each(type, &difference->types)
		dt_vec__free(&(*type)->fields);
	dt_vec__free(&difference->types);
	dt_arena__free(&difference->arena);
}
