// SPDX-License-Identifier: GPL-2.0-or-later
/* Holds the samples of each access against those of its neighbours. */
#include "cause/evidence.h"

/*
 * An instruction that does not stall takes less than a cycle. A load from the first cache takes
 * five, and more seem to go to it since others retire in its shadow.
 */
#define STALL_RATIO 12
/* Where there are more branches than the one of a loop, it may also bear a wrong prediction. */
#define BRANCHY_STALL_RATIO 22
#define QUIET_RATIO 6
/* So many times the samples of all its neighbours together are far more than theirs. */
#define FAR_MORE 3

/* Neighbours with no samples are taken to have this many, so that chance makes no stall. */
#define PRIOR_SAMPLES 2
#define FEW_SAMPLES 4
/* Each long step, as down a column, is to a line that was not fetched, so there one part in this
 * many of its neighbours' samples is enough. */
#define LONG_STEP_PART 5
/* The misses on an object of so many cache lines overlap, and each shows only a part of the wait.
 */
#define MANY_LINES 3

struct instruction_key {
	const struct dso *dso;
	u64 address;
};

struct instruction {
	struct instruction_key key;
	u64 samples;
	struct levels levels;
};

struct running_total {
	struct instruction_key key;
	u64 total; /* the samples of this one and of all before it */
};

typedef DT_VEC(struct running_total) running_totals;

static int compare_keys(const void *left, const void *right)
{
	const struct instruction_key *a = left, *b = right;

	return a->dso != b->dso ? DT_COMPARE((uintptr_t)a->dso, (uintptr_t)b->dso) :
				  DT_COMPARE(a->address, b->address);
}

static void add_up(running_totals *totals)
{
	dt_vec__sort(totals, compare_keys);
	for (size_t i = 1; i < totals->count; i++)
		totals->at[i].total += totals->at[i - 1].total;
}

