// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/session.h"

#include "record/sideband.h"

#include <linux/perf_event.h>

#define TIMED_SAMPLES 64 /* the first pass reads the time of one in so many */
#define MISC_LOST_BY_FILTER (1 << 15)

struct saved_record {
	u64 time;
	struct record record;
};

struct cpu_samples {
	u64 cpu, count;
};

struct first_pass {
	struct session *session;
	DT_VEC(struct saved_record) saved;
	struct dt_table cpus; /* of cpu_samples */
	struct dt_arena arena;
};

static bool has_times(const struct evlist *evlist)
{
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (!((*evsel)->sample_type & PERF_SAMPLE_TIME) || !evsel__has_sample_ids(*evsel))
			return false;
	}
	return true;
}

static const char *note_traced_sample(struct session *session, const struct record *record)
{
	struct perf_sample sample;
	const char *fault = perf_sample__parse(&sample, &session->file, record);

	if (fault || !sample.evsel || !sample.tracepoint || !tracepoint__is_kmem(sample.tracepoint))
		return fault;
	allocations__add(&session->allocations, sample.tracepoint, &sample.raw,
			 has_times(&session->file.evlist) ? sample.time : record->number);
	return sample.raw.overrun ? "a sample is shorter than its tracepoint says" : NULL;
}

static void note_time_and_cpu(struct first_pass *pass, const struct record *record)
{
	struct session *session = pass->session;
	struct perf_sample sample;

	if (perf_sample__parse(&sample, &session->file, record) || !sample.evsel)
		return;
	session->start_time =
		session->start_time ? DT_MIN(session->start_time, sample.time) : sample.time;
	session->end_time = DT_MAX(session->end_time, sample.time);
	if (sample.cpu >= 0)
		((struct cpu_samples *)dt_table__findnew(&pass->cpus, &(u64){ (u64)sample.cpu }))
			->count++;
}

static u32 busiest_cpu(const struct first_pass *pass)
{
	struct cpu_samples busiest = { 0 };

	for (size_t i = 0; i < pass->cpus.count; i++) {
		const struct cpu_samples *each = dt_table__at(&pass->cpus, i);

		if (each->count > busiest.count)
			busiest = *each;
	}
	return (u32)busiest.cpu;
}

