// SPDX-License-Identifier: GPL-2.0-or-later
/* The search for a gain, on a simulated machine that is busy. */
#include "properties.h"

#include "trial/search.h"

#include <math.h>
#include <stdio.h>

#define SEARCHES 1000
#define NR_EDITS 4
#define SECONDS 420

static const struct setting settings[8] = { [3].has_huge_pages = true, [4].has_huge_pages = true };

struct simulation {
	struct bench bench;
	double clock, load;
	double noise;
	double setting_gain, edit_gains[NR_EDITS]; /* as logarithms; the first is of one setting */
	double repeat_gain; /* of a run with huge pages, right after another */
	bool had_huge_pages;
};

static double uniform(void)
{
	return ((double)random_below(1 << 30) + 0.5) / (1 << 30);
}

static double normal(void)
{
	return sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
}

static double true_gain(const struct simulation *s, const struct trial *trial)
{
	double gain = trial->setting == &settings[3] ? s->setting_gain : 0;

	for (int i = 0; i < NR_EDITS; i++)
		gain += trial->edits >> i & 1 ? s->edit_gains[i] : 0;
	return gain;
}

/* The load drifts, jumps now and then, and one run in ten meets a burst of other work. */
static bool run(struct bench *bench, struct trial *trial, struct figures *figures)
{
	struct simulation *s = dt_container_of(bench, struct simulation, bench);
	double burst = random_below(10) ? 0 : -4 * log(uniform());
	bool has_huge_pages = trial->setting && trial->setting->has_huge_pages;

	s->load = random_below(30) ? 0.95 * s->load + 0.3 * normal() : 6 * uniform();
	figures->score = s->noise * (s->load + normal() + burst) - true_gain(s, trial);
	figures->score -= has_huge_pages && s->had_huge_pages ? s->repeat_gain : 0;
	s->had_huge_pages = has_huge_pages;
	s->clock += 2 * exp(figures->score);
	return true;
}

static bool succeed(struct bench *bench, struct trial *trial)
{
	(void)trial;
	dt_container_of(bench, struct simulation, bench)->clock += 1;
	return true;
}

static double now(struct bench *bench)
{
	return dt_container_of(bench, struct simulation, bench)->clock;
}

struct tally {
	int claims, covered, exact, with_huge_pages, late;
};

static struct tally simulate(struct simulation model)
{
	struct tally tally = { 0 };

	for (int i = 0; i < SEARCHES; i++) {
		struct simulation s = model;
		struct search_for_gain search = {
			&s.bench, SECONDS, 2, .seed = { 0, (unsigned short)random_below(65536) }
		};
		bool is_claimed = false;

		s.bench = (struct bench){ succeed, run, succeed, .now = now };
		for (size_t j = 0; j < DT_COUNT(settings); j++)
			search__add(&search, (struct trial){ .family = FAMILY_SETTING,
							     .setting = &settings[j] });
		for (int j = 0; j < NR_EDITS; j++)
			search__add(&search, (struct trial){ .family = j < 2 ? FAMILY_PREFETCH :
									       FAMILY_LAYOUT,
							     .edits = 1u << j });
		search__run(&search);
		dt_vec_for_each(trial, &search.all)
			is_claimed |= (*trial)->outcome == OUTCOME_BETTER;
		tally.claims += is_claimed;
		tally.late += s.clock > 1.1 * SECONDS;
		if (search__has_gain(&search)) {
			double truth = true_gain(&s, search.choice);

			tally.covered += search.choice->gain.low <= truth &&
					 truth <= search.choice->gain.high;
			tally.exact +=
				search.choice->setting == &settings[3] && search.choice->edits == 1;
			tally.with_huge_pages +=
				search.choice->setting && search.choice->setting->has_huge_pages;
		}
		search__free(&search);
	}
	return tally;
}

static void test_intervals(void)
{
	double values[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 };
	differences all = { values, DT_COUNT(values), DT_COUNT(values) };
	struct spread spread = { 0 };

	/* The standard error is 1, and Student's t for 10 degrees of freedom is 2.228. */
	spread__add(&spread, &all);
	CHECK(fabs(differences__estimate(&all, spread).low - (6 - 2.228)) < 0.001);
	CHECK(isinf(differences__estimate(&all, (struct spread){ 0 }).high));
}

static void test_kept_distance(void)
{
	struct trial choice = { .edits = 3, .distance = 16, .outcome = OUTCOME_BETTER },
		     prefetches = { .family = FAMILY_PREFETCH, .edits = 3, .distance = 16 };
	struct search_for_gain search = { .choice = &choice };

	CHECK(search__keeps(&search, &prefetches));
	prefetches.distance = 64;
	CHECK(!search__keeps(&search, &prefetches));
}

static void test_carry_over(void)
{
	struct tally tally = simulate((struct simulation){ .noise = 0.02, .repeat_gain = 0.4 });

	printf("with a gain only from the run before: %d claim one\n", tally.claims);
	CHECK(tally.claims <= SEARCHES / 20);
	tally = simulate(
		(struct simulation){ .noise = 0.02, .setting_gain = 0.1, .repeat_gain = 0.4 });
	printf("with that and a true gain: %d of %d intervals have the truth\n", tally.covered,
	       tally.claims);
	CHECK(tally.covered >= tally.claims * 9 / 10);
	tally = simulate((struct simulation){
		.noise = 0.02, .setting_gain = -0.1, .edit_gains = { 0.1 }, .repeat_gain = 0.4 });
	printf("with that and a good edit: %d of %d keep huge pages too\n", tally.with_huge_pages,
	       tally.claims);
	CHECK(tally.claims >= SEARCHES * 9 / 10);
	CHECK(tally.with_huge_pages <= SEARCHES / 10);
}

void test_trials(void)
{
	static const double noises[] = { 0.005, 0.03, 0.1 };
	struct tally tally;

	test_intervals();
	test_kept_distance();
	for (size_t i = 0; i < DT_COUNT(noises); i++) {
		tally = simulate((struct simulation){ .noise = noises[i] });
		printf("noise %g: %d of %d searches claim a gain where there is none\n", noises[i],
		       tally.claims, SEARCHES);
		CHECK(tally.claims <= SEARCHES / 20);
		CHECK(tally.late <= SEARCHES / 100);
	}
	tally = simulate((struct simulation){
		.noise = 0.02, .setting_gain = 0.1, .edit_gains = { 0.2, 0, -0.1, 0 } });
	printf("with two gains: %d claim one, %d intervals have the truth, %d keep just those two\n",
	       tally.claims, tally.covered, tally.exact);
	CHECK(tally.claims >= SEARCHES * 99 / 100);
	CHECK(tally.covered >= tally.claims * 9 / 10);
	CHECK(tally.exact >= SEARCHES * 3 / 4);
	test_carry_over();
}