static u64 total_before(const running_totals *totals, struct instruction_key key)
{
	size_t low = 0, high = totals->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_keys(&totals->at[middle].key, &key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? totals->at[low - 1].total : 0;
}

static void add_memory_samples(struct levels *levels, const struct hit *hit)
{
	enum memory_level level = data_source__served_by(hit->key.data_src);
	double latency = (double)hit->tally.cost * (double)hit->tally.samples /
			 (double)DT_MAX(hit->tally.period, 1);

	if (!level)
		return;
	levels->samples += hit->tally.samples;
	levels->served[level] += hit->tally.samples;
	levels->latency += latency;
	levels->beyond_first += level > LEVEL_L1 ? latency : 0;
	levels->beyond_second += level > LEVEL_L2 ? latency : 0;
	levels->of_walks += data_source__walks(hit->key.data_src) ? latency : 0;
	levels->of_blocks += data_source__is_blocked(hit->key.data_src) ? latency : 0;
}

static u64 count_neighbours(const struct evidence *e, const running_totals *totals)
{
	const struct dt_surroundings *around = evidence__surroundings(e);

	return total_before(
		       totals,
		       (struct instruction_key){ e->key.dso, e->key.address + around->after + 1 }) -
	       total_before(totals, (struct instruction_key){ e->key.dso,
							      e->key.address - around->before });
}

static u64 least_stall_ratio(const struct dt_surroundings *around)
{
	return around->nr_branches > 1 ? BRANCHY_STALL_RATIO : STALL_RATIO;
}

/* In a short loop, it is enough to have far more than all the others together. */
static void judge(struct evidence *e, u64 samples, u64 others, bool has_long_steps)
{
	const struct dt_surroundings *around = evidence__surroundings(e);
	u64 scaled = samples * DT_MAX(around->nr_plain, 1);

	e->stall_ratio = (double)scaled / (double)(others + PRIOR_SAMPLES);
	if (e->stall_ratio >= (double)least_stall_ratio(around) ||
	    (around->nr_plain < SHORT_LOOP && samples >= FAR_MORE * (others + PRIOR_SAMPLES)) ||
	    (has_long_steps && samples >= FEW_ADDRESSES && samples * LONG_STEP_PART >= others))
		e->stall = STALL_YES;
	else
		e->stall = scaled >= QUIET_RATIO * others || samples >= others ? STALL_PERHAPS :
										 STALL_NO;
}

static bool is_on_wide_object(const struct evidence *e)
{
	const struct dt_surroundings *around = evidence__surroundings(e);

	return evidence__touches_memory(e) && around->nr_lines >= MANY_LINES &&
	       !around->is_second_touch;
}

/* The accesses to the cache lines of one object are judged together. */
static void judge_wide_objects(struct evidences *evidences, const running_totals *plain)
{
	DT_SCOPED running_totals wide = { 0 };

	dt_table_for_each(const struct evidence, e, &evidences->all) {
		if (is_on_wide_object(e))
			dt_vec__add(&wide, (struct running_total){ { e->key.dso, e->key.address },
								   e->samples });
	}
	add_up(&wide);
	dt_table_for_each(struct evidence, e, &evidences->all) {
		const struct dt_surroundings *around = evidence__surroundings(e);
		u64 together, others;

		if (!is_on_wide_object(e) || e->stall_ratio < 1)
			continue;
		together = count_neighbours(e, &wide);
		others = count_neighbours(e, plain) + PRIOR_SAMPLES;
		if (together >= FEW_ADDRESSES && together >= FAR_MORE * others &&
		    together * around->nr_plain >= least_stall_ratio(around) * others)
			e->stall = STALL_YES;
		else if (together >= 2 * others)
			e->stall = DT_MAX(e->stall, STALL_PERHAPS);
	}
}

/* The accesses of a function to one path that each have too few samples are judged together. */
static void judge_light_ones(struct evidences *evidences, const running_totals *plain)
{
	struct light_key {
		const struct dt_symbol *function;
		const struct path *path;
	};
	struct light {
		struct light_key key;
		u64 scaled, others;
	};
	DT_SCOPED_TABLE all = DT_TABLE(struct light, struct light_key);

	for (int pass = 0; pass < 2; pass++) {
		dt_table_for_each(struct evidence, e, &evidences->all) {
			struct light *light;

			if (e->samples - 1 >= FEW_SAMPLES || !evidence__touches_memory(e) ||
			    e->key.path->kind < DT_PATH_LOCAL)
				continue;
			light = dt_table__findnew(
				&all,
				&(struct light_key){ e->location->blamed.symbol, e->key.path });
			if (!pass) {
				light->scaled += e->samples * evidence__surroundings(e)->nr_plain;
				light->others += count_neighbours(e, plain);
			} else if (e->stall == STALL_PERHAPS &&
				   light->scaled >=
					   BRANCHY_STALL_RATIO * (light->others + PRIOR_SAMPLES)) {
				e->stall = STALL_YES;
			}
		}
	}
}

void evidences__find_stalls(struct evidences *evidences, const struct profile *profile)
{
	DT_SCOPED_TABLE instructions = DT_TABLE(struct instruction, struct instruction_key);
	DT_SCOPED running_totals plain = { 0 };
	bool has_time = false;

	dt_table_for_each(const struct evidence, e, &evidences->all) {
		struct instruction *instruction = dt_table__findnew(&instructions, &e->key);

		instruction->samples += e->samples;
		has_time |= e->samples > 0;
		if (!e->location->answer.reads && !e->location->answer.writes)
			dt_vec__add(&plain, (struct running_total){ instruction->key, e->samples });
	}
	dt_vec_for_each(hit, &profile->hits) {
		if (hit->key.data_src)
			add_memory_samples(&((struct instruction *)dt_table__findnew(
						     &instructions,
						     evidences__of_hit(evidences, profile, hit)))
						    ->levels,
					   hit);
	}
	add_up(&plain);
	dt_table_for_each(struct evidence, e, &evidences->all) {
		const struct instruction *instruction = dt_table__findnew(&instructions, &e->key);

		e->levels = instruction->levels;
		if (has_time && evidence__touches_memory(e))
			judge(e, instruction->samples, count_neighbours(e, &plain),
			      evidence__is_on_column(e, &evidences->hardware) ||
				      evidence__step(e) >
					      MAX_FETCHED_STEP * evidences->hardware.line);
		else if (!has_time && e->levels.samples)
			e->stall = STALL_YES; /* the shares are of latency, which is all stall */
	}
	judge_wide_objects(evidences, &plain);
	judge_light_ones(evidences, &plain);
}
