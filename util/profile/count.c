// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts the samples by location, and by whatever else the view needs. */
#include "profile/address.h"
#include "profile/callers.h"
#include "record/event-kind.h"

#include <linux/perf_event.h>

static u32 count_chain(const struct sample_context *at)
{
	struct profile *profile = at->profile;
	struct frame frame = { 0 };
	u32 locations[MAX_CHAIN];
	struct stack stack;

	sample_context__read_chain(at, profile->options->unwinds_chains, &stack);
	if (profile->options->most_frames)
		stack.count = (u32)DT_MIN(stack.count, profile->options->most_frames);
	for (u32 i = 0; i < stack.count; i++)
		locations[i] = dt_table__number(&profile->locations, &stack.frames[i]);
	while (stack.count) {
		frame.location = locations[--stack.count];
		frame.caller = dt_table__number(&profile->frames, &frame);
	}
	return frame.caller;
}

static struct alloc_site_ref find_alloc_site(const struct sample_context *at, u64 address)
{
	struct profile *profile = at->profile;
	const struct allocation *allocation =
		allocations__find(&profile->session.allocations, address, at->when);
	struct alloc_site_key key = { 0 };
	struct location_key site;

	if (!allocation)
		return (struct alloc_site_ref){ 0 };
	key.cache = allocation->cache;
	if (!key.cache) {
		site = sample_context__locate(at, 'k', allocation->site);
		key.site = dt_table__number(&profile->locations, &site);
	}
	return (struct alloc_site_ref){ dt_table__number(&profile->alloc_sites, &key),
					(u32)(address - allocation->start) };
}

static u32 number_of_location(const struct sample_context *at)
{
	const struct profile_options *options = at->profile->options;
	const struct perf_sample *sample = at->sample;
	struct location_key location = sample_context__locate(at, level_of_cpumode(sample->cpumode),
							      sample->ip),
			    top;

	location.is_late = !sample->is_exact && !options->keeps_skid && options->needs & NEED_TYPES;
	location.is_fetch = sample->is_fetch && options->needs & NEED_TYPES;
	if (location.is_late && location.level == '.' && location.dso && sample->stack_top) {
		top = sample_context__locate(at, '.', sample->stack_top);
		location.stack_top = top.dso == location.dso ? top.offset : 0;
	}
	return dt_table__number(&at->profile->locations, &location);
}

u32 profile__add_hit(struct profile *profile, const struct hit_key *key, struct hit_tally tally)
{
	struct hit *hit = dt_table__findnew(&profile->hits, key);

	hit_tally__add(&hit->tally, tally);
	return (u32)dt_table__index(&profile->hits, hit);
}

static void count_in_detail(const struct sample_context *at, struct hit_key *key, const char *comm,
			    struct hit_tally tally)
{
	const struct perf_sample *sample = at->sample;
	struct profile *profile = at->profile;
	unsigned int needs = profile->options->needs;
	const struct location *location = profile__location(profile, key->location);
	bool needs_callers = needs & NEED_CALLER || location__needs_callers(location);
	u64 address = sample_context__address(at, location);
	struct access access = { 0 };

	sample->evsel->nr_late += !sample->is_exact;
	key->thread = needs & NEED_THREAD ? at->thread : NULL;
	key->comm = needs & NEED_COMM ? comm : NULL;
	key->data_src = needs & NEED_DATA_SRC ? sample->data_src : 0;
	key->weight = needs & NEED_WEIGHT ? sample->weight : 0;
	key->cpu = needs & NEED_CPU ? sample->cpu : 0;
	if (needs & NEED_DATUM)
		key->datum = sample_context__datum(at, location, address);
	if (needs & NEED_ACCESSES && address && !sample->is_fetch)
		access = sample_context__access(at, address);
	/* These may add locations, and so move them. */
	if (needs & NEED_CHAINS)
		key->chain = count_chain(at);
	if (needs & NEED_TYPES && address)
		key->alloc_site = find_alloc_site(at, address);
	if (needs_callers) {
		profile__count_with_callers(at, key, tally, access);
		return;
	}
	access.hit = profile__add_hit(profile, key, tally);
	accesses__add(&profile->accesses, access);
}

