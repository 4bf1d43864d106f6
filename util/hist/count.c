// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts the samples by location, and by whatever else the view needs. */
#include "hist/profile.h"

#include <linux/perf_event.h>

#define MAX_CHAIN 256

static char level_of(u8 cpumode)
{
	static const char levels[] = {
		[PERF_RECORD_MISC_KERNEL] = 'k',
		[PERF_RECORD_MISC_USER] = '.',
		[PERF_RECORD_MISC_GUEST_KERNEL] = 'g',
		[PERF_RECORD_MISC_GUEST_USER] = 'u',
	};

	return cpumode < sizeof(levels) && levels[cpumode] ? levels[cpumode] : 'H';
}

static struct location_key locate(const struct profile *profile, const struct thread *thread,
				  char level, u64 ip, u64 when)
{
	const struct maps *maps = level == 'k' ? &profile->session.machine.kernel_maps :
				  level == '.' ? thread->maps :
						 NULL;
	const struct map *map = maps__find(maps, ip, when);

	return (struct location_key){ .dso = map ? map->dso : NULL,
				      .offset = map ? ip - map->start + map->pgoff : ip,
				      .level = (u32)level };
}

static u32 number_of(struct dt_table *table, const void *key)
{
	return (u32)dt_table__index(table, dt_table__findnew(table, key)) + 1;
}

static u32 count_chain(struct profile *profile, const struct perf_sample *sample,
		       const struct thread *thread, u64 when)
{
	struct dt_cursor chain = sample->callchain;
	char level = level_of(sample->cpumode);
	u32 locations[MAX_CHAIN], depth = 0;
	struct frame frame = { 0 };

	while (dt_cursor__left(&chain) && depth < MAX_CHAIN) {
		u64 ip = dt_cursor__u64(&chain);
		struct location_key key;

		if (ip >= (u64)PERF_CONTEXT_MAX) {
			level = ip == (u64)PERF_CONTEXT_KERNEL ? 'k' :
				ip == (u64)PERF_CONTEXT_USER   ? '.' :
								 'H';
			continue;
		}
		key = locate(profile, thread, level, ip, when);
		locations[depth++] = number_of(&profile->locations, &key);
	}
	while (depth) {
		frame.location = locations[--depth];
		frame.caller = number_of(&profile->frames, &frame);
	}
	return frame.caller;
}

static struct origin_ref find_origin(struct profile *profile, const struct thread *thread,
				     u64 address, u64 when)
{
	const struct allocation *allocation =
		allocations__find(&profile->session.allocations, address, when);
	struct origin_key key = { 0 };
	struct location_key site;

	if (!allocation)
		return (struct origin_ref){ 0 };
	key.cache = allocation->cache;
	if (!key.cache) {
		site = locate(profile, thread, 'k', allocation->site, when);
		key.site = number_of(&profile->locations, &site);
	}
	return (struct origin_ref){ number_of(&profile->origins, &key),
				    (u32)(address - allocation->start) };
}

static void count_sample(void *context, const struct perf_sample *sample, u64 when)
{
	struct profile *profile = context;
	const struct profile_options *options = profile->options;
	const struct filter *filter = &options->filter;
	u64 period = options->is_weighted ? DT_MAX(sample->weight, 1) : sample->period;
	unsigned int needs = options->needs;
	const struct thread *thread;
	struct location_key location;
	struct hit_key key;
	struct hit *hit;
	const char *comm;

	/* An allocation event is about no access. */
	if (needs & NEED_TYPES && sample->tracepoint && tracepoint__is_kmem(sample->tracepoint))
		return;
	if (!interval_list__passes(&filter->times, sample->time) ||
	    !interval_list__passes(&filter->cpus, (u64)sample->cpu))
		return;
	/* As in perf, what the other filters leave out still counts towards 100%. */
	sample->evsel->nr_samples++;
	sample->evsel->total_period += period;
	thread = machine__thread(&profile->session.machine, sample->pid, sample->tid, when);
	comm = thread__comm(thread, when);
	if (!interval_list__passes(&filter->pids, (u64)sample->pid) ||
	    !interval_list__passes(&filter->tids, (u64)sample->tid) ||
	    !name_list__passes(&filter->comms, comm))
		return;
	location = locate(profile, thread, level_of(sample->cpumode), sample->ip, when);
	location.is_late = !sample->is_exact && !options->keeps_skid && needs & NEED_TYPES;
	location.is_fetch = sample->is_fetch && needs & NEED_TYPES;
	if (location.is_late && location.level == '.' && location.dso && sample->stack_top) {
		struct location_key top = locate(profile, thread, '.', sample->stack_top, when);

		location.stack_top = top.dso == location.dso ? top.offset : 0;
	}
	sample->evsel->nr_late += !sample->is_exact;
	key = (struct hit_key){
		.thread = needs & NEED_THREAD ? thread : NULL,
		.comm = needs & NEED_COMM ? comm : NULL,
		.data_src = needs & NEED_SOURCE ? sample->data_src : 0,
		.weight = needs & NEED_WEIGHT ? sample->weight : 0,
		.address = needs & NEED_ADDRESS ? sample->addr : 0,
		.location = number_of(&profile->locations, &location),
		.cpu = needs & NEED_CPU ? sample->cpu : 0,
		.event = sample->evsel->index,
	};
	if (needs & NEED_CHAINS)
		key.chain = count_chain(profile, sample, thread, when);
	if (needs & NEED_TYPES && sample->addr)
		key.origin = find_origin(profile, thread, sample->addr, when);
	hit = dt_table__findnew(&profile->hits, &key);
	hit->first_time = hit->samples ? DT_MIN(hit->first_time, sample->time) : sample->time;
	hit->last_time = DT_MAX(hit->last_time, sample->time);
	hit->samples++;
	hit->period += period;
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
	if (filter->shares.intervals.count) {
		if (!session__read_samples(session, ignore_sample, NULL, error))
			return false;
		filter__set_time_span(filter, session->first_time, session->last_time);
	}
	return session__read_samples(session, count_sample, profile, error);
}
