// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/parallel.h"

#include "base/failure.h"

#include <sched.h>
#include <stdatomic.h>

#define STACK_SIZE (8 << 20)
/* Each thread reads DWARF by itself, so many cost more memory than they save time. */
#define MAX_BY_DEFAULT 8u

struct pool {
	void (*run)(void *context, size_t job, unsigned int worker);
	void *context;
	size_t jobs;
	atomic_size_t next_job;
	atomic_uint next_worker;
	atomic_bool has_failed;
};

unsigned int dt_default_workers(void)
{
	cpu_set_t allowed;

	/* It fails with more processors than a cpu_set_t holds. */
	return sched_getaffinity(0, sizeof(allowed), &allowed) ?
		       MAX_BY_DEFAULT :
		       DT_MIN((unsigned int)CPU_COUNT(&allowed), MAX_BY_DEFAULT);
}

struct worker {
	struct pool *pool;
	unsigned int number;
};

static void run_jobs(void *context)
{
	const struct worker *worker = context;
	struct pool *pool = worker->pool;

	for (size_t job;
	     !pool->has_failed && (job = atomic_fetch_add(&pool->next_job, 1)) < pool->jobs;)
		pool->run(pool->context, job, worker->number);
}

static void work(struct worker *worker)
{
	if (!dt_try(run_jobs, worker))
		worker->pool->has_failed = true;
}

static void *thread_main(void *context)
{
	struct pool *pool = context;

	work(&(struct worker){ pool, atomic_fetch_add(&pool->next_worker, 1) });
	return NULL;
}

void dt_parallel(unsigned int workers, size_t jobs,
		 void (*run)(void *context, size_t job, unsigned int worker), void *context)
{
	struct pool pool = { run, context, jobs, 0, 1, false };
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
	work(&(struct worker){ &pool, 0 });
	while (started)
		pthread_join(threads[--started], NULL);
	if (pool.has_failed)
		dt_out_of_memory();
}
