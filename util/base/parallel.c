// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define STACK_SIZE (8 << 20)

struct pool {
	void (*run)(void *context, size_t job, unsigned int worker);
	void *context;
	size_t jobs;
	atomic_size_t next_job;
	atomic_uint next_worker;
};

unsigned int dt_processors(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return DT_MAX_WORKERS; /* more processors than a cpu_set_t holds */
	return (unsigned int)CPU_COUNT(&allowed);
}

static void work(struct pool *pool, unsigned int worker)
{
	for (size_t job; (job = atomic_fetch_add(&pool->next_job, 1)) < pool->jobs;)
		pool->run(pool->context, job, worker);
}

static void *thread_main(void *context)
{
	struct pool *pool = context;

	work(pool, atomic_fetch_add(&pool->next_worker, 1));
	return NULL;
}

void dt_parallel(unsigned int workers, size_t jobs,
		 void (*run)(void *context, size_t job, unsigned int worker), void *context)
{
	struct pool pool = { run, context, jobs, 0, 1 };
	pthread_t threads[DT_MAX_WORKERS];
	pthread_attr_t attributes;
	unsigned int started = 0;

	workers = DT_MIN(workers, DT_MAX_WORKERS);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	/* Where a thread cannot start, the others do its share. */
	while (started + 1 < workers && started + 1 < jobs &&
	       !pthread_create(&threads[started], &attributes, thread_main, &pool))
		started++;
	pthread_attr_destroy(&attributes);
	work(&pool, 0);
	while (started)
		pthread_join(threads[--started], NULL);
}
