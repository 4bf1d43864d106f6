// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/address.h"
#include "profile/callers.h"
#include "profile/sample-log.h"
#include "profile/services.h"
#include "record/tracepoint.h"

#include <linux/perf_event.h>

#define FORGOTTEN_BELOW 65536 /* a decayed hit goes once it is less than one part in this many */

void counts__init(struct counts *counts, unsigned int needs)
{
	*counts = (struct counts){
		.needs = needs,
		.locations = DT_TABLE(struct counted_location, struct location_key),
		.hits = DT_TABLE(struct counted_hit, struct hit_key),
		.frames = DT_TABLE(struct frame, struct frame),
		.alloc_sites = DT_TABLE(struct alloc_site, struct alloc_site),
		.data = DT_TABLE(struct datum, struct datum),
		.spaces = DT_TABLE(u64, u64),
		.calls = DT_TABLE(struct code_ref, struct code_ref),
		.timeline = DT_TABLE(struct timed_samples, struct timed_key),
	};
}

static u32 count_chain(const struct sample_context *at)
{
	const struct profile_options *options = at->resolver->options;
	struct frame frame = { 0 };
	u32 locations[MAX_CHAIN];
	struct stack stack;

	sample_context__read_chain(at, options->unwinds_chains, &stack);
	if (options->most_frames)
		stack.count = (u32)DT_MIN(stack.count, options->most_frames);
	for (u32 i = 0; i < stack.count; i++)
		locations[i] = dt_table__number(&at->counts->locations, &stack.frames[i]);
	while (stack.count) {
		frame.location = locations[--stack.count];
		frame.caller = dt_table__number(&at->counts->frames, &frame);
	}
	return frame.caller;
}

static struct alloc_site_ref find_alloc_site(const struct sample_context *at, u64 address)
{
	const struct allocation *allocation =
		allocations__find(&at->resolver->session->allocations, address, at->when);
	struct alloc_site site = { 0 };
	struct location_key call;

	if (!allocation)
		return (struct alloc_site_ref){ 0 };
	site.cache = allocation->cache;
	if (!site.cache) {
		call = sample_context__locate(at, 'k', allocation->site);
		site.location = dt_table__number(&at->counts->locations, &call);
	}
	return (struct alloc_site_ref){ dt_table__number(&at->counts->alloc_sites, &site),
					(u32)(address - allocation->start) };
}

/* Sets the sample's location, and returns its number. */
static u32 locate(struct sample_context *at)
{
	const struct perf_sample *sample = at->sample;
	bool needs_types = at->counts->needs & NEED_TYPES;
	struct location_key *key = &at->location, top;
	struct counted_location *location;

	*key = sample_context__locate(at, level_of_cpumode(sample->cpumode), sample->ip);
	key->is_late = !sample->is_exact && !at->resolver->options->keeps_skid && needs_types;
	key->is_fetch = sample->is_fetch && needs_types;
	if (key->is_late && key->level == '.' && key->dso && sample->stack_top) {
		top = sample_context__locate(at, '.', sample->stack_top);
		key->stack_top = top.dso == key->dso ? top.offset : 0;
	}
	location = dt_table__findnew(&at->counts->locations, key);
	location->is_sampled = true;
	return (u32)dt_table__index(&at->counts->locations, location) + 1;
}

u32 counts__add_hit(struct counts *counts, const struct hit_key *key, struct hit_tally tally)
{
	struct counted_hit *hit = dt_table__findnew(&counts->hits, key);

	hit_tally__add(&hit->tally, tally);
	return (u32)dt_table__index(&counts->hits, hit);
}

void counts__add_access(struct counts *counts, struct access access)
{
	accesses__add(access.marks & SAMPLE_HAS_NEXT ? &counts->next_steps : &counts->accesses,
		      access);
}

void sample_context__log(const struct sample_context *at, u32 hit, bool is_waiting)
{
	if (at->resolver->options->log)
		sample_log__add(at->resolver->options->log, at->sample, at->address, hit,
				is_waiting);
}

/* Only the next pass can tell whether it has faulted, and then needs its answer. */
static void locate_interrupted(const struct sample_context *at)
{
	struct location_key key = sample_context__interrupted(at);

	if (key.dso)
		((struct counted_location *)dt_table__findnew(&at->counts->locations, &key))
			->is_sampled = true;
}

static void add_service(const struct sample_context *at, struct hit_key *key)
{
	const struct dt_path *own = &dt_answer__addressing(&at->query->answer)->path;
	struct found_service found =
		sample_context__find_service(at, &at->answers->all.at[key->location - 1].sampled);

	key->service = found.service;
	key->client =
		found.client.dso ? dt_table__number(&at->counts->locations, &found.client) : 0;
	key->is_named_by_client = found.is_access && own->kind == DT_PATH_UNKNOWN &&
				  !own->root.arguments &&
				  answers__query(at->answers, key->client)->object;
}

