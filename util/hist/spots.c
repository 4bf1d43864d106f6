// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/spots.h"

#include "hist/data-source.h"

struct actor hit__actor(const struct hit *hit, bool is_kernel)
{
	return is_kernel && hit->key.cpu >= 0 ?
		       (struct actor){ NULL, hit->key.cpu } :
		       (struct actor){ hit->key.thread, hit->key.thread->tid };
}

const struct dt_symbol *hit__variable(const struct hit *hit)
{
	u64 address = hit->location->query.answer.data_address;

	return address ? dt_symtab__find(&hit->location->key.dso->object->data, address) : NULL;
}

static void add_use(struct spot *spot, struct use more)
{
	dt_vec_for_each(use, &spot->uses) {
		if (actor__equal(use->actor, more.actor)) {
			use->samples += more.samples;
			use->writes += more.writes;
			use->first_time = DT_MIN(use->first_time, more.first_time);
			use->last_time = DT_MAX(use->last_time, more.last_time);
			use->cpu = use->cpu == more.cpu ? use->cpu : ANY_CPU;
			return;
		}
	}
	dt_vec__add(&spot->uses, more);
}

/* A timer's sample goes before a memory sample beside it, since its callers give a better path. */
static bool is_heavier(const struct usage *usage, const struct hit *a, const struct hit *b)
{
	return usage__is_weightless(usage, a) != usage__is_weightless(usage, b) ?
		       usage__is_weightless(usage, b) :
		       a->tally.samples > b->tally.samples;
}

void spot__add(struct spot *spot, const struct usage *usage, const struct hit *hit,
	       struct actor actor, struct hit_tally tally, exact_weight weight)
{
	const struct dt_answer *answer = &hit->location->query.answer;
	struct hit part = { hit->key, tally, hit->location };
	struct heat heat = profile__heat_of(usage->profile, &part);

	heat.weight = weight;
	if (answer->updates || data_source__is_store(hit->key.data_src))
		heat.writes = heat.samples;
	if (!spot->variable && hit__variable(hit))
		spot->variable = profile__symbol_name(usage->profile, hit->location->key.dso,
						      hit__variable(hit));
	spot->size = DT_MAX(spot->size, DT_MAX(answer->size, 1));
	heat__add(&spot->heat, heat);
	if (data_source__is_hitm(hit->key.data_src))
		spot->hitms += tally.samples;
	if (!spot->heaviest || is_heavier(usage, hit, spot->heaviest))
		spot->heaviest = hit;
	add_use(spot, (struct use){ actor, tally.samples, tally.first_time, tally.last_time,
				    heat.writes, hit->key.cpu });
}

static void gather_hit(struct dt_table *spots, const struct usage *usage, const struct hit *hit,
		       struct field_usage *field)
{
	const struct location *location = hit->location;
	const struct dt_answer *answer = &location->query.answer;
	const struct dt_symbol *variable = hit__variable(hit);
	bool is_kernel = location->key.level == 'k';
	exact_weight weight =
		usage__is_weightless(usage, hit) ? 0 : profile__heat_of(usage->profile, hit).weight;
	struct spot_key key = {
		.space = is_kernel ? KERNEL_SPACE : (uintptr_t)hit->key.thread->leader,
		.group = (uintptr_t)field->owner,
		.address = answer->data_address != 0,
		.field = field,
		.tag = variable || field->name ? variable : location->blamed.symbol
	};

	if (field->owner->type && !answer->is_private)
		spot__add(dt_table__findnew(spots, &key), usage, hit, hit__actor(hit, is_kernel),
			  hit->tally, weight);
	if (!answer->data_address)
		return;
	key.is_line = true;
	key.address = answer->data_address;
	key.group = key.address / usage->line_size;
	/* An address in the code is one of its object, which may be loaded anywhere. */
	key.space = dt_hash_mix(key.space, (uintptr_t)location->key.dso);
	spot__add(dt_table__findnew(spots, &key), usage, hit, hit__actor(hit, is_kernel),
		  hit->tally, weight);
}

static int compare_uses(const void *left, const void *right)
{
	const struct use *a = left, *b = right;

	return a->samples != b->samples ? DT_COMPARE(b->samples, a->samples) :
					  DT_COMPARE(a->actor.id, b->actor.id);
}

void spot__sort_uses(struct spot *spot)
{
	dt_vec__sort(&spot->uses, compare_uses);
}

struct group_key {
	u64 space, is_line, group;
};

struct ranked_spot {
	u64 group; /* in the order of first appearance, so that no result depends on a pointer */
	struct spot spot;
};

static void sort_by_group(struct dt_table *spots)
{
	struct dt_table groups = DT_TABLE(struct group_key, struct group_key);
	DT_VEC(struct ranked_spot) ranked = { 0 };

	profile_for_each(struct spot, spot, spots) {
		struct group_key key = { spot->key.space, spot->key.is_line, spot->key.group };

		spot__sort_uses(spot);
		dt_vec__add(&ranked,
			    (struct ranked_spot){
				    dt_table__index(&groups, dt_table__findnew(&groups, &key)),
				    *spot });
	}
	dt_vec__sort_by_key(&ranked);
	for (size_t i = 0; i < ranked.count; i++)
		*(struct spot *)dt_table__at(spots, i) = ranked.at[i].spot;
	dt_vec__free(&ranked);
	dt_table__free(&groups);
}

void spots__gather(struct dt_table *spots, const struct usage *usage)
{
	*spots = DT_TABLE(struct spot, struct spot_key);
	profile_for_each(const struct hit, hit, &usage->profile->hits) {
		struct field_usage *field = usage__field_of(usage, hit);

		if (field)
			gather_hit(spots, usage, hit, field);
	}
	sort_by_group(spots);
}

void spots__free(struct dt_table *spots)
{
	profile_for_each(struct spot, spot, spots)
		dt_vec__free(&spot->uses);
	dt_table__free(spots);
}
