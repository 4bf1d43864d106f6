// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/advice-queue.h"

#include "base/parallel.h"

/* Enough to keep the threads busy, and little to waste if the caller stops early. */
#define AT_ONCE 128

static void drop_ready(struct advice_queue *queue)
{
	for (; queue->first < queue->end; queue->first++)
		advice__free(&queue->ready[queue->first % AT_ONCE]);
}

static void search(void *ready, size_t job, unsigned int worker)
{
	(void)worker;
	advice__search((struct advice *)ready + job);
}

static void refill(struct advice_queue *queue)
{
	size_t count = DT_MIN(AT_ONCE, queue->types->count - queue->end);

	drop_ready(queue);
	if (!queue->ready)
		queue->ready = dt_zalloc(count, sizeof(*queue->ready));
	for (size_t i = 0; i < count; i++)
		advice__prepare(&queue->ready[i], queue->advisor, queue->types->at[queue->end++],
				NULL);
	dt_parallel(queue->advisor->usage->profile->options->threads, count, search, queue->ready);
	for (size_t i = 0; i < count; i++)
		advice__conclude(&queue->ready[i]);
}

const struct advice *advice_queue__next(struct advice_queue *queue)
{
	if (queue->next == queue->end)
		refill(queue);
	return &queue->ready[queue->next++ % AT_ONCE];
}

void advice_queue__free(struct advice_queue *queue)
{
	drop_ready(queue);
	free(queue->ready);
}
