// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/difference.h"

#include "hist/path-usage.h"

#include <math.h>

/* In standard deviations: chance goes beyond it about once in a hundred times. */
#define NOISE 2.6
/*
 * On a shared machine, one run of a build often takes up to this many times as long as another.
 * On an overloaded one, short runs can differ by 2.6 times.
 */
#define RUN_TO_RUN 1.6

/* Without the width of a bit-field. A type with no fields is told apart by nothing. */
static u64 field_key(u64 type_key, const struct field_usage *field)
{
	for (const char *at = field->name; at && *at && *at != ':'; at++)
		type_key = dt_hash_mix(type_key, (u8)*at);
	return dt_hash_mix(type_key, 0);
}

static void count(struct measure *measure, const struct usage *usage, struct sample_sum sum,
		  u64 offset)
{
	measure->offset = measure->is_sampled ? measure->offset : offset;
	measure->is_sampled = true;
	measure->samples += sum.samples;
	measure->period += sum.period;
	measure->amount += usage->weighing.metric == METRIC_LATENCY ? usage__latency(usage, sum) :
								      (double)sum.period;
	measure->percent += usage__percent(usage, sum);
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
	u64 key = dt_hash_text(0, type_matching_name(type->type, type->name));
	bool is_new;
	struct change *outer = find_change(d, changes, key, &is_new);

	if (is_new)
		dt_vec__add(&d->types, outer);
	outer->name = is_new || side == NEW ? type->name : outer->name;
	outer->has_offsets = type->type != NULL;
	count(&outer->sides[side], d->sides[side], type->sum,
	      type->type ? dt_type__size(type->type) : 0);
	count(&d->totals[side], d->sides[side], type->sum, 0);
	for (size_t i = 0;
	     type->type && dt_type__is_aggregate(type->type) && i < type->fields.count; i++) {
		const struct field_usage *field = type->fields.at[i];
		struct change *inner = find_change(d, changes, field_key(key, field), &is_new);

		if (is_new)
			dt_vec__add(&outer->fields, inner);
		inner->name = field->name;
		inner->has_offsets = true;
		count(&inner->sides[side], d->sides[side], field->sum, field->span.offset);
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
		count(&change->sides[side], d->sides[side], path->sum, 0);
		count(&d->totals[side], d->sides[side], path->sum, 0);
	}
	path_usages__free(&paths);
}

static bool identify_cause(void *unused, struct subject s, unsigned int key,
			   struct identity *identity)
{
	(void)unused;
	(void)key;
	*identity = (struct identity){ { (uintptr_t)subject__cause(s) } };
	return true;
}

static void add_causes(struct difference *d, struct dt_map *changes, enum side side)
{
	const struct usage *usage = d->sides[side];
	struct hists sums;
	bool is_new;

	hists__sum(&sums, usage->profile, &usage->weighing.events,
		   &(struct splitter){ .nr_keys = 1, .identify = identify_cause });
	dt_vec_for_each(row, &sums.root.below) {
		const char *name = subject__cause((*row)->subject);
		struct change *change = find_change(d, changes, dt_hash_text(0, name), &is_new);

		if (is_new)
			dt_vec__add(&d->types, change);
		change->name = name;
		count(&change->sides[side], usage, (*row)->sum, 0);
		count(&d->totals[side], usage, (*row)->sum, 0);
	}
	hists__free(&sums);
}

static double size_of_change(const struct change *change, bool by_amount)
{
	return fabs(by_amount ? change->sides[NEW].amount - change->sides[OLD].amount :
				change__delta(change));
}

