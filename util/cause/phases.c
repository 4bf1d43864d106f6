// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/phases.h"

#include <math.h>

/* A phase has at least this many samples, and one part in this many of all. */
#define MIN_SAMPLES 100
#define MIN_PART 12
/* The share of the samples that would have to move to other functions to make two phases alike. */
#define MIN_DISTANCE 0.6

struct function {
	const struct dt_symbol *symbol; /* the key */
	const struct map_symbol *code;
	u64 before[TIME_SLICES + 1]; /* its samples before each slice */
};

struct timeline {
	struct dt_table functions;
	u64 before[TIME_SLICES + 1];
	struct causes_in_time causes;
};

/* The causes of a location differ only by its callers, so the heaviest stands for all. */
static struct dt_map index_hits(const struct profile *profile)
{
	struct dt_map heaviest = { 0 };

	dt_vec_for_each(hit, &profile->hits) {
		u64 key =
			(u64)hit->key.location << 24 | (u64)hit->key.event << 8 | hit->key.service;
		const struct hit *known = dt_map__get(&heaviest, key);

		if (hit->location && (!known || hit->tally.samples > known->tally.samples))
			dt_map__set(&heaviest, key, (void *)hit);
	}
	return heaviest;
}

static void fill(struct timeline *line, const struct observations *seen)
{
	const struct profile *profile = seen->usage.profile;
	DT_SCOPED_MAP hits = index_hits(profile);

	dt_table_for_each(const struct timed_samples, each, &profile->counts->timeline) {
		const struct hit *hit =
			dt_map__get(&hits, (u64)each->key.location << 24 |
						   (u64)each->key.event << 8 | each->key.service);
		const struct evidence *e = hit ? observations__of_hit(seen, hit) : NULL;
		const struct map_symbol *code;
		struct function *function;

		if (!e || event_group__find(&seen->usage.weighing.events, each->key.event) < 0)
			continue;
		code = e->key.client ? evidence__code(e, profile) : &e->location->blamed;
		function = dt_table__findnew(&line->functions, &code->symbol);
		function->code = code;
		function->before[each->key.slice + 1] += each->samples;
		line->before[each->key.slice + 1] += each->samples;
		line->causes.samples[e->cause][each->key.slice] += each->samples;
	}
	for (unsigned int i = 0; i < TIME_SLICES; i++) {
		line->before[i + 1] += line->before[i];
		dt_table_for_each(struct function, function, &line->functions)
			function->before[i + 1] += function->before[i];
	}
}

/* Returns how well a border there parts the slices from `start` up to `end`; 0 if not enough. */
static double judge_border(const struct timeline *line, unsigned int start, unsigned int border,
			   unsigned int end)
{
	u64 left = line->before[border] - line->before[start],
	    right = line->before[end] - line->before[border];
	double distance = 0;

	if (DT_MIN(left, right) < DT_MAX(MIN_SAMPLES, line->before[TIME_SLICES] / MIN_PART))
		return 0;
	/* A function with only a few samples differs by chance. */
	dt_table_for_each(const struct function, f, &line->functions) {
		double own = (double)(f->before[border] - f->before[start]) / (double)left,
		       their = (double)(f->before[end] - f->before[border]) / (double)right,
		       chance = sqrt(own / (double)left + their / (double)right);

		distance += DT_MAX(fabs(own - their) - chance, 0) / 2;
	}
	return distance >= MIN_DISTANCE ?
		       distance * sqrt((double)left * (double)right / (double)(left + right)) :
		       0;
}

/* `borders` has one more entry than there are phases. Returns false if no phase can be parted. */
static bool add_border(const struct timeline *line, unsigned int *borders, unsigned int count)
{
	unsigned int phase = 0, found = 0;
	double best = 0;

	for (unsigned int i = 0; i < count; i++) {
		for (unsigned int border = borders[i] + 1; border < borders[i + 1]; border++) {
			double merit = judge_border(line, borders[i], border, borders[i + 1]);

			if (merit > best) {
				best = merit;
				phase = i;
				found = border;
			}
		}
	}
	if (!found)
		return false;
	memmove(borders + phase + 2, borders + phase + 1, (count - phase) * sizeof(*borders));
	borders[phase + 1] = found;
	return true;
}

static struct phase describe(const struct timeline *line, unsigned int start, unsigned int end,
			     double slice)
{
	struct phase phase = { start * slice, end * slice,
			       .samples = line->before[end] - line->before[start] };
	u64 most = 0;

	dt_table_for_each(const struct function, function, &line->functions) {
		if (function->before[end] - function->before[start] > most) {
			most = function->before[end] - function->before[start];
			phase.code = function->code;
		}
	}
	most = 0;
	for (enum cause cause = 0; cause < NR_CAUSES; cause++) {
		u64 samples = 0;

		for (unsigned int i = start; i < end; i++)
			samples += line->causes.samples[cause][i];
		phase.waiting += cause__kind(cause)->is_waiting ? samples : 0;
		phase.cause = samples > most ? cause : phase.cause;
		most = DT_MAX(most, samples);
	}
	return phase;
}

struct causes_in_time observations__in_time(const struct observations *seen)
{
	struct timeline line = { .functions = DT_TABLE(struct function, struct dt_symbol *) };

	fill(&line, seen);
	dt_table__free(&line.functions);
	return line.causes;
}

struct phases observations__phases(const struct observations *seen)
{
	const struct session *session = seen->usage.profile->session;
	struct timeline line = { .functions = DT_TABLE(struct function, struct dt_symbol *) };
	unsigned int borders[MAX_PHASES + 1] = { 0, TIME_SLICES }, count = 1;
	struct phases phases = { 0 };

	fill(&line, seen);
	while (count < MAX_PHASES && add_border(&line, borders, count))
		count++;
	for (; count > 1 && phases.count < count; phases.count++)
		phases.at[phases.count] = describe(
			&line, borders[phases.count], borders[phases.count + 1],
			(double)(session->last_time - session->first_time) / 1e9 / TIME_SLICES);
	dt_table__free(&line.functions);
	return phases;
}
