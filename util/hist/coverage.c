// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/coverage.h"

#include <linux/perf_event.h>

static bool is_good(enum dt_verdict verdict)
{
	return verdict <= DT_STACK_CANARY;
}

static bool is_bad(enum dt_verdict verdict)
{
	return !is_good(verdict) && verdict != DT_NO_MEM_OPS;
}

struct verdict_counts profile__count_verdicts(const struct profile *profile)
{
	struct verdict_counts counts = { 0 };

	dt_vec_for_each(location, &profile->locations) {
		const struct dt_answer *answer = &location->answer;

		if (!location->samples)
			continue;
		counts.total++;
		counts.good += is_good(answer->verdict);
		counts.bad += is_bad(answer->verdict);
		counts.by_verdict[answer->verdict].instructions++;
		counts.by_verdict[answer->verdict].samples += location->samples;
		counts.tracked.instructions += answer->is_tracked;
		counts.tracked.samples += answer->is_tracked ? location->samples : 0;
	}
	return counts;
}

static int compare_mnemonics(const void *left, const void *right)
{
	const struct mnemonic_count *a = left, *b = right;
	int order = DT_COMPARE(b->good + b->bad, a->good + a->bad);

	return order ? order : strcmp(a->name, b->name);
}

struct dt_table profile__count_mnemonics(const struct profile *profile, struct mnemonic_count *all)
{
	struct dt_table by_name = DT_TABLE(struct mnemonic_count, u64);

	*all = (struct mnemonic_count){ 0 };
	dt_vec_for_each(location, &profile->locations) {
		const struct dt_answer *answer = &location->answer;
		struct mnemonic_count *count;

		if (!answer->mnemonic[0] || answer->verdict == DT_NO_MEM_OPS)
			continue;
		count = dt_table__findnew(&by_name, &(u64){ dt_hash_text(0, answer->mnemonic) });
		count->name = answer->mnemonic;
		count->good += is_good(answer->verdict);
		count->bad += is_bad(answer->verdict);
		all->good += is_good(answer->verdict);
		all->bad += is_bad(answer->verdict);
	}
	dt_table__sort(&by_name, compare_mnemonics);
	return by_name;
}

static int compare_shortfalls(const void *left, const void *right)
{
	const struct shortfall *a = left, *b = right;

	return a->samples != b->samples ? DT_COMPARE(b->samples, a->samples) :
					  strcmp(a->dso->path, b->dso->path);
}

static void cover_location(struct coverage *coverage, const struct location *location,
			   bool has_types)
{
	const struct dso *dso = location->key.dso;
	struct shortfall *shortfall;

	if (dso->object && dso->object->btf) {
		coverage->from_btf += location->samples;
		if (!coverage->btf_dso || coverage->btf_dso->kind != DSO_KERNEL)
			coverage->btf_dso = dso;
	}
	if (has_types ? !dso->problem && location->answer.verdict != DT_NO_CUINFO :
			!dso->is_suspect || dso->object)
		return;
	shortfall = dt_table__findnew(&coverage->shortfalls, &dso);
	shortfall->samples += location->samples;
	if (!shortfall->heaviest || location->samples > shortfall->heaviest->samples)
		shortfall->heaviest = location;
}

struct coverage profile__coverage(const struct profile *profile)
{
	struct coverage coverage = { .shortfalls = DT_TABLE(struct shortfall, struct dso *) };
	bool has_callers = session__has_callers(profile->session);

	dt_vec_for_each(location, &profile->locations) {
		coverage.samples += location->samples;
		if (location->samples && dt_rules__are_stacked(location->answer.rules)) {
			coverage.guessed += location->samples;
			if (!coverage.most_guessed ||
			    location->samples > coverage.most_guessed->samples)
				coverage.most_guessed = location;
		}
		if (location->samples && location->key.dso)
			cover_location(&coverage, location, profile->needs & NEED_TYPES);
	}
	dt_table__sort(&coverage.shortfalls, compare_shortfalls);
	for (size_t i = 0; profile->needs & NEED_PATHS && i < profile->hits.count; i++) {
		const struct hit *hit = &profile->hits.at[i];
		const struct evsel *evsel = profile->session->file.evlist.evsels.at[hit->key.event];

		/* Memory samples beside a timer are recorded without callers. */
		if (!hit->location ||
		    (has_callers &&
		     !(evsel->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER))))
			continue;
		coverage.could_have_callers += hit->tally.samples;
		if (hit__path(hit)->kind != DT_PATH_NO_MEMORY &&
		    (has_callers ? hit->key.is_cut_short :
				   dt_answer__needs_callers(&hit->location->answer)))
			coverage.lack_callers += hit->tally.samples;
	}
	return coverage;
}
