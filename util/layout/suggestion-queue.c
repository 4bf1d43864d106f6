// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/suggestion-queue.h"

#include "base/parallel.h"

/* Enough to keep the threads busy, and little to waste if the caller stops early. */
#define AT_ONCE 128

static void drop_ready(struct suggestion_queue *queue)
{
	for (; queue->first < queue->end; queue->first++)
		suggestion__free(&queue->ready[queue->first % AT_ONCE]);
}

struct round {
	struct suggestion *ready;
	void (*work)(void *context); /* or NULL */
	void *context;
};

static void run_job(void *context, size_t job, unsigned int worker)
{
	const struct round *round = context;

	(void)worker;
	if (job)
		suggestion__search(&round->ready[job - 1]);
	else if (round->work)
		round->work(round->context);
}

void suggestion_queue__start(struct suggestion_queue *queue, void (*work)(void *context),
			     void *context)
{
	size_t count = DT_MIN(AT_ONCE, queue->types->count - queue->end);

	drop_ready(queue);
	if (!queue->ready)
		queue->ready = dt_zalloc(count, sizeof(*queue->ready));
	for (size_t i = 0; i < count; i++)
		suggestion__prepare(&queue->ready[i], queue->advisor,
				    queue->types->at[queue->end++], NULL);
	dt_parallel(queue->advisor->usage->profile->options->threads, 1 + count, run_job,
		    &(struct round){ queue->ready, work, context });
	for (size_t i = 0; i < count; i++)
		suggestion__conclude(&queue->ready[i]);
}

const struct suggestion *suggestion_queue__next(struct suggestion_queue *queue)
{
	if (queue->next == queue->end)
		suggestion_queue__start(queue, NULL, NULL);
	return &queue->ready[queue->next++ % AT_ONCE];
}

void suggestion_queue__free(struct suggestion_queue *queue)
{
	drop_ready(queue);
	free(queue->ready);
}