static void count_in_time(const struct sample_context *at, const struct hit_key *hit)
{
	const struct session *session = at->resolver->session;
	struct timed_key key = { hit->location, hit->event, hit->service, 0 };
	u64 time = at->sample->time;

	if (session->last_time <= session->first_time || session->file.is_live)
		return;
	key.slice =
		(u8)DT_MIN((time - DT_MIN(time, session->first_time)) /
				   ((session->last_time - session->first_time) / TIME_SLICES + 1),
			   TIME_SLICES - 1);
	((struct timed_samples *)dt_table__findnew(&at->counts->timeline, &key))->samples++;
}

/* Only a caller could prefetch for it. */
static bool is_known_by_caller(const struct dt_answer *answer)
{
	const struct dt_addressing *addressing = dt_answer__addressing(answer);

	return addressing->path.kind >= DT_PATH_LOCAL &&
	       addressing->surroundings.origin <= DT_ORIGIN_COUNTER &&
	       !addressing->surroundings.is_second_touch;
}

static void count_in_detail(struct sample_context *at, struct hit_key *key, const char *comm,
			    struct hit_tally tally)
{
	const struct perf_sample *sample = at->sample;
	unsigned int needs = at->counts->needs;
	const struct profile_options *options = at->resolver->options;
	u64 address = at->address = sample_context__address(at);
	struct access access = { 0 };

	sample->evsel->nr_late += !sample->is_exact;
	key->thread = needs & NEED_THREAD ? at->thread : NULL;
	key->comm = needs & NEED_COMM ? comm : NULL;
	key->data_src = needs & NEED_DATA_SRC ? sample->data_src : 0;
	key->weight = needs & NEED_WEIGHT ? sample->weight : 0;
	key->cpu = needs & NEED_CPU ? sample->cpu : 0;
	key->time = needs & NEED_TIME ? sample->time - sample->time % options->time_quantum : 0;
	key->cgroup = needs & NEED_CGROUP ? sample->cgroup : 0;
	if (needs & NEED_DATUM)
		key->datum = sample_context__datum(at, address);
	if (key->location <= at->answers->all.count &&
	    (needs & NEED_CAUSES || (needs & NEED_PATHS && at->location.level == 'k')))
		add_service(at, key);
	if (needs & NEED_CAUSES)
		count_in_time(at, key);
	if (needs & NEED_CAUSES && sample->marks & SAMPLE_HAS_NEXT)
		access = sample_context__access(at, (u64)(sample->marks >> SAMPLE_NEXT_SHIFT) *
							    NEXT_UNIT);
	else if (needs & NEED_ACCESSES && address && !sample->is_fetch && !key->is_named_by_client)
		access = sample_context__access(at, address);
	if (needs & NEED_CHAINS)
		key->chain = count_chain(at);
	if (needs & NEED_TYPES && address)
		key->alloc_site = find_alloc_site(at, address);
	if (needs & NEED_CALLER || key->is_named_by_client ||
	    (needs & NEED_CAUSES && is_known_by_caller(&at->query->answer)) ||
	    dt_answer__needs_callers(&at->query->answer)) {
		sample_context__count_with_callers(at, key, tally, access);
		return;
	}
	access.hit = counts__add_hit(at->counts, key, tally);
	sample_context__log(at, access.hit, false);
	counts__add_access(at->counts, access);
}

/* As in `perf mem`, a sample with no latency counts as one cycle. */
static u64 latency_of(const struct perf_sample *sample)
{
	return DT_MAX(sample->weight, 1);
}

static struct hit_tally tally_of(const struct profile_options *options,
				 const struct perf_sample *sample)
{
	struct hit_tally tally = { 1, sample->period, sample->time, sample->time, sample->period };

	if (options->is_weighted)
		tally.period = tally.cost = latency_of(sample);
	else if (sample->evsel->kind == EVENT_MEMORY)
		tally.cost *= latency_of(sample);
	return tally;
}