/* As in `perf mem`, a sample with no latency counts as one cycle. */
static u64 latency_of(const struct perf_sample *sample)
{
	return DT_MAX(sample->weight, 1);
}

static struct hit_tally tally_of(const struct profile *profile, const struct perf_sample *sample)
{
	struct hit_tally tally = { 1, sample->period, sample->time, sample->time, sample->period };

	if (profile->options->is_weighted)
		tally.period = tally.cost = latency_of(sample);
	else if (sample->evsel->kind == EVENT_MEMORY)
		tally.cost *= latency_of(sample);
	return tally;
}

static void count_sample(void *context, const struct perf_sample *sample, u64 when)
{
	struct profile *profile = context;
	const struct profile_options *options = profile->options;
	const struct filter *filter = &options->filter;
	struct hit_tally tally = tally_of(profile, sample);
	struct sample_context at = { profile, sample, NULL, when };
	struct hit_key key = { .event = (u16)sample->evsel->index };
	const char *comm;

	if (profile->skips_non_memory && sample->evsel->kind != EVENT_MEMORY)
		return;
	/* An allocation event is about no access. */
	if (options->needs & NEED_TYPES && sample->tracepoint &&
	    tracepoint__is_kmem(sample->tracepoint))
		return;
	if (!interval_list__passes(&filter->times, sample->time) ||
	    !interval_list__passes(&filter->cpus, (u64)sample->cpu))
		return;
	/* As in perf, what the other filters leave out still counts towards 100%. */
	if (!profile->is_surveying) {
		sample->evsel->nr_samples++;
		sample->evsel->total_period += tally.period;
		sample->evsel->total_cost += tally.cost;
		sample->evsel->sampled_latency += latency_of(sample);
	}
	at.thread = machine__thread(&profile->session.machine, sample->pid, sample->tid, when);
	comm = thread__comm(at.thread, when);
	if (!interval_list__passes(&filter->pids, (u64)sample->pid) ||
	    !interval_list__passes(&filter->tids, (u64)sample->tid) ||
	    !name_list__passes(&filter->comms, comm))
		return;
	key.location = number_of_location(&at);
	if (profile->is_surveying)
		profile__add_hit(profile, &key, tally);
	else
		count_in_detail(&at, &key, comm, tally);
}

static void ignore_sample(void *context, const struct perf_sample *sample, u64 when)
{
	(void)context;
	(void)sample;
	(void)when;
}

static bool all_have(const struct evlist *evlist, u64 field)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (!((*evsel)->sample_type & field) && !evsel__is_dummy(*evsel))
			return false;
	}
	return true;
}

bool profile__count(struct profile *profile, struct dt_error *error)
{
	struct filter *filter = &profile->options->filter;
	struct session *session = &profile->session;

	evlist__classify(&session->file.evlist, session->file.cpu_id);
	dt_vec_for_each(evsel, &session->file.evlist.evsels)
		profile->skips_non_memory |=
			profile->options->is_weighted && (*evsel)->kind == EVENT_MEMORY;
	if (filter->cpus.intervals.count && !all_have(&session->file.evlist, PERF_SAMPLE_CPU))
		return dt_fail(
			error,
			"%s does not say which CPU a sample is from, which -C needs; record with -a or --sample-cpu",
			session->file.path);
	if (filter->time_text && !all_have(&session->file.evlist, PERF_SAMPLE_TIME))
		return dt_fail(
			error,
			"%s does not say when a sample was taken, which --time needs; record with -T",
			session->file.path);
	if (filter->shares.intervals.count && !filter->times.intervals.count) {
		if (!session__read_samples(session, ignore_sample, NULL, error))
			return false;
		filter__set_time_span(filter, session->first_time, session->last_time);
	}
	return session__read_samples(session, count_sample, profile, error) &&
	       profile__finish_callers(profile, error);
}
