// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/evidence.h"

static struct hardware find_hardware(const struct perf_file *file)
{
	u32 entries =
		TLB_UNIT * evlist__marked_number(&file->evlist, EVENT_TLB_SHIFT, EVENT_TLB_MASK);

	return (struct hardware){
		.line = file->cache_line,
		.first_cache =
			file->cache_sizes[0] ? DT_MAX(file->cache_sizes[0], SMALL_PAGE) : 32 << 10,
		.second_cache = file->cache_sizes[1] ? file->cache_sizes[1] : 1 << 20,
		.ways = file->first_cache_ways ? file->first_cache_ways : 8,
		.tlb_entries = entries ? entries : 2048,
	};
}

/* A finding has a path that has a name, else a field. */
static const struct finding *find_sharing(const struct dt_map *findings, const struct usage *usage,
					  const struct hit *hit)
{
	const struct finding *finding =
		hit->location ? dt_map__get(findings, (uintptr_t)hit__path(hit)) : NULL;

	return finding ? finding : dt_map__get(findings, (uintptr_t)usage__field_of(usage, hit));
}

static struct dt_map index_findings(const struct sharing *sharing)
{
	struct dt_map findings = { 0 };

	dt_vec_for_each(finding, &sharing->findings) {
		dt_vec_for_each(shared, &finding->fields) {
			u64 key = shared->path->kind >= DT_PATH_LOCAL ? (uintptr_t)shared->path :
									(uintptr_t)shared->field;

			if (!dt_map__get(&findings, key))
				dt_map__set(&findings, key, finding);
		}
	}
	return findings;
}

static void add_hit(struct evidences *evidences, const struct usage *usage,
		    const struct dt_map *findings, const struct hit *hit)
{
	const struct profile *profile = usage->profile;
	const struct location *location = profile__location(profile, hit->key.location);
	enum event_kind kind = profile->session->file.evlist.evsels.at[hit->key.event]->kind;
	struct evidence *e = dt_table__findnew(
		&evidences->all,
		&(struct evidence_key){ location->key.dso, location->blamed.address,
					hit->key.path ? hit->key.path : location->path,
					hit->key.naming_call, hit->key.client, hit->key.service,
					kind == EVENT_OTHER ? hit->key.event + 1u : 0 });

	evidences->of_hit[hit - profile->hits.at] = (u32)dt_table__index(&evidences->all, e) + 1;
	if (!e->hit || hit->tally.samples > e->hit->tally.samples) {
		e->hit = hit;
		e->location = location;
	}
	e->samples += kind >= EVENT_CYCLES ? hit->tally.samples : 0;
	if (!e->sharing && findings->count)
		e->sharing = find_sharing(findings, usage, hit);
	if (hit->location && event_group__find(&usage->weighing.events, hit->key.event) >= 0)
		sample_sum__add(&e->sum, profile__sum_of(profile, hit));
}

static bool holds_up(const struct evidence *blocker, const struct evidence *e)
{
	return e->stall != STALL_NO &&
	       (blocker->location->answer.is_atomic ? e->reuse != REUSE_SELDOM :
						      blocker->reuse != REUSE_OFTEN);
}

/* Samples that only show at an access count for the one that holds it up. */
static void blame_blockers(struct evidences *evidences, const struct profile *profile)
{
	DT_SCOPED_MAP by_code = { 0 }, blockers = { 0 };

	dt_table_for_each(struct evidence, e, &evidences->all) {
		if (e->location->answer.writes && !e->key.event)
			dt_map__set(&by_code, evidence__key_of_code(e, 0), e);
	}
	dt_table_for_each(struct evidence, e, &evidences->all) {
		s16 distance = e->key.event ? 0 : evidence__surroundings(e)->blocker;
		struct evidence *blocker =
			distance ? dt_map__get(&by_code, evidence__key_of_code(e, distance)) : NULL;

		if (!blocker || !holds_up(blocker, e))
			continue;
		dt_map__set(&blockers, (uintptr_t)e, blocker);
		sample_sum__add(&blocker->sum, e->sum);
		e->sum = (struct sample_sum){ 0 };
		blocker->stall = DT_MAX(blocker->stall, e->stall);
		blocker->reuse =
			blocker->location->answer.is_atomic ? blocker->reuse : REUSE_SELDOM;
	}
	for (size_t i = 0; blockers.count && i < profile->hits.count; i++) {
		const struct evidence *blocker =
			dt_map__get(&blockers, (uintptr_t)evidences__of_hit(evidences, profile,
									    &profile->hits.at[i]));

		if (blocker)
			evidences->of_hit[i] = (u32)dt_table__index(&evidences->all, blocker) + 1;
	}
}

void evidences__gather(struct evidences *evidences, const struct usage *usage,
		       const struct sharing *sharing)
{
	const struct profile *profile = usage->profile;
	DT_SCOPED_MAP findings = index_findings(sharing);

	*evidences =
		(struct evidences){ find_hardware(&profile->session->file),
				    DT_TABLE(struct evidence, struct evidence_key),
				    .of_hit = dt_zalloc(profile->hits.count + 1, sizeof(u32)) };
	dt_vec_for_each(hit, &profile->hits)
		add_hit(evidences, usage, &findings, hit);
	evidences__find_stalls(evidences, profile);
	evidences__find_reuse(evidences, usage);
	blame_blockers(evidences, profile);
}

void evidences__free(struct evidences *evidences)
{
	dt_table__free(&evidences->all);
	free(evidences->of_hit);
	access_groups__free(&evidences->accesses);
	access_groups__free(&evidences->next_steps);
}

enum dt_pattern evidence__pattern(const struct evidence *e)
{
	const struct dt_answer *answer = &e->location->answer;

	return answer->is_atomic			  ? DT_PATTERN_ATOMIC :
	       e->hit->key.is_bulk			  ? DT_PATTERN_BULK :
	       e->motion.is_sequential || e->motion.pitch ? DT_PATTERN_SWEPT :
							    dt_answer__addressing(answer)->pattern;
}

u64 evidence__step(const struct evidence *e)
{
	s32 step = evidence__surroundings(e)->step;

	return step && step != DT_VARIABLE_STEP ? (u64)dt_abs(step) : e->motion.pitch;
}

bool evidence__is_on_column(const struct evidence *e, const struct hardware *hardware)
{
	const struct dt_surroundings *around = evidence__surroundings(e);

	return e->motion.pitch ||
	       ((u64)dt_abs(around->step) >= 2 * hardware->line && around->outer_step &&
		(u64)dt_abs(around->outer_step) < hardware->line &&
		(around->step != DT_VARIABLE_STEP || !e->motion.is_sequential));
}

bool evidence__is_on_huge_pages(const struct evidence *e)
{
	size_t huge = 0, small = 0;

	for (size_t i = 0; i < e->accesses.count; i++) {
		huge += !!(e->accesses.at[i]->marks & SAMPLE_ON_HUGE_PAGES);
		small += !!(e->accesses.at[i]->marks & SAMPLE_ON_SMALL_PAGES);
	}
	return huge > small;
}

const struct map_symbol *evidence__code(const struct evidence *e, const struct profile *profile)
{
	return e->key.client && !e->key.naming_call ?
		       &profile__location(profile, e->key.client)->sampled :
		       profile__code_of(profile, &e->hit->key, e->location);
}
