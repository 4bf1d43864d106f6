// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/spots.h"

#include "hist/data-source.h"

#define KERNEL_SPACE 0

static void add_use(struct spot *spot, struct actor actor, const struct hit *hit, struct heat heat)
{
	dt_vec_for_each(use, &spot->uses) {
		if (actor__equal(use->actor, actor)) {
			use->samples += heat.samples;
			use->writes += heat.writes;
			use->first_time = DT_MIN(use->first_time, hit->tally.first_time);
			use->last_time = DT_MAX(use->last_time, hit->tally.last_time);
			return;
		}
	}
	dt_vec__add(&spot->uses, (struct use){ actor, heat.samples, heat.writes,
					       hit->tally.first_time, hit->tally.last_time });
}

static void add_hit(struct spot *spot, const struct usage *usage, const struct hit *hit,
		    bool is_kernel)
{
	const struct location *location = hit->location;
	const struct thread *thread = hit->key.thread;
	struct heat heat = profile__heat_of(usage->profile, hit);

	if (location->query.answer.data_address && spot->key.tag &&
	    spot->key.tag != location->blamed.symbol)
		spot->variable =
			profile__symbol_name(usage->profile, location->key.dso, spot->key.tag);
	spot->size = DT_MAX(spot->size, DT_MAX(location->query.answer.size, 1));
	heat__add(&spot->heat, heat);
	if (data_source__is_hitm(hit->key.data_src))
		spot->hitms += hit->tally.samples;
	if (!spot->heaviest || hit->tally.samples > spot->heaviest->tally.samples)
		spot->heaviest = hit;
	add_use(spot,
		is_kernel && hit->key.cpu >= 0 ? (struct actor){ NULL, hit->key.cpu } :
						 (struct actor){ thread, thread->tid },
		hit, heat);
}

static void gather_hit(struct dt_table *spots, const struct usage *usage, const struct hit *hit,
		       struct field_usage *field)
{
	const struct location *location = hit->location;
	const struct dt_answer *answer = &location->query.answer;
	u64 address = hit->key.address ? hit->key.address : answer->data_address;
	bool is_kernel = hit->key.address ? hit->key.address >> 63 : location->key.level == 'k';
	const struct dt_symbol *variable =
		answer->data_address ?
			dt_symtab__find(&location->key.dso->object->data, answer->data_address) :
			NULL;
	struct spot_key key = {
		.space = is_kernel ? KERNEL_SPACE : (uintptr_t)hit->key.thread->leader,
		.group = (uintptr_t)field->owner,
		.address = address != 0,
		.field = field,
		.tag = variable || field->name ? variable : location->blamed.symbol
	};

	if (field->owner->type && !answer->is_private)
		add_hit(dt_table__findnew(spots, &key), usage, hit, is_kernel);
	if (!address || !(answer->reads || answer->writes || hit->key.data_src))
		return;
	key.is_line = true;
	key.is_measured = hit->key.address != 0;
	key.address = address;
	key.group = address / usage->line_size;
	/* An address in the code is one of its object, which may be loaded anywhere. */
	if (!key.is_measured)
		key.space = dt_hash_mix(key.space, (uintptr_t)location->key.dso);
	add_hit(dt_table__findnew(spots, &key), usage, hit, is_kernel);
}

static int compare_uses(const void *left, const void *right)
{
	const struct use *a = left, *b = right;

	return a->samples != b->samples ? DT_COMPARE(b->samples, a->samples) :
					  DT_COMPARE(a->actor.id, b->actor.id);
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

		dt_vec__sort(&spot->uses, compare_uses);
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