static const char *note_record(void *context, struct record *record)
{
	struct first_pass *pass = context;
	struct session *session = pass->session;
	size_t size = dt_cursor__left(&record->body);
	struct saved_record saved;

	if (record->type == PERF_RECORD_SAMPLE) {
		if (!(session->nr_samples++ % TIMED_SAMPLES))
			note_time_and_cpu(pass, record);
		session->has_kernel_samples |=
			(record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
		if (session->file.tracepoints.count)
			return note_traced_sample(session, record);
	} else if (record->type == PERF_RECORD_LOST) {
		dt_cursor__u64(&record->body); /* id */
		session->lost_records += dt_cursor__u64(&record->body);
	} else if (record->type == PERF_RECORD_LOST_SAMPLES) {
		if (!(record->misc & MISC_LOST_BY_FILTER))
			session->lost_samples += dt_cursor__u64(&record->body);
	} else if (record->type == RECORD_CALLCHAIN_DEFERRED) {
		deferred_chains__add(&session->deferred, record);
	} else if (record->type == PERF_RECORD_THROTTLE) {
		evlist__note_throttle(&session->file.evlist, record->body);
	} else if (record__is_sideband(record)) {
		saved = (struct saved_record){ record__time(record, &session->file.evlist),
					       *record };
		saved.record.body =
			dt_cursor__new(dt_arena__copy(&pass->arena, record->body.at, size, 1), size,
				       record->body.swap);
		dt_vec__add(&pass->saved, saved);
	} else if (!perf_file__read_header_record(&session->file, record)) {
		return "a record that describes the events makes no sense";
	}
	return NULL;
}

static bool build_history(struct first_pass *pass, struct dt_error *error)
{
	struct session *session = pass->session;

	session->is_timed = has_times(&session->file.evlist);
	dt_vec_for_each(saved, &pass->saved) {
		if (!session->is_timed)
			saved->time = saved->record.number;
		else if (saved->time == UINT64_MAX)
			saved->time = 0;
		session->end_time = session->is_timed ? DT_MAX(session->end_time, saved->time) : 0;
	}
	dt_vec__sort_by_key(&pass->saved);
	dt_vec_for_each(saved, &pass->saved) {
		if (!machine__apply(&session->machine, &saved->record, saved->time))
			return dt_fail(
				error,
				"%s is damaged: record %" PRIu64
				", about a task or map, is too short; copy it again, or record again",
				session->file.path, saved->record.number);
	}
	dt_vec_for_each(recorded, &session->file.build_ids)
		machine__set_build_id(&session->machine, recorded->path, &recorded->id,
				      recorded->is_kernel);
	machine__finish(&session->machine);
	return true;
}

static bool check_version(const struct perf_file *file, struct dt_error *error)
{
	dt_vec_for_each(evsel, &file->evlist.evsels) {
		if ((*evsel)->reduced_version > REDUCED_VERSION)
			return dt_fail(
				error,
				"%s was recorded by a newer perf-data-type, in format %u, and this one reads up to %d; upgrade it",
				file->path, (*evsel)->reduced_version, REDUCED_VERSION);
	}
	return true;
}

static bool read_history(struct session *session, struct dt_error *error)
{
	struct first_pass pass = { .session = session, .cpus = DT_TABLE(struct cpu_samples, u64) };
	bool ok = perf_file__read(&session->file, note_record, &pass, error) &&
		  check_version(&session->file, error) && build_history(&pass, error);

	allocations__finish(&session->allocations);
	evlist__name_events(&session->file.evlist);
	perf_file__choose_caches(&session->file, busiest_cpu(&pass));
	dt_table__free(&pass.cpus);
	dt_vec__free(&pass.saved);
	dt_arena__free(&pass.arena);
	return ok;
}

bool session__open(struct session *session, const char *path, bool force,
		   struct progress_hook progress, struct dt_error *error)
{
	*session = (struct session){ .first_time = UINT64_MAX };
	if (!perf_file__open(&session->file, path, force, error))
		return false;
	session->file.progress = progress;
	return read_history(session, error);
}

bool session__open_live(struct session *session, struct dt_error *error)
{
	*session = (struct session){ .first_time = UINT64_MAX };
	return perf_file__open_live(&session->file, error);
}

bool session__feed(struct session *session, const void *records, size_t size,
		   struct dt_error *error)
{
	return perf_file__refill(&session->file, records, size, error) &&
	       read_history(session, error);
}

void session__close(struct session *session)
{
	allocations__free(&session->allocations);
	deferred_chains__free(&session->deferred);
	machine__free(&session->machine);
	perf_file__close(&session->file);
}

struct counter_key {
	u64 id;
	s64 tid;
};

struct counter {
	struct counter_key key;
	u64 value;
};

struct second_pass {
	struct session *session;
	sample_fn *visit;
	void *context;
	struct dt_table counters;
	const struct dt_arch *arch; /* or NULL */
};

/* Each event of the group gets a sample, whose period is how far it counted since the last. */
static void visit_counters(struct second_pass *pass, struct perf_sample *leader, u64 when)
{
	struct counter_key key = { .tid = evsel__is_inherited(leader->evsel) ? leader->tid : 0 };
	struct perf_sample member = *leader;
	u64 value;

	while (perf_sample__next_counter(leader, &key.id, &value)) {
		struct counter *counter;

		member.evsel = dt_map__get(&pass->session->file.evlist.by_id, key.id);
		if (!member.evsel)
			continue;
		counter = dt_table__findnew(&pass->counters, &key);
		member.period = value > counter->value ? value - counter->value : 0;
		counter->value = value;
		if (member.period)
			pass->visit(pass->context, &member, when);
	}
}

static const char *visit_sample(void *context, struct record *record)
{
	struct second_pass *pass = context;
	struct session *session = pass->session;
	struct perf_sample sample;
	const char *fault;
	u64 when;

	if (record->type != PERF_RECORD_SAMPLE)
		return NULL;
	fault = perf_sample__parse(&sample, &session->file, record);
	session->unknown_samples += !sample.evsel;
	if (fault || !sample.evsel)
		return fault;
	session->first_time = DT_MIN(session->first_time, sample.time);
	session->last_time = DT_MAX(session->last_time, sample.time);
	/* A group's other events were read when its leader fired, and so share its skid. */
	sample.is_exact |= !evsel__skids(sample.evsel, pass->arch, sample.data_src);
	/* perf gives those that it decodes from a trace no period. */
	sample.period = DT_MAX(sample.period, 1);
	deferred_chains__join(&session->deferred, &sample);
	when = session->is_timed ? sample.time : record->number;
	if (sample.nr_counters)
		visit_counters(pass, &sample, when);
	else
		pass->visit(pass->context, &sample, when);
	return NULL;
}

bool session__read_samples(struct session *session, sample_fn *visit, void *context,
			   struct dt_error *error)
{
	struct second_pass pass = { session, visit, context,
				    DT_TABLE(struct counter, struct counter_key),
				    dt_arch__of_uname(session->file.arch) };
	bool ok;

	session->unknown_samples = 0;
	ok = perf_file__read(&session->file, visit_sample, &pass, error);
	dt_table__free(&pass.counters);
	return ok;
}
