// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/turns.h"

#include "hist/data-source.h"

/* A, B, A counts within this many periods of a timer, and at least this many nanoseconds. */
#define WINDOW_PERIODS 8
#define LEAST_WINDOW 2000000
/* A hand-over may look like a turn by chance. So it takes a few, and a share of the lesser side. */
#define LEAST_TURNS 3
#define TURN_SHARE 20
#define SURE_TURNS 50
#define MOST_USES 16

struct line {
	struct turns *turns;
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

	return (struct use){ .actor = hit__actor(hit, access->space == KERNEL_SPACE),
			     .cpu = hit->key.cpu };
}

static bool are_rivals(const struct line *line, const struct access *a, const struct access *b)
{
	struct use first = use_of(line, a), second = use_of(line, b);

	return use__is_rival(&first, &second);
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
		line->usage->profile->session.file.evlist.evsels.at[hit->key.event];
	bool is_timer = evsel__is_timer(evsel);

	if (!is_timer && evsel__frequency(evsel))
		return DT_MAX(WINDOW_PERIODS * 1000000000ull / evsel__frequency(evsel),
			      LEAST_WINDOW);
	return DT_MAX(is_timer ? WINDOW_PERIODS * (hit->tally.period / hit->tally.samples) : 0,
		      LEAST_WINDOW);
}

static bool takes_turns(const struct line *line)
{
	const struct access *before = NULL, *middle = NULL;
	u64 turns = 0, own = 0, all = 0;

	for (const struct access *at = next_of(line, line->first); at < line->end;
	     at = next_of(line, at + 1)) {
		turns += before && at->time - before->time <= window_of(line, at) &&
			 are_rivals(line, before, middle) && are_rivals(line, middle, at);
		own += actor__equal(use_of(line, at).actor,
				    use_of(line, next_of(line, line->first)).actor);
		all++;
		before = middle;
		middle = at;
	}
	return turns >= SURE_TURNS ||
	       (turns >= LEAST_TURNS && turns * TURN_SHARE >= DT_MIN(own, all - own));
}

/* A sample stands for those that thinning has dropped too. */
static u64 period_of(const struct line *line, const struct hit *hit)
{
	const struct accesses *accesses = &line->usage->profile->accesses;

	return (u64)((double)hit->tally.period / (double)hit->tally.samples *
		     (double)accesses->nr_added / (double)accesses->all.count);
}

/* Returns its index, or MOST_LINE_SPOTS. */
static unsigned int add_to_spot(const struct line *line, const struct access *access)
{
	const struct hit *hit = hit_of(line, access);
	struct turns *turns = line->turns;
	unsigned int index = 0;
	struct spot *spot;

	while (index < turns->count && (turns->spots[index].key.address != access->address ||
					turns->spots[index].path != hit__path(hit)))
		index++;
	if (index == MOST_LINE_SPOTS)
		return index;
	spot = &turns->spots[index];
	if (index == turns->count) {
		turns->count++;
		*spot = (struct spot){ .key = { access->space, true,
						access->address / line->usage->line_size,
						access->address, usage__field_of(line->usage, hit),
						hit__variable(hit) },
				       .path = hit__path(hit),
				       .uses = { spot->uses.at, 0, spot->uses.capacity } };
	}
	spot__add(spot, line->usage, hit, use_of(line, access).actor,
		  (struct hit_tally){ 1, period_of(line, hit), access->time, access->time });
	return index;
}

static void meet(struct turns *turns, unsigned int a, unsigned int b, u64 count)
{
	turns->meetings[a][b] += (u32)count;
	turns->meetings[b][a] = turns->meetings[a][b];
}

/* With one moment for each, nothing says that they did not overlap. */
static bool overlap_in_time(const struct use *a, const struct use *b)
{
	return (a->first_time <= b->last_time && b->first_time <= a->last_time) ||
	       (a->first_time == a->last_time && b->first_time == b->last_time);
}

/* Memory samples are too sparse to take turns. */
static void meet_by_spans(struct turns *turns, unsigned int a, unsigned int b)
{
	const struct spot *x = &turns->spots[a], *y = &turns->spots[b];

	for (size_t i = 0; i < DT_MIN(x->uses.count, MOST_USES); i++) {
		for (size_t j = 0; j < DT_MIN(y->uses.count, MOST_USES); j++) {
			const struct use *own = &x->uses.at[i], *their = &y->uses.at[j];

			if (use__is_rival(own, their) &&
			    (x->hitms || y->hitms || overlap_in_time(own, their)))
				meet(turns, a, b, DT_MIN(own->samples, their->samples));
		}
	}
}

bool turns__read(struct turns *turns, const struct usage *usage, const struct access *first,
		 const struct access *end)
{
	struct line line = { turns, usage, first, end };
	bool is_sparse = data_source__is_access(hit_of(&line, first)->key.data_src) ||
			 !usage->profile->session.is_timed;
	const struct access *last = NULL;
	unsigned int before = MOST_LINE_SPOTS;

	if (is_sparse ?
		    end - first < 2 && !data_source__is_hitm(hit_of(&line, first)->key.data_src) :
		    end - first <= LEAST_TURNS || !takes_turns(&line))
		return false;
	turns->count = 0;
	turns->least = is_sparse ? 1 : LEAST_TURNS;
	memset(turns->meetings, 0, sizeof(turns->meetings));
	for (const struct access *at = next_of(&line, first); at < end;
	     at = next_of(&line, at + 1)) {
		unsigned int index = add_to_spot(&line, at);

		if (!is_sparse && DT_MAX(index, before) < MOST_LINE_SPOTS &&
		    at->time - last->time <= window_of(&line, at) && are_rivals(&line, last, at))
			meet(turns, before, index, 1);
		before = index;
		last = at;
	}
	for (unsigned int a = 0; a < turns->count; a++) {
		spot__sort_uses(&turns->spots[a]);
		for (unsigned int b = 0; is_sparse && b <= a; b++)
			meet_by_spans(turns, a, b);
	}
	return true;
}

void turns__free(struct turns *turns)
{
	for (unsigned int i = 0; i < MOST_LINE_SPOTS; i++)
		dt_vec__free(&turns->spots[i].uses);
}