static int compare_changes(const void *left, const void *right, void *by_amount)
{
	const struct change *a = *(struct change *const *)left, *b = *(struct change *const *)right;
	int order = DT_COMPARE(size_of_change(b, *(bool *)by_amount),
			       size_of_change(a, *(bool *)by_amount));

	if (!order)
		order = DT_COMPARE(b->sides[OLD].period, a->sides[OLD].period);
	return order ? order : strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

static void sort_and_limit(change_list *changes, bool by_amount, double percent_limit)
{
	size_t kept = 0;

	dt_vec_for_each(change, changes) {
		sort_and_limit(&(*change)->fields, by_amount, percent_limit);
		if (DT_MAX((*change)->sides[OLD].percent, (*change)->sides[NEW].percent) >=
		    percent_limit)
			changes->at[kept++] = *change;
		else
			dt_vec__free(&(*change)->fields);
	}
	changes->count = kept;
	if (kept)
		qsort_r(changes->at, kept, sizeof(*changes->at), compare_changes, &by_amount);
}

/* If nothing changed, each sample is as likely to be on one side as the sides' rates say. */
static bool is_count_noise(const struct difference *d, const struct measure sides[SIDES])
{
	double old = (double)sides[OLD].samples, all = old + (double)sides[NEW].samples,
	       rates[SIDES], chance;

	for (enum side side = OLD; side < SIDES; side++)
		rates[side] = (double)DT_MAX(d->totals[side].samples, 1) /
			      (d->has_same_events ? (double)DT_MAX(d->totals[side].period, 1) : 1);
	chance = rates[OLD] / (rates[OLD] + rates[NEW]);
	return fabs(old - all * chance) <= NOISE * sqrt(all * chance * (1 - chance));
}

/* Latencies are taken to spread as widely as their mean, which doubles the variance of their sum.
 */
bool difference__is_noise(const struct difference *d, const struct measure sides[SIDES])
{
	if (!d->has_same_events || d->sides[NEW]->weighing.metric != METRIC_LATENCY ||
	    sides[OLD].amount <= 0 || sides[NEW].amount <= 0)
		return is_count_noise(d, sides);
	return fabs(log(sides[NEW].amount / sides[OLD].amount)) <=
	       NOISE * sqrt(2 / (double)sides[OLD].samples + 2 / (double)sides[NEW].samples);
}

static bool counts_time(const struct event_group *events)
{
	for (unsigned int i = 0; i < events->count; i++) {
		if (!events->members[i]->counts_time)
			return false;
	}
	return true;
}

static void compare_totals(struct difference *d)
{
	const struct weighing *weighing = &d->sides[NEW]->weighing;
	const struct measure *old = &d->totals[OLD], *new = &d->totals[NEW];

	d->has_ratio = d->has_same_events && old->amount > 0 && old->period;
	if (!d->has_ratio)
		return;
	d->quantity = counts_time(&weighing->events) ? METRIC_TIME : weighing->metric;
	if (d->quantity == METRIC_LATENCY) {
		d->ratio = new->amount / old->amount;
		d->is_noise = difference__is_noise(d, d->totals);
	} else {
		d->ratio = (double)new->period / (double)old->period;
		d->is_noise = is_count_noise(d, d->totals);
	}
}

static enum verdict judge(const struct difference *d)
{
	if (d->obstacles)
		return VERDICT_NONE;
	if (d->is_noise || !d->has_ratio)
		return VERDICT_NOISE;
	if (d->is_same_build)
		return VERDICT_SAME_BUILD;
	if (d->ratio < RUN_TO_RUN && d->ratio > 1 / RUN_TO_RUN)
		return VERDICT_UNCONFIRMED;
	if (d->quantity != METRIC_TIME)
		return VERDICT_CHANGED;
	return d->ratio < 1 ? VERDICT_FASTER : VERDICT_SLOWER;
}

void difference__build(struct difference *difference, const struct usage *old,
		       const struct usage *new, enum difference_key key, double percent_limit)
{
	unsigned int obstacles = runs__find_obstacles(old, new);
	struct dt_map changes = { 0 };

	*difference = (struct difference){ .sides = { old, new },
					   .obstacles = obstacles,
					   .is_same_build = runs__are_of_one_build(old, new),
					   .has_same_events = old->samples && new->samples &&
							      !(obstacles & (1u << OBSTACLE_EVENTS |
									     1u << OBSTACLE_UNITS)),
					   .key = key };
	for (enum side side = OLD; side < SIDES; side++) {
		if (key != DIFFERENCE_BY_TYPE) {
			(key == DIFFERENCE_BY_PATH ? add_paths : add_causes)(difference, &changes,
									     side);
			continue;
		}
		dt_vec_for_each(type, &difference->sides[side]->types)
			add_type(difference, &changes, side, *type);
	}
	dt_map__free(&changes);
	sort_and_limit(&difference->types, difference->has_same_events, percent_limit);
	compare_totals(difference);
	difference->verdict = judge(difference);
}

void difference__free(struct difference *difference)
{
	dt_vec_for_each(type, &difference->types)
		dt_vec__free(&(*type)->fields);
	dt_vec__free(&difference->types);
	dt_arena__free(&difference->arena);
}