static void count_sample(void *context, const struct perf_sample *sample, u64 when)
{
	struct sample_context *at = context;
	const struct filter *filter = &at->resolver->options->filter;
	struct hit_tally tally = tally_of(at->resolver->options, sample);
	struct hit_key key = { .event = (u16)sample->evsel->index };
	const char *comm;

	if (at->skips_non_memory && sample->evsel->kind != EVENT_MEMORY)
		return;
	/* An allocation event is about no access. */
	if (at->counts->needs & NEED_TYPES && sample->tracepoint &&
	    tracepoint__is_kmem(sample->tracepoint))
		return;
	if (!interval_list__passes(&filter->times, sample->time) ||
	    !interval_list__passes(&filter->cpus, (u64)sample->cpu))
		return;
	/* As in perf, what the other filters leave out still counts towards 100%. */
	if (at->answers) {
		sample->evsel->nr_samples++;
		sample->evsel->total_period += tally.period;
		sample->evsel->total_cost += tally.cost;
		sample->evsel->sampled_latency += latency_of(sample);
	}
	at->sample = sample;
	at->when = when;
	at->thread =
		machine__thread(&at->resolver->session->machine, sample->pid, sample->tid, when);
	comm = thread__comm(at->thread, when);
	if (!interval_list__passes(&filter->pids, (u64)sample->pid) ||
	    !interval_list__passes(&filter->tids, (u64)sample->tid) ||
	    !name_list__passes(&filter->comms, comm))
		return;
	key.location = locate(at);
	if (at->answers) {
		at->query = answers__query(at->answers, key.location);
		count_in_detail(at, &key, comm, tally);
	} else if (at->location.level == 'k' && at->counts->needs & NEED_PATHS) {
		locate_interrupted(at);
	}
}

static void count_merged_sample(void *context, const struct perf_sample *sample, u64 when)
{
	struct perf_sample merged = *sample;

	merged.evsel = sample->evsel->first_twin;
	count_sample(context, &merged, when);
}

bool counts__add_samples(struct counts *counts, const struct answers *answers,
			 struct resolver *resolver, struct dt_error *error)
{
	struct sample_context at = { counts, answers, .resolver = resolver };

	dt_vec_for_each(evsel, &resolver->session->file.evlist.evsels)
		at.skips_non_memory |=
			resolver->options->is_weighted && (*evsel)->kind == EVENT_MEMORY;
	return session__read_samples(resolver->session,
				     resolver->options->merges_hybrid ? count_merged_sample :
									count_sample,
				     &at, error) &&
	       (!counts->callers || callers__finish(counts->callers, error));
}

bool counts__add_locations(struct counts *counts, struct resolver *resolver, struct dt_error *error)
{
	return counts__add_samples(counts, NULL, resolver, error);
}

/* Keeps the latest. `numbers` has, for each old hit, 1 + its new index, or 0. */
static void decay_accesses(struct accesses *accesses, const u32 *numbers, unsigned int eighths)
{
	size_t kept = 0;

	for (size_t i = accesses->all.count - accesses->all.count * eighths / 8;
	     i < accesses->all.count; i++) {
		struct access access = accesses->all.at[i];

		if (numbers[access.hit]) {
			access.hit = numbers[access.hit] - 1;
			accesses->all.at[kept++] = access;
		}
	}
	accesses->all.count = kept;
	accesses->nr_added = (u64)kept << accesses->halvings;
}

void counts__decay(struct counts *counts, const struct evlist *evlist, unsigned int eighths)
{
	DT_SCOPED_TABLE old = counts->hits;
	DT_SCOPED u32 *numbers = dt_zalloc(old.count + 1, sizeof(*numbers));

	counts->hits = DT_TABLE(struct counted_hit, struct hit_key);
	dt_vec_for_each(evsel, &evlist->evsels) {
		(*evsel)->nr_samples = (*evsel)->nr_samples * eighths / 8;
		(*evsel)->total_period = (*evsel)->total_period * eighths / 8;
		(*evsel)->total_cost = (*evsel)->total_cost * eighths / 8;
		(*evsel)->sampled_latency = (*evsel)->sampled_latency * eighths / 8;
	}
	dt_table_for_each(struct counted_hit, hit, &old) {
		hit->tally.samples = (hit->tally.samples * eighths + 4) / 8;
		hit->tally.period = hit->tally.period * eighths / 8;
		hit->tally.cost = hit->tally.cost * eighths / 8;
		if (hit->tally.samples &&
		    hit->tally.period >
			    evlist->evsels.at[hit->key.event]->total_period / FORGOTTEN_BELOW)
			numbers[dt_table__index(&old, hit)] =
				1 + counts__add_hit(counts, &hit->key, hit->tally);
	}
	decay_accesses(&counts->accesses, numbers, eighths);
	decay_accesses(&counts->next_steps, numbers, eighths);
}

void counts__free_accesses(struct counts *counts)
{
	dt_vec__free(&counts->accesses.all);
	dt_vec__free(&counts->next_steps.all);
}

void counts__free(struct counts *counts)
{
	struct dt_table *tables[] = { &counts->locations,   &counts->hits,    &counts->frames,
				      &counts->alloc_sites, &counts->data,    &counts->spaces,
				      &counts->calls,	    &counts->timeline };

	for (size_t i = 0; i < DT_COUNT(tables); i++)
		dt_table__free(tables[i]);
	counts__free_accesses(counts);
	if (counts->callers)
		callers__delete(counts->callers);
}
