/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What happens when memory runs out. The engine is a guest in its host's process, so it does not
 * exit: dt_out_of_memory() leaves all calls up to the host's dt_try(), which returns false.
 *
 * Whatever was being built is then half done. It may be neither used nor freed.
 */
#pragma once

#include "base/base.h"

#include <pthread.h>

/* Every thread that allocates runs inside one. They may nest. */
bool dt_try(void (*run)(void *context), void *context);

/*
 * A mutex and its condition. A zeroed one is free. If a thread fails while it has one, other
 * threads fail too when they come to it, and so never wait for ever or see what it left.
 */
struct dt_lock {
	pthread_mutex_t mutex;
	pthread_cond_t changed;
	bool is_broken;
};

/* A thread releases its locks in the reverse order of taking them. */
void dt_lock__take(struct dt_lock *lock);
void dt_lock__release(struct dt_lock *lock);
/* Lets others have the lock during work that they will wait for. */
void dt_lock__pause(struct dt_lock *lock);
void dt_lock__resume(struct dt_lock *lock);
void dt_lock__wait(struct dt_lock *lock);
void dt_lock__wake_all(struct dt_lock *lock);
