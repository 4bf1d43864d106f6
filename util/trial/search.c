// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/search.h"

#include <math.h>

/* The parts of the time that is left by which each stage ends. */
#define BUILDS_END 0.3
#define SCREEN_END 0.5
#define COMBINATION_END 0.4

/* Gains, as logarithms. Less than the first is none, and the second is precise enough. */
#define LEAST_GAIN 0.01
#define PRECISION 0.025
#define FAR_WORSE 0.7 /* one run is enough to drop it */

#define MIN_ROUNDS 3
#define MAX_ROUNDS 12
#define MIN_FRESH_ROUNDS 6
#define MAX_FRESH_ROUNDS 40
/* Each round runs what the others are held against once for this many of them. */
#define TRIALS_PER_REFERENCE 4

struct trial *search__add(struct search_for_gain *search, struct trial trial)
{
	struct trial *copy = dt_arena__copy(&search->arena, &trial, 1, sizeof(trial));

	dt_vec__add(&search->all, copy);
	return copy;
}

static double now(const struct search_for_gain *s)
{
	return s->bench->is_broken ? INFINITY : s->bench->now(s->bench);
}

static double end_of_stage(const struct search_for_gain *s, double part)
{
	return s->bench->is_broken ? 0 : now(s) + part * (s->deadline - now(s));
}

static bool fail(struct trial *trial)
{
	trial->outcome = OUTCOME_FAILED;
	trial->is_running = false;
	return false;
}

static bool prepare(struct search_for_gain *s, struct trial *trial)
{
	trial->is_prepared = trial->is_running = s->bench->prepare(s->bench, trial);
	return trial->is_prepared || fail(trial);
}

static bool has_huge_pages(const struct search_for_gain *s, const struct trial *trial)
{
	dt_vec_for_each(each, &s->all) {
		if ((*each)->family == FAMILY_HUGE_PAGES && (*each)->edits & trial->edits)
			return true;
	}
	return trial->setting && trial->setting->has_huge_pages;
}

static bool passes_test(struct search_for_gain *s, struct trial *trial)
{
	if (trial->outcome != OUTCOME_FAILED && !trial->is_tested &&
	    !s->bench->test(s->bench, trial))
		fail(trial);
	trial->is_tested = true;
	s->had_huge_pages |= has_huge_pages(s, trial);
	return trial->outcome != OUTCOME_FAILED;
}

static void add_figures(struct figures *sum, struct figures more, double weight)
{
	sum->score += weight * more.score;
	sum->wall += weight * more.wall;
	sum->cpu += weight * more.cpu;
	sum->memory += weight * more.memory;
	sum->metric += weight * more.metric;
	sum->runs++;
}

/*
 * A virtual machine's host takes back free huge pages within seconds. A run that finds those of the
 * run before is far faster than the user's will be, so a plain run goes between the two.
 */
static void run(struct search_for_gain *s, struct trial *trial, struct figures *figures)
{
	bool needs_plain_run = s->had_huge_pages && has_huge_pages(s, trial);

	if ((needs_plain_run && !s->bench->run(s->bench, &s->plain, figures)) ||
	    !s->bench->run(s->bench, trial, figures))
		fail(trial);
	s->had_huge_pages = has_huge_pages(s, trial);
}

struct turn {
	struct trial *trial;
	struct figures figures;
};

/* Runs each once, in a shuffled order. Returns false if none is running. */
static bool run_round(struct search_for_gain *s, const trials *all, struct trial *reference)
{
	DT_SCOPED DT_VEC(struct turn) turns = { 0 };
	struct figures mean = { 0 };
	size_t nr_references;

	dt_vec_for_each(trial, all) {
		if ((*trial)->is_running)
			dt_vec__add(&turns, (struct turn){ .trial = *trial });
	}
	nr_references = (turns.count + TRIALS_PER_REFERENCE - 1) / TRIALS_PER_REFERENCE;
	for (size_t i = 0; i < nr_references; i++)
		dt_vec__add(&turns, (struct turn){ .trial = reference });
	for (size_t i = 0; i < turns.count; i++) {
		struct turn *other = &turns.at[i + (size_t)nrand48(s->seed) % (turns.count - i)],
			    turn = *other;

		*other = turns.at[i];
		if (s->bench->is_broken || reference->outcome == OUTCOME_FAILED)
			return false;
		run(s, turn.trial, &turn.figures);
		if (turn.trial == reference)
			add_figures(&mean, turn.figures, 1.0 / (double)nr_references);
		turns.at[i] = turn;
	}
	dt_vec_for_each(turn, &turns) {
		if (turn->trial == reference || !turn->trial->is_running ||
		    reference->outcome == OUTCOME_FAILED)
			continue;
		dt_vec__add(&turn->trial->gains, mean.score - turn->figures.score);
		add_figures(&turn->trial->own, turn->figures, 1);
		add_figures(&turn->trial->other, mean, 1);
	}
	return turns.count;
}

