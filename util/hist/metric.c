// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/metric.h"

/* Each sample counts as one cycle at least, so a sum of just that shows that none had a latency. */
static bool has_latency(const struct evsel *evsel)
{
	return evsel->kind == EVENT_MEMORY && evsel->sampled_latency > evsel->nr_samples;
}

static bool is_candidate(const struct evsel *evsel, const char *wanted)
{
	return evsel->nr_samples && (!wanted || !strcmp(wanted, evsel->name));
}

bool profile__check_event(const struct profile *profile, struct dt_error *error)
{
	const struct perf_file *file = &profile->session->file;
	DT_SCOPED_TEXT names = { 0 };
	bool is_found = !profile->options->event;

	dt_vec_for_each(evsel, &file->evlist.evsels) {
		dt_text__printf(&names, "%s%s", names.length ? ", " : "", (*evsel)->name);
		is_found |= profile__shows_event(profile, *evsel);
	}
	if (!is_found)
		dt_error__set(error, "%s has no event '%s'; give --event one of: %s", file->path,
			      profile->options->event, dt_text__get(&names));
	return is_found;
}

bool weighing__choose(struct weighing *weighing, const struct profile *profile, const char *wanted,
		      struct dt_arena *arena, struct dt_error *error)
{
	const struct evlist *evlist = &profile->session->file.evlist;
	struct event_group *events = &weighing->events, *memory = &weighing->memory;
	enum event_kind best = EVENT_OTHER;

	if (!profile__check_event(profile, error))
		return false;
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (is_candidate(*evsel, wanted) &&
		    ((*evsel)->kind != EVENT_MEMORY || has_latency(*evsel)))
			best = DT_MAX(best, (*evsel)->kind);
	}
	*weighing = (struct weighing){ .metric = best == EVENT_OTHER  ? METRIC_COUNT :
						 best == EVENT_MEMORY ? METRIC_LATENCY :
									METRIC_TIME };
	events->members = dt_arena__alloc(arena, evlist->evsels.count, sizeof(struct evsel *));
	memory->members = dt_arena__alloc(arena, evlist->evsels.count, sizeof(struct evsel *));
	dt_vec_for_each(evsel, &evlist->evsels) {
		if (!is_candidate(*evsel, wanted))
			continue;
		if ((*evsel)->kind == best || best == EVENT_OTHER)
			events->members[events->count++] = *evsel;
		else if ((*evsel)->kind == EVENT_MEMORY)
			memory->members[memory->count++] = *evsel;
	}
	return true;
}

double weighing__total(const struct weighing *weighing, const struct profile *profile)
{
	struct sample_sum all = { 0 };

	for (unsigned int i = 0; i < weighing->events.count; i++) {
		const struct evsel *evsel = weighing->events.members[i];

		all.weight += evsel->total_cost * profile->scales[evsel->index];
	}
	return sample_sum__weight(all);
}

double weighing__latency(const struct weighing *weighing)
{
	double cycles = 0;

	for (unsigned int i = 0; i < weighing->events.count; i++) {
		if (has_latency(weighing->events.members[i]))
			cycles += (double)weighing->events.members[i]->total_cost;
	}
	return cycles;
}
