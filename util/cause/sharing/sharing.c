// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/sharing/findings.h"
#include "profile/data-source.h"

#define MIN_WRITES 4
#define SOLE_WRITER_SHARE 0.9

static void note_sole_writer(const struct line_range *range)
{
	dt_vec_for_each(use, &range->uses) {
		if (!range->key.is_line && use->accessor.thread && use->writes >= MIN_WRITES &&
		    (double)use->writes >=
			    SOLE_WRITER_SHARE *
				    (double)DT_MAX(range->sum.writes, range->key.field->sum.writes))
			range->key.field->sole_writer = (u32)use->accessor.thread->tid + (u64)1;
	}
}

static size_t count_accessors(const struct dt_table *ranges)
{
	DT_SCOPED_MAP seen = { 0 };
	size_t count;

	dt_table_for_each(struct line_range, range, ranges) {
		dt_vec_for_each(use, &range->uses)
			dt_map__set(&seen, (u64)use->accessor.id * 2 + !use->accessor.thread,
				    range);
	}
	count = seen.count;
	return count;
}

void sharing__build(struct sharing *sharing, const struct usage *usage)
{
	struct dt_table ranges;
	struct joiner joiner;

	*sharing = (struct sharing){ 0 };
	dt_vec_for_each(access, &usage->profile->accesses.all) {
		const struct hit *hit = profile__hit_of(usage->profile, access);

		if (usage__is_weightless(usage, hit) ||
		    event_group__find(&usage->weighing.events, hit->key.event) >= 0) {
			sharing->has_addresses = true;
			sharing->has_hitm |= data_source__is_hitm(hit->key.data_src);
		}
	}
	joiner__init(&joiner);
	line_ranges__gather(&ranges, usage);
	if (sharing->has_addresses)
		sharing__judge_addresses(sharing, usage, &joiner);
	else
		sharing__find_suspects(sharing, usage, &ranges, &joiner);
	joiner__finish(&joiner, sharing);
	dt_table_for_each(const struct line_range, range, &ranges)
		note_sole_writer(range);
	sharing->nr_accessors = count_accessors(&ranges);
	line_ranges__free(&ranges);
}

void sharing__mark_neighbours(const struct sharing *sharing, const struct usage *usage)
{
	dt_vec_for_each(finding, &sharing->findings) {
		const struct placement *placement = &finding->placement;
		struct type_usage *type =
			placement->type ?
				dt_map__get(&usage->by_key, dt_type__merge_key(placement->type)) :
				NULL;

		if (type && (placement->kind == PLACED_IN_NEIGHBOURS ||
			     placement->kind == PLACED_IN_MISALIGNED))
			type->facts.has_shared_neighbours = true;
	}
}

static void finding__free(struct finding *finding)
{
	dt_vec_for_each(shared, &finding->fields)
		dt_vec__free(&shared->accessors);
	dt_vec__free(&finding->fields);
}

/* Most CPUs give a store no latency, however long it waits for its line. */
static bool is_large(const struct finding *finding, const struct usage *usage, double percent)
{
	return usage__percent(usage, finding->sum) >= percent ||
	       (usage->weighing.metric == METRIC_LATENCY &&
		100 * (double)finding->sum.samples >= percent * (double)usage->samples);
}

void sharing__drop_small(struct sharing *sharing, const struct usage *usage, double percent)
{
	size_t kept = 0;

	dt_vec_for_each(finding, &sharing->findings) {
		if (finding->hitms || is_large(finding, usage, percent))
			sharing->findings.at[kept++] = *finding;
		else
			finding__free(finding);
	}
	sharing->nr_dropped += sharing->findings.count - kept;
	sharing->findings.count = kept;
}

void sharing__free(struct sharing *sharing)
{
	dt_vec_for_each(finding, &sharing->findings)
		finding__free(finding);
	dt_vec__free(&sharing->findings);
}