/* All trials are taken to be as noisy as each other, so few rounds tell how noisy. */
static struct spread estimate_all(const trials *all)
{
	struct spread spread = { 0 };

	dt_vec_for_each(trial, all)
		spread__add(&spread, &(*trial)->gains);
	dt_vec_for_each(each, all) {
		struct trial *trial = *each;

		trial->gain = differences__estimate(&trial->gains, spread);
		if (!trial->gains.count || trial->outcome == OUTCOME_FAILED)
			continue;
		trial->outcome = OUTCOME_UNCLEAR;
		if (trial->gains.count > 1 && trial->gain.low > 0 && trial->gain.mean >= LEAST_GAIN)
			trial->outcome = OUTCOME_BETTER;
		/* A burst of other work can spoil two runs, and the trial is then dropped for that.
		 */
		if (trial->gains.count >= MIN_ROUNDS && trial->gain.high < 0 &&
		    trial->gain.mean <= -LEAST_GAIN)
			trial->outcome = OUTCOME_WORSE;
	}
	return spread;
}

/* Of those that have been run. */
static struct trial *best_of(const trials *all, enum family family)
{
	struct trial *best = NULL;

	dt_vec_for_each(trial, all) {
		/* One that was dropped early has had less chance to show its luck. */
		if ((*trial)->family == family && (*trial)->outcome > OUTCOME_FAILED &&
		    (!best || (*trial)->gain.mean - fmin((*trial)->gain.error, 1) / 2 >
				      best->gain.mean - fmin(best->gain.error, 1) / 2))
			best = *trial;
	}
	return best;
}

static bool is_decided(const trials *all, const struct trial *trial)
{
	const struct trial *best = best_of(all, trial->family);
	const struct estimate *gain = &trial->gain;

	if (trial->gains.count < 2)
		return gain->mean < -FAR_WORSE;
	if (trial->family == FAMILY_PART || gain->mean + gain->error < LEAST_GAIN ||
	    (trial->family < FAMILY_LAYOUT && gain->mean + 1.5 * gain->error < best->gain.mean))
		return true;
	return trial->gains.count >= MAX_ROUNDS ||
	       (trial->gains.count >= MIN_ROUNDS && gain->high - gain->mean < PRECISION);
}

static struct spread race(struct search_for_gain *s, const trials *all, struct trial *reference,
			  double end)
{
	struct spread spread = { 0 };

	for (double start = now(s), round = 0;
	     start + round / 2 < end && run_round(s, all, reference); start = now(s)) {
		round = now(s) - start;
		spread = estimate_all(all);
		dt_vec_for_each(trial, all)
			(*trial)->is_running = (*trial)->is_running && !is_decided(all, *trial);
	}
	return spread;
}

static bool is_promising(const struct trial *trial)
{
	return trial && trial->outcome > OUTCOME_FAILED && trial->gain.mean >= LEAST_GAIN &&
	       trial->gain.mean > fmin(trial->gain.error, 1) / 2;
}

/* The best of a family that passes the test. */
static struct trial *pick(struct search_for_gain *s, enum family family)
{
	struct trial *best;

	while (is_promising(best = best_of(&s->all, family)) && !passes_test(s, best))
		;
	return is_promising(best) ? best : NULL;
}

static struct trial combine(struct search_for_gain *s)
{
	struct trial *setting = pick(s, FAMILY_SETTING), *pages = pick(s, FAMILY_HUGE_PAGES),
		     *prefetch = pick(s, FAMILY_PREFETCH);
	struct trial all = { .family = FAMILY_COMBINED };

	/* Huge pages are needed once, and an edit serves all who run the program. */
	if (setting && pages && setting->setting->has_huge_pages)
		*(setting->gain.mean > pages->gain.mean + LEAST_GAIN ? &pages : &setting) = NULL;
	all.setting = setting ? setting->setting : NULL;
	all.edits = (pages ? pages->edits : 0) | (prefetch ? prefetch->edits : 0);
	all.distance = prefetch ? prefetch->distance : 0;
	dt_vec_for_each(each, &s->all) {
		struct trial *trial = *each;

		if (trial->family < FAMILY_LAYOUT)
			continue;
		if (trial->outcome == OUTCOME_FAILED) {
			all.edits &= ~trial->edits;
		} else if (!(all.edits & trial->edits) &&
			   (trial->family == FAMILY_LAYOUT ? is_promising(trial) :
							     trial->outcome == OUTCOME_BETTER) &&
			   passes_test(s, trial)) {
			all.edits |= trial->edits;
			all.distance = all.distance ? all.distance : trial->distance;
		}
	}
	return all;
}

/*
 * What the screening says of a part: the mean of the trials that have it, where several edits share
 * a gain evenly. A layout starts from nothing, since few of them pay.
 */
