// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/runs.h"

#include "record/event-kind.h"

#include <math.h>

/* In percent. Up to these, lost samples, other files, idle CPUs and other cores are let pass. */
#define NEGLIGIBLE 1
#define MAX_IDLE 10
#define MAX_CORE_SHIFT 25

#define NANOSECONDS 1000000000ull
#define BIT_IF(holds, obstacle) ((holds) ? 1u << (obstacle) : 0)

/* The kernel turns a timer's frequency into a fixed period. */
static u64 fixed_period(const struct evsel *evsel)
{
	u64 frequency = evsel__frequency(evsel);

	return !frequency ? evsel->period : evsel__is_timer(evsel) ? NANOSECONDS / frequency : 0;
}

/* It need have no samples, since a program may have run on one kind of core only. */
static const struct evsel *find_counterpart(const struct evsel *evsel, const struct usage *other)
{
	const struct evsel *found = NULL;

	dt_vec_for_each(each, &other->profile->session->file.evlist.evsels) {
		if (evsel__counts_the_same(evsel, *each) &&
		    (!found || !strcmp(evsel->name, (*each)->name)))
			found = *each;
	}
	return found;
}

static unsigned int check_event(const struct evsel *evsel, const struct usage *own,
				const struct usage *other)
{
	const struct evsel *theirs = find_counterpart(evsel, other);
	bool is_hybrid = false;

	if (!theirs)
		return 1u << OBSTACLE_EVENTS;
	dt_vec_for_each(each, &own->profile->session->file.evlist.evsels)
		is_hybrid |= *each != evsel && evsel__is_twin(evsel, *each);
	return BIT_IF(own->weighing.metric == METRIC_COUNT &&
			      !evsel__is_twin(evsel, own->weighing.events.members[0]),
		      OBSTACLE_UNITS) |
	       BIT_IF(evsel__starts_at_exec(evsel) != evsel__starts_at_exec(theirs) ||
			      evsel__is_inherited(evsel) != evsel__is_inherited(theirs),
		      OBSTACLE_SCOPE) |
	       BIT_IF(fixed_period(evsel) != fixed_period(theirs) ||
			      (!fixed_period(evsel) && evsel->period != theirs->period),
		      OBSTACLE_RATE) |
	       BIT_IF(evsel->nr_throttles, OBSTACLE_THROTTLED) |
	       BIT_IF(is_hybrid && fabs((double)evsel->nr_samples / (double)own->samples -
					(double)theirs->nr_samples / (double)other->samples) >
					   MAX_CORE_SHIFT / 100.0,
		      OBSTACLE_CORES);
}

static bool is_weighed(const struct usage *usage, const struct hit *hit)
{
	return hit->location && event_group__find(&usage->weighing.events, hit->key.event) >= 0;
}

static unsigned int check_run(const struct usage *own, const struct usage *other)
{
	const struct session *session = own->profile->session;
	const struct event_group *events = &own->weighing.events;
	unsigned int obstacles = 0;
	u64 idle = 0, kept = 0;

	dt_vec_for_each(hit, &own->profile->hits) {
		kept += is_weighed(own, hit) ? hit->tally.period : 0;
		idle += is_weighed(own, hit) && !hit->key.thread->pid ? hit->tally.period : 0;
	}
	for (unsigned int i = 0; other->samples && i < events->count; i++)
		obstacles |= check_event(events->members[i], own, other);
	return obstacles | BIT_IF(!kept, OBSTACLE_NO_SAMPLES) |
	       BIT_IF(session__is_cut_short(session), OBSTACLE_UNFINISHED) |
	       BIT_IF(DT_MAX(session->lost_records, session->lost_samples) >
			      own->samples * NEGLIGIBLE / 100,
		      OBSTACLE_LOST) |
	       BIT_IF(own->weighing.metric == METRIC_TIME && idle > kept / 100 * MAX_IDLE,
		      OBSTACLE_IDLE);
}

static bool differ(const char *a, const char *b)
{
	return a && b && strcmp(a, b) != 0;
}

/* The kernel's release is not compared, since a new kernel may be the change that is tried. */
unsigned int runs__find_obstacles(const struct usage *old, const struct usage *new)
{
	const struct perf_file *a = &old->profile->session->file, *b = &new->profile->session->file;

	return check_run(old, new) | check_run(new, old) |
	       BIT_IF(evlist__has_mark(&a->evlist, EVENT_COMMAND_FAILED) !=
			      evlist__has_mark(&b->evlist, EVENT_COMMAND_FAILED),
		      OBSTACLE_FAILED) |
	       BIT_IF(old->samples && new->samples && old->weighing.metric != new->weighing.metric,
		      OBSTACLE_EVENTS) |
	       BIT_IF(differ(a->hostname, b->hostname) || differ(a->arch, b->arch) ||
			      differ(a->cpu_name, b->cpu_name) || differ(a->cpu_id, b->cpu_id),
		      OBSTACLE_MACHINE);
}

/* perf lists a build id only for a file with samples, and none in a pipe or with -B. */
static bool is_same_file(const struct dso *a, const struct dso *b)
{
	if (a->build_id.size && b->build_id.size)
		return dt_build_id__equal(&a->build_id, &b->build_id);
	return !strcmp(a->path, b->path) &&
	       (a->kind != DSO_USER ||
		(a->inode && a->inode == b->inode && a->generation == b->generation));
}

static bool has_file(const struct usage *usage, const struct dso *dso)
{
	dt_vec_for_each(each, &usage->profile->session->machine.dsos) {
		if (is_same_file(dso, *each))
			return true;
	}
	return false;
}

struct file_samples {
	const struct dso *dso; /* the key */
	u64 samples;
};

/* Code that was made at run time has no build, and says nothing either way. */
static bool has_only_files_of(const struct usage *own, const struct usage *other)
{
	DT_SCOPED_TABLE files = DT_TABLE(struct file_samples, struct dso *);
	u64 same = 0, changed = 0;

	dt_vec_for_each(hit, &own->profile->hits) {
		struct file_samples *file;

		if (!is_weighed(own, hit) || !hit->location->key.dso)
			continue;
		file = dt_table__findnew(&files, &hit->location->key.dso);
		file->samples += hit->tally.samples;
	}
	dt_table_for_each(const struct file_samples, file, &files) {
		if (file->dso->kind == DSO_USER || file->dso->build_id.size)
			*(has_file(other, file->dso) ? &same : &changed) += file->samples;
	}
	return same && changed * 100 <= (same + changed) * NEGLIGIBLE;
}

bool runs__are_of_one_build(const struct usage *old, const struct usage *new)
{
	return has_only_files_of(old, new) && has_only_files_of(new, old);
}
