// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/sharing/line-ranges.h"

#include "profile/data-source.h"

struct accessor hit__accessor(const struct hit *hit, bool is_kernel)
{
	return is_kernel && hit->key.cpu >= 0 ?
		       (struct accessor){ NULL, hit->key.cpu } :
		       (struct accessor){ hit->key.thread, hit->key.thread->tid };
}

const struct dt_symbol *hit__variable(const struct hit *hit)
{
	u64 address = hit->location->answer.data_address;

	return address ? dt_symtab__find(&hit->location->key.dso->object->data, address) : NULL;
}

static void add_use(struct line_range *range, struct use more)
{
	dt_vec_for_each(use, &range->uses) {
		if (accessor__equal(use->accessor, more.accessor)) {
			use->samples += more.samples;
			use->writes += more.writes;
			use->first_time = DT_MIN(use->first_time, more.first_time);
			use->last_time = DT_MAX(use->last_time, more.last_time);
			use->cpu = use->cpu == more.cpu ? use->cpu : ANY_CPU;
			return;
		}
	}
	dt_vec__add(&range->uses, more);
}

/* A timer's sample goes before a memory sample beside it, since its callers give a better path. */
static bool is_heavier(const struct usage *usage, const struct hit *a, const struct hit *b)
{
	return usage__is_weightless(usage, a) != usage__is_weightless(usage, b) ?
		       usage__is_weightless(usage, b) :
		       a->tally.samples > b->tally.samples;
}

void line_range__add(struct line_range *range, const struct usage *usage, const struct hit *hit,
		     struct accessor accessor, struct hit_tally tally, exact_weight weight)
{
	const struct dt_answer *answer = &hit->location->answer;
	struct hit part = { hit->key, tally, hit->location };
	struct sample_sum sum = profile__sum_of(usage->profile, &part);

	sum.weight = weight;
	if (dt_answer__addressing(answer)->updates || data_source__is_store(hit->key.data_src))
		sum.writes = sum.samples;
	if (!range->variable && hit__variable(hit))
		range->variable = resolver__symbol_name(usage->profile->resolver,
							hit->location->key.dso, hit__variable(hit));
	range->size = DT_MAX(range->size, DT_MAX(answer->size, 1));
	sample_sum__add(&range->sum, sum);
	if (data_source__is_hitm(hit->key.data_src))
		range->hitms += tally.samples;
	if (!range->heaviest || is_heavier(usage, hit, range->heaviest))
		range->heaviest = hit;
	add_use(range, (struct use){ accessor, tally.samples, tally.first_time, tally.last_time,
				     sum.writes, hit->key.cpu });
}

static void gather_hit(struct dt_table *ranges, const struct usage *usage, const struct hit *hit,
		       struct field_usage *field)
{
	const struct location *location = hit->location;
	const struct dt_answer *answer = &location->answer;
	const struct dt_symbol *variable = hit__variable(hit);
	bool is_kernel = location->key.level == 'k';
	exact_weight weight =
		usage__is_weightless(usage, hit) ? 0 : profile__sum_of(usage->profile, hit).weight;
	struct line_range_key key = {
		.space = is_kernel ? KERNEL_SPACE : (uintptr_t)hit->key.thread->leader,
		.group = (uintptr_t)field->owner,
		.address = answer->data_address != 0,
		.field = field,
		.tag = variable || field->name ? variable : location->blamed.symbol
	};

	if (field->owner->type && !answer->is_private)
		line_range__add(dt_table__findnew(ranges, &key), usage, hit,
				hit__accessor(hit, is_kernel), hit->tally, weight);
	if (!answer->data_address)
		return;
	key.is_line = true;
	key.address = answer->data_address;
	key.group = key.address / usage->line_size;
	/* An address in the code is one of its object, which may be loaded anywhere. */
	key.space = dt_hash_mix(key.space, (uintptr_t)location->key.dso);
	line_range__add(dt_table__findnew(ranges, &key), usage, hit, hit__accessor(hit, is_kernel),
			hit->tally, weight);
}

static int compare_uses(const void *left, const void *right)
{
	const struct use *a = left, *b = right;

	return a->samples != b->samples ? DT_COMPARE(b->samples, a->samples) :
					  DT_COMPARE(a->accessor.id, b->accessor.id);
}

void line_range__sort_uses(struct line_range *range)
{
	dt_vec__sort(&range->uses, compare_uses);
}

struct group_key {
	u64 space, is_line, group;
};

struct ranked_range {
	u64 group; /* in the order of first appearance, so that no result depends on a pointer */
	struct line_range range;
};

static void sort_by_group(struct dt_table *ranges)
{
	DT_SCOPED_TABLE groups = DT_TABLE(struct group_key, struct group_key);
	DT_SCOPED DT_VEC(struct ranked_range) ranked = { 0 };

	dt_table_for_each(struct line_range, range, ranges) {
		struct group_key key = { range->key.space, range->key.is_line, range->key.group };

		line_range__sort_uses(range);
		dt_vec__add(&ranked,
			    (struct ranked_range){
				    dt_table__index(&groups, dt_table__findnew(&groups, &key)),
				    *range });
	}
	dt_vec__sort_by_key(&ranked);
	for (size_t i = 0; i < ranked.count; i++)
		*(struct line_range *)dt_table__at(ranges, i) = ranked.at[i].range;
}

void line_ranges__gather(struct dt_table *ranges, const struct usage *usage)
{
	*ranges = DT_TABLE(struct line_range, struct line_range_key);
	dt_vec_for_each(hit, &usage->profile->hits) {
		struct field_usage *field = usage__field_of(usage, hit);

		if (field)
			gather_hit(ranges, usage, hit, field);
	}
	sort_by_group(ranges);
}

void line_ranges__free(struct dt_table *ranges)
{
	dt_table_for_each(struct line_range, range, ranges)
		dt_vec__free(&range->uses);
	dt_table__free(ranges);
}