static double expected_gain(const struct search_for_gain *s, const struct setting *setting,
			    u64 edit)
{
	double sum = 0, rounds = 0;

	dt_vec_for_each(each, &s->all) {
		const struct trial *trial = *each;

		if (trial->family == FAMILY_COMBINED || trial->family == FAMILY_LAYOUT ||
		    (edit ? !(trial->edits & edit) : trial->setting != setting))
			continue;
		sum += (double)trial->gains.count * trial->gain.mean /
		       DT_MAX(__builtin_popcountll(trial->edits), 1);
		rounds += (double)trial->gains.count;
	}
	return rounds ? sum / rounds : 0;
}

/* The noisier the runs without a part are, the more the screening counts. */
static bool adds_anything(const struct trial *without, double expected)
{
	double trust = 1 / (1 + pow(without->gain.error / PRECISION, 2));

	return without->outcome <= OUTCOME_FAILED ||
	       -without->gain.mean * trust + expected * (1 - trust) >= LEAST_GAIN;
}

/* Runs the choice against itself without each of its parts. */
static struct trial drop_idle_parts(struct search_for_gain *s, struct trial choice, double end)
{
	struct trial *whole = search__add(s, choice);
	double start = now(s), build;
	DT_SCOPED trials others = { 0 };

	if (__builtin_popcountll(choice.edits) + !!choice.setting < 2 || !prepare(s, whole))
		return choice;
	build = now(s) - start;
	for (int bit = -1; bit < 64; bit++) {
		struct trial without = choice;

		without.setting = bit < 0 ? NULL : choice.setting;
		without.edits &= bit < 0 ? UINT64_MAX : ~((u64)1 << bit);
		if ((without.setting != choice.setting || without.edits != choice.edits) &&
		    now(s) + build + MIN_ROUNDS * (double)(others.count + 2) * s->run_time < end &&
		    prepare(s, search__add(s, without)))
			dt_vec__add(&others, *dt_vec__last(&s->all));
	}
	race(s, &others, whole, end);
	dt_vec_for_each(each, &others) {
		const struct trial *without = *each;

		if (adds_anything(without,
				  expected_gain(s, whole->setting, whole->edits & ~without->edits)))
			continue;
		choice.setting = without->setting ? choice.setting : NULL;
		choice.edits &= without->edits;
	}
	/* Each of two parts may do all that the other does. */
	if (!choice.setting && !choice.edits && best_of(&others, FAMILY_COMBINED)) {
		choice.setting = best_of(&others, FAMILY_COMBINED)->setting;
		choice.edits = best_of(&others, FAMILY_COMBINED)->edits;
	}
	return choice;
}

/* Only the clock can cut the rounds short, since stopping at a good moment would bias them. */
static void confirm(struct search_for_gain *s, struct trial choice, struct spread spread)
{
	double wanted = pow(2.1 * spread__deviation(spread) / (0.8 * PRECISION), 2), rounds;
	trials one = { &s->choice, 1, 1 };

	s->choice = search__add(s, choice);
	if (!prepare(s, s->choice) || !passes_test(s, s->choice))
		return;
	rounds = fmin(fmin(wanted, MAX_FRESH_ROUNDS), (s->deadline - now(s)) / (2 * s->run_time));
	for (int round = 0;
	     (round < MIN_FRESH_ROUNDS || (round < rounds && now(s) < s->deadline)) &&
	     run_round(s, &one, &s->plain);
	     round++)
		;
	estimate_all(&one);
}

void search__run(struct search_for_gain *s)
{
	double end = end_of_stage(s, BUILDS_END);
	struct spread spread;
	struct trial choice;

	s->bench->stage = "building";
	dt_vec_for_each(trial, &s->all) {
		if (!(*trial)->edits || now(s) < end)
			prepare(s, *trial);
	}
	s->bench->stage = "trying each cure";
	spread = race(s, &s->all, &s->plain, end_of_stage(s, SCREEN_END));
	dt_vec_for_each(trial, &s->all)
		s->was_hurried |= (*trial)->outcome == OUTCOME_UNTRIED ||
				  ((*trial)->is_running && (*trial)->gains.count < MIN_ROUNDS);
	choice = combine(s);
	s->bench->stage = "combining the best";
	if (choice.setting || choice.edits)
		choice = drop_idle_parts(s, choice, end_of_stage(s, COMBINATION_END));
	s->bench->stage = "timing the result";
	if ((choice.setting || choice.edits) && !s->bench->is_broken)
		confirm(s, choice, spread);
	/* One trial in forty looks better by chance. */
	dt_vec_for_each(trial, &s->all) {
		if ((*trial)->outcome == OUTCOME_BETTER && !search__has_gain(s))
			(*trial)->outcome = OUTCOME_UNCLEAR;
		else if ((*trial)->outcome == OUTCOME_BETTER && (*trial)->family != FAMILY_COMBINED)
			passes_test(s, *trial);
	}
}

void search__free(struct search_for_gain *search)
{
	dt_vec_for_each(trial, &search->all) {
		dt_vec__free(&(*trial)->gains);
		dt_text__free(&(*trial)->log);
	}
	dt_text__free(&search->plain.log);
	dt_vec__free(&search->all);
	dt_arena__free(&search->arena);
}
