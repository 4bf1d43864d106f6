// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * usage: queue-stats [MILLIONS]
 * Two threads count in neighbouring fields of one object: false sharing, unless built with
 * -DPADDED.
 */
#include "queue-stats.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_MILLIONS 20

static long count;

static void *produce(void *argument)
{
	struct queue_stats *stats = argument;

	for (long i = count; i; i--)
		__atomic_fetch_add(&stats->produced, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

static void *consume(void *argument)
{
	struct queue_stats *stats = argument;

	for (long i = count; i; i--)
		__atomic_fetch_add(&stats->consumed, 1, __ATOMIC_SEQ_CST);
	return NULL;
}

int main(int argc, char **argv)
{
	struct queue_stats *stats = calloc(1, sizeof(*stats));
	pthread_t producer, consumer;

	count = 1000000 * (argc > 1 ? strtol(argv[1], NULL, 10) : DEFAULT_MILLIONS);
	if (!stats || pthread_create(&producer, NULL, produce, stats) ||
	    pthread_create(&consumer, NULL, consume, stats))
		abort();
	pthread_join(producer, NULL);
	pthread_join(consumer, NULL);
	printf("%ld produced, %ld consumed\n", stats->produced, stats->consumed);
	free(stats);
	return 0;
}
