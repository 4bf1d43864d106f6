// SPDX-License-Identifier: GPL-2.0-or-later
/* Searches for the order of each type once, and for several at a time. */
#include "base/parallel.h"
#include "layout/suggestion.h"

/* Enough to keep the threads busy, and little to waste if the caller stops early. */
#define AT_ONCE 128

struct round {
	struct suggestion **suggestions;
	void (*work)(void *context);
	void *context;
};

static void run_job(void *context, size_t job, unsigned int worker)
{
	const struct round *round = context;

	(void)worker;
	if (job)
		suggestion__search(round->suggestions[job - 1]);
	else if (round->work)
		round->work(round->context);
}

void advisor__search(const struct advisor *advisor, struct type_usage *const *types, size_t count,
		     void (*work)(void *context), void *context)
{
	struct suggestion *added[AT_ONCE];
	size_t nr_added = 0;

	for (size_t i = 0; i < count && nr_added < AT_ONCE; i++) {
		if (dt_map__get(&advisor->made->by_type, (uintptr_t)types[i]))
			continue;
		added[nr_added] = dt_zalloc(1, sizeof(struct suggestion));
		dt_map__set(&advisor->made->by_type, (uintptr_t)types[i], added[nr_added]);
		dt_vec__add(&advisor->made->all, added[nr_added]);
		suggestion__prepare(added[nr_added++], advisor, types[i], NULL);
	}
	dt_parallel(advisor->usage->profile->options->threads, 1 + nr_added, run_job,
		    &(struct round){ added, work, context });
	for (size_t i = 0; i < nr_added; i++)
		suggestion__conclude(added[i]);
}

const struct suggestion *advisor__suggestion(const struct advisor *advisor,
					     struct type_usage *const *types, size_t count)
{
	if (!dt_map__get(&advisor->made->by_type, (uintptr_t)*types))
		advisor__search(advisor, types, count, NULL, NULL);
	return dt_map__get(&advisor->made->by_type, (uintptr_t)*types);
}

void suggestions__free(struct suggestions *suggestions)
{
	dt_vec_for_each(each, &suggestions->all) {
		suggestion__free(*each);
		free(*each);
	}
	dt_vec__free(&suggestions->all);
	dt_map__free(&suggestions->by_type);
}
