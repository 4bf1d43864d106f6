// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/sharing/interleaving.h"

#include "profile/data-source.h"

/* A, B, A counts within this many periods of a timer, and at least this many nanoseconds. */
#define WINDOW_PERIODS 8
#define MIN_WINDOW 2000000
/* A hand-over may look like a turn by chance. So it takes a few, and a share of the lesser side. */
#define MIN_TURNS 3
#define TURN_SHARE 20
#define SURE_TURNS 50
#define MAX_USES 16

struct line {
	struct interleaving *interleaving;
	const struct usage *usage;
	const struct access *first, *end;
};

static const struct hit *hit_of(const struct line *line, const struct access *access)
{
	return profile__hit_of(line->usage->profile, access);
}

static struct use use_of(const struct line *line, const struct access *access)
{
	const struct hit *hit = hit_of(line, access);

	return (struct use){ .accessor = hit__accessor(hit, access->space == KERNEL_SPACE),
			     .cpu = hit->key.cpu };
}

static bool can_contend(const struct line *line, const struct access *a, const struct access *b)
{
	struct use first = use_of(line, a), second = use_of(line, b);

	return use__can_contend(&first, &second);
}

/* The next that the filters leave. */
static const struct access *next_of(const struct line *line, const struct access *access)
{
	while (access < line->end && !usage__field_of(line->usage, hit_of(line, access)))
		access++;
	return access;
}

static u64 window_of(const struct line *line, const struct access *access)
{
	const struct hit *hit = hit_of(line, access);
	const struct evsel *evsel =
		line->usage->profile->session->file.evlist.evsels.at[hit->key.event];
	bool is_timer = evsel__is_timer(evsel);

	if (!is_timer && evsel__frequency(evsel))
		return DT_MAX(WINDOW_PERIODS * 1000000000ull / evsel__frequency(evsel), MIN_WINDOW);
	return DT_MAX(is_timer ? WINDOW_PERIODS * (hit->tally.period / hit->tally.samples) : 0,
		      MIN_WINDOW);
}

static bool takes_turns(const struct line *line)
{
	const struct access *before = NULL, *middle = NULL;
	u64 interleaving = 0, own = 0, all = 0;

	for (const struct access *at = next_of(line, line->first); at < line->end;
	     at = next_of(line, at + 1)) {
		interleaving += before && at->time - before->time <= window_of(line, at) &&
				can_contend(line, before, middle) && can_contend(line, middle, at);
		own += accessor__equal(use_of(line, at).accessor,
				       use_of(line, next_of(line, line->first)).accessor);
		all++;
		before = middle;
		middle = at;
	}
	return interleaving >= SURE_TURNS ||
	       (interleaving >= MIN_TURNS && interleaving * TURN_SHARE >= DT_MIN(own, all - own));
}

/* The time on a field whose address is not known, and the memory samples that know one. */
struct unplaced {
	const struct field_usage *field; /* the key */
	exact_weight weight;
	u64 nr_accesses;
};

/*
 * An access stands for those that thinning has dropped too. A memory sample beside time has no
 * weight of its own, but shows where the samples of time on its field went that have no address.
 */
void interleaving__init(struct interleaving *interleaving, const struct usage *usage)
{
	const struct profile *profile = usage->profile;
	DT_SCOPED_TABLE fields = DT_TABLE(struct unplaced, struct field_usage *);
	DT_SCOPED u64 *nr_accesses = dt_zalloc(profile->hits.count, sizeof(*nr_accesses));

	*interleaving = (struct interleaving){ .weights = dt_zalloc(profile->hits.count,
								    sizeof(exact_weight)) };
	dt_vec_for_each(access, &profile->accesses.all)
		nr_accesses[access->hit]++;
	dt_vec_for_each(hit, &profile->hits) {
		const struct field_usage *field = usage__field_of(usage, hit);
		size_t index = hit - profile->hits.at;
		struct unplaced *unplaced = dt_table__findnew(&fields, &field);

		if (!field)
			continue;
		if (usage__is_weightless(usage, hit))
			unplaced->nr_accesses += nr_accesses[index];
		else if (!nr_accesses[index])
			unplaced->weight += profile__sum_of(profile, hit).weight;
		else
			interleaving->weights[index] =
				profile__sum_of(profile, hit).weight / hit->tally.samples /
				profile->accesses.all.count * profile->accesses.nr_added;
	}
	dt_vec_for_each(hit, &profile->hits) {
		const struct field_usage *field = usage__field_of(usage, hit);
		const struct unplaced *unplaced = dt_table__findnew(&fields, &field);

		if (usage__is_weightless(usage, hit) && unplaced->nr_accesses)
			interleaving->weights[hit - profile->hits.at] =
				unplaced->weight / unplaced->nr_accesses;
	}
}

