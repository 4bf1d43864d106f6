// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/draft.h"

static void add_locations(struct draft *draft, const struct counts *counts,
			  const struct answers *answers, struct resolver *resolver)
{
	dt_vec__reserve(&draft->locations, answers->all.count);
	dt_vec_for_each(answered, &answers->all) {
		const struct location_key *key =
			dt_table__at(&counts->locations, draft->locations.count);
		const struct map_symbol *code = &answered->blamed;
		struct location location = { *key, answered->sampled, *code,
					     .answer = answered->query.answer };

		location.cache_line = location.answer.offset / resolver->session->file.cache_line;
		if (counts->needs & NEED_PATHS)
			location.path = resolver__path_of_answer(resolver, &location.answer);
		if (counts->needs & NEED_LINES && map_symbol__has_code(code))
			location.line = resolver__position(resolver, code->dso, code->address);
		dt_vec__add(&draft->locations, location);
	}
}

static void add_hits(struct draft *draft, const struct counts *counts,
		     const struct answers *answers)
{
	dt_vec__reserve(&draft->hits, counts->hits.count);
	dt_table_for_each(const struct counted_hit, hit, &counts->hits) {
		size_t at = hit->key.location - 1;
		struct location *shown =
			answers->all.at[at].is_shown ? &draft->locations.at[at] : NULL;

		if (shown)
			shown->samples += hit->tally.samples;
		dt_vec__add(&draft->hits, (struct hit){ hit->key, hit->tally, shown });
	}
}

static void filter_paths(struct draft *draft, const struct name_list *wanted)
{
	dt_vec_for_each(hit, &draft->hits) {
		if (!hit->location || name_list__passes(wanted, hit__path(hit)->name) ||
		    name_list__passes(wanted, hit__path(hit)->full_name))
			continue;
		draft->locations.at[hit->key.location - 1].samples -= hit->tally.samples;
		hit->location = NULL;
	}
}

static struct accesses sort_accesses(const struct draft *draft, const struct counts *counts,
				     u64 line_size)
{
	struct accesses accesses = counts->accesses;

	memset(&accesses.all, 0, sizeof(accesses.all));
	dt_vec_for_each(access, &counts->accesses.all)
		dt_vec__add(&accesses.all, *access);
	if (counts->needs & NEED_ADDRESS_EXPRS)
		draft__borrow_addresses(draft, &accesses);
	accesses__sort(&accesses, line_size);
	return accesses;
}

/* An event weighs as much as it has samples. Memory events divide theirs by latency. */
static exact_weight *find_scales(const struct evlist *evlist, struct dt_arena *arena)
{
	exact_weight *scales = dt_arena__alloc(arena, evlist->evsels.count, sizeof(*scales));
	u64 memory_samples = 0, latency = 0;

	dt_vec_for_each(evsel, &evlist->evsels) {
		if ((*evsel)->kind == EVENT_MEMORY) {
			memory_samples += (*evsel)->nr_samples;
			latency += (*evsel)->sampled_latency;
		}
	}
	dt_vec_for_each(evsel, &evlist->evsels) {
		exact_weight weight = (*evsel)->kind == EVENT_MEMORY ?
					      memory_samples * WEIGHT_OF_A_SAMPLE /
						      DT_MAX(latency, 1) *
						      (*evsel)->sampled_latency :
					      (*evsel)->nr_samples * WEIGHT_OF_A_SAMPLE;

		scales[(*evsel)->index] = weight / DT_MAX((*evsel)->total_cost, 1);
	}
	return scales;
}

void profile__build(struct profile *profile, const struct counts *counts,
		    const struct answers *answers, struct resolver *resolver)
{
	const struct perf_file *file = &resolver->session->file;
	struct draft draft = { .arena = &profile->arena };
	struct map_symbol *calls;

	*profile = (struct profile){ resolver->options, resolver->session, resolver,
				     .counts = counts, .needs = counts->needs };
	add_locations(&draft, counts, answers, resolver);
	add_hits(&draft, counts, answers);
	profile->accesses = sort_accesses(&draft, counts, file->cache_line);
	dt_vec_for_each(access, &counts->next_steps.all)
		dt_vec__add(&profile->next_steps.all, *access);
	accesses__sort(&profile->next_steps, file->cache_line);
	if (counts->needs & NEED_PATHS && profile->accesses.all.count)
		draft__name_aliases(&draft, &profile->accesses);
	draft__merge_types(&draft);
	if (resolver->options->filter.paths.names.count)
		filter_paths(&draft, &resolver->options->filter.paths);
	if (counts->alloc_sites.count)
		draft__name_alloc_sites(&draft, counts, resolver);
	profile->locations = (struct location_list){ draft.locations.at, draft.locations.count };
	profile->hits = (struct hit_list){ draft.hits.at, draft.hits.count };
	profile->scales = find_scales(&file->evlist, &profile->arena);
	profile->calls = calls =
		dt_arena__alloc(&profile->arena, counts->calls.count, sizeof(*calls));
	dt_table_for_each(const struct code_ref, call, &counts->calls)
		*calls++ = resolver__map_symbol(resolver, call->dso, call->address);
}

void profile__free(struct profile *profile)
{
	free((void *)profile->locations.at);
	free((void *)profile->hits.at);
	dt_vec__free(&profile->accesses.all);
	dt_vec__free(&profile->next_steps.all);
	dt_arena__free(&profile->arena);
}
