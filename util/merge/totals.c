// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/totals.h"

#include "record/event-kind.h"

#define NANOSECONDS 1e9
/* In samples. A sample_sum holds four times as many. */
#define MAX_WEIGHT 0x1p38

static bool tells_seconds(const struct weighing *weighing)
{
	for (unsigned int i = 0; i < weighing->events.count; i++) {
		if (!evsel__is_timer(weighing->events.members[i]) &&
		    !evsel__frequency(weighing->events.members[i]))
			return false;
	}
	return weighing->metric == METRIC_TIME;
}

static double measure(const struct weighing *weighing, struct dt_text *unit)
{
	bool is_in_seconds = tells_seconds(weighing);
	double amount = 0;

	if (weighing->metric == METRIC_LATENCY) {
		dt_text__add(unit, "latency");
		return weighing__latency(weighing);
	}
	dt_text__add(unit, is_in_seconds ? "time" : "");
	for (unsigned int i = 0; i < weighing->events.count; i++) {
		const struct evsel *evsel = weighing->events.members[i];

		if (!is_in_seconds)
			dt_text__printf(unit, "%s%s", i ? " and " : "", evsel->name);
		amount += !is_in_seconds ?
				  (double)evsel->total_period :
			  evsel__is_timer(evsel) ?
				  (double)evsel->total_period / NANOSECONDS :
				  (double)evsel->nr_samples / (double)evsel__frequency(evsel);
	}
	return amount;
}

static bool has_event(const struct totals *totals, const struct evsel *evsel)
{
	dt_vec_for_each(known, &totals->events) {
		if (evsel__adds_up_with(*known, evsel))
			return true;
	}
	return false;
}

/* Under whichever names. */
static bool counts_the_same(const struct totals *totals, const struct weighing *weighing)
{
	for (unsigned int i = 0; i < weighing->events.count; i++) {
		if (!has_event(totals, weighing->events.members[i]))
			return false;
	}
	return !totals->is_in_seconds && !tells_seconds(weighing) &&
	       totals->usage.weighing.metric == weighing->metric;
}

static void add_event(struct totals *totals, const struct evsel *own)
{
	struct evsel *event;

	if (has_event(totals, own))
		return;
	event = dt_arena__copy(&totals->usage.arena, own, 1, sizeof(*event));
	event->name = dt_arena__strndup(&totals->usage.arena, own->name, SIZE_MAX);
	dt_vec__add(&totals->events, event);
	totals->usage.weighing.events =
		(struct event_group){ .members = totals->events.at,
				      .count = (unsigned int)totals->events.count };
}

bool totals__add(struct totals *totals, const struct usage *usage, struct dt_error *error)
{
	const char *path = usage->profile->session->file.path;
	DT_SCOPED_TEXT unit = { 0 };
	double amount = measure(&usage->weighing, &unit);

	totals->nr_recordings++;
	totals->scale = 0;
	/* The filters have left it nothing. */
	if (usage->weight <= 0 || amount <= 0)
		return true;
	if (!totals->unit) {
		totals->first = dt_arena__strndup(&totals->usage.arena, path, SIZE_MAX);
		totals->unit =
			dt_arena__strndup(&totals->usage.arena, dt_text__get(&unit), SIZE_MAX);
		totals->is_in_seconds = tells_seconds(&usage->weighing);
		totals->amount_per_weight = amount / usage->weight;
		totals->usage.weighing.metric = usage->weighing.metric;
	}
	if (strcmp(totals->unit, dt_text__get(&unit)) != 0 &&
	    !counts_the_same(totals, &usage->weighing))
		return dt_fail(
			error,
			"%s measures %s, and %s measures %s, so they have no sum; read them apart, or give --event one that both have",
			totals->first, totals->unit, path, dt_text__get(&unit));
	totals->scale = amount / usage->weight / totals->amount_per_weight;
	totals->usage.weight += usage->weight * totals->scale;
	totals->usage.samples += usage->samples;
	for (unsigned int i = 0; i < usage->weighing.events.count; i++)
		add_event(totals, usage->weighing.events.members[i]);
	return totals->usage.weight < MAX_WEIGHT ||
	       dt_fail(error, "%s has far longer periods than %s; give it first", path,
		       totals->first);
}

void totals__free(struct totals *totals)
{
	dt_vec__free(&totals->events);
	dt_arena__free(&totals->usage.arena);
}

struct sample_sum sample_sum__scaled(struct sample_sum sum, double scale)
{
	sum.weight = (exact_weight)((long double)sum.weight * scale);
	return sum;
}