/* A memory sample beside time has no callers, and so may know the same data by another path. */
static bool is_on_range(const struct line *line, const struct access *access,
			const struct line_range *range)
{
	const struct hit *hit = hit_of(line, access);

	return range->key.address == access->address &&
	       (range->path == hit__path(hit) ||
		usage__is_weightless(line->usage, hit) !=
			usage__is_weightless(line->usage, range->heaviest));
}

/* Returns its index, or MAX_LINE_RANGES. */
static unsigned int add_to_range(const struct line *line, const struct access *access)
{
	const struct hit *hit = hit_of(line, access);
	struct interleaving *interleaving = line->interleaving;
	unsigned int index = 0;
	struct line_range *range;

	while (index < interleaving->count &&
	       !is_on_range(line, access, &interleaving->ranges[index]))
		index++;
	if (index == MAX_LINE_RANGES)
		return index;
	range = &interleaving->ranges[index];
	if (index == interleaving->count) {
		interleaving->count++;
		*range = (struct line_range){
			.key = { access->space, true, access->address / line->usage->line_size,
				 access->address, usage__field_of(line->usage, hit),
				 hit__variable(hit) },
			.uses = { range->uses.at, 0, range->uses.capacity }
		};
	}
	line_range__add(range, line->usage, hit, use_of(line, access).accessor,
			(struct hit_tally){ .samples = 1,
					    .first_time = access->time,
					    .last_time = access->time },
			interleaving->weights[access->hit]);
	range->path = hit__path(range->heaviest);
	return index;
}

static void meet(struct interleaving *interleaving, unsigned int a, unsigned int b, u64 count)
{
	interleaving->meetings[a][b] += (u32)count;
	interleaving->meetings[b][a] = interleaving->meetings[a][b];
}

static bool overlap_in_time(const struct use *a, const struct use *b)
{
	return a->first_time <= b->last_time && b->first_time <= a->last_time;
}

/*
 * Each HITM is a meeting, however sparse the samples are. A recording without times has its samples
 * in batches by CPU, so there it must do that the two were busy in the same part of the file.
 */
static void meet_without_turns(const struct line *line, unsigned int a, unsigned int b)
{
	struct interleaving *interleaving = line->interleaving;
	const struct line_range *x = &interleaving->ranges[a], *y = &interleaving->ranges[b];
	bool is_timed = line->usage->profile->session->is_timed;

	for (size_t i = 0; i < DT_MIN(x->uses.count, MAX_USES); i++) {
		for (size_t j = 0; j < DT_MIN(y->uses.count, MAX_USES); j++) {
			const struct use *own = &x->uses.at[i], *their = &y->uses.at[j];
			u64 count = DT_MIN(own->samples, their->samples);

			if (is_timed || !overlap_in_time(own, their))
				count = DT_MIN(count, x->hitms + (a == b ? 0 : y->hitms));
			if (use__can_contend(own, their) && count >= MIN_MEETINGS &&
			    count > interleaving->meetings[a][b])
				meet(interleaving, a, b, count - interleaving->meetings[a][b]);
		}
	}
}

static u64 count_hitms(const struct line *line)
{
	u64 count = 0;

	for (const struct access *at = line->first; at < line->end; at++)
		count += data_source__is_hitm(hit_of(line, at)->key.data_src);
	return count;
}

bool interleaving__read(struct interleaving *interleaving, const struct usage *usage,
			const struct access *first, const struct access *end)
{
	struct line line = { interleaving, usage, first, end };
	bool is_timed = usage->profile->session->is_timed, has_turns, needs_no_turns;
	const struct access *last = NULL;
	unsigned int before = MAX_LINE_RANGES;

	if (end - first < MIN_MEETINGS)
		return false;
	has_turns = is_timed && takes_turns(&line);
	needs_no_turns = !is_timed || count_hitms(&line) >= MIN_MEETINGS;
	if (!has_turns && !needs_no_turns)
		return false;
	interleaving->count = 0;
	memset(interleaving->meetings, 0, sizeof(interleaving->meetings));
	for (const struct access *at = next_of(&line, first); at < end;
	     at = next_of(&line, at + 1)) {
		unsigned int index = add_to_range(&line, at);

		if (has_turns && DT_MAX(index, before) < MAX_LINE_RANGES &&
		    at->time - last->time <= window_of(&line, at) && can_contend(&line, last, at))
			meet(interleaving, before, index, 1);
		before = index;
		last = at;
	}
	for (unsigned int a = 0; a < interleaving->count; a++) {
		line_range__sort_uses(&interleaving->ranges[a]);
		for (unsigned int b = 0; needs_no_turns && b <= a; b++)
			meet_without_turns(&line, a, b);
	}
	return true;
}

void interleaving__free(struct interleaving *interleaving)
{
	for (unsigned int i = 0; i < MAX_LINE_RANGES; i++)
		dt_vec__free(&interleaving->ranges[i].uses);
	free(interleaving->weights);
}
