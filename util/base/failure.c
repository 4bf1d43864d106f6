// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/failure.h"

#include <setjmp.h>

#define MAX_NESTED_LOCKS 8

struct attempt {
	jmp_buf way_out;
	struct attempt *outer;
	unsigned int nr_locks; /* that the thread had before */
};

static __thread struct {
	struct attempt *attempt;
	struct {
		struct dt_lock *lock;
		bool is_paused;
	} locks[MAX_NESTED_LOCKS];
	unsigned int nr_locks;
} self;

bool dt_try(void (*run)(void *context), void *context)
{
	struct attempt attempt = { .outer = self.attempt, .nr_locks = self.nr_locks };

	self.attempt = &attempt;
	if (setjmp(attempt.way_out)) {
		self.attempt = attempt.outer;
		return false;
	}
	run(context);
	self.attempt = attempt.outer;
	return true;
}

void dt_out_of_memory(void)
{
	while (self.nr_locks > self.attempt->nr_locks) {
		struct dt_lock *lock = self.locks[self.nr_locks - 1].lock;

		if (self.locks[self.nr_locks - 1].is_paused)
			pthread_mutex_lock(&lock->mutex);
		lock->is_broken = true;
		dt_lock__wake_all(lock);
		dt_lock__release(lock);
	}
	longjmp(self.attempt->way_out, 1);
}

void dt_lock__take(struct dt_lock *lock)
{
	self.locks[self.nr_locks++].lock = lock;
	dt_lock__resume(lock);
}

void dt_lock__release(struct dt_lock *lock)
{
	self.nr_locks--;
	pthread_mutex_unlock(&lock->mutex);
}

void dt_lock__pause(struct dt_lock *lock)
{
	self.locks[self.nr_locks - 1].is_paused = true;
	pthread_mutex_unlock(&lock->mutex);
}

void dt_lock__resume(struct dt_lock *lock)
{
	pthread_mutex_lock(&lock->mutex);
	self.locks[self.nr_locks - 1].is_paused = false;
	if (lock->is_broken)
		dt_out_of_memory();
}

void dt_lock__wait(struct dt_lock *lock)
{
	pthread_cond_wait(&lock->changed, &lock->mutex);
	if (lock->is_broken)
		dt_out_of_memory();
}

void dt_lock__wake_all(struct dt_lock *lock)
{
	pthread_cond_broadcast(&lock->changed);
}
