/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Holds the programs and libraries of new processes open while perf records. By the time that it
 * stops, they may have been rebuilt or deleted, or their container may be gone.
 */
#pragma once

#include "base/hash.h"
#include "base/vec.h"

#define WATCH_MS 50

struct watcher {
	struct dt_map descriptors; /* by inode: the int of an open file */
	struct dt_map ages;	   /* by pid: in looks, from 1 */
	char last_pid[16];
	DT_VEC(s32) young;
	DT_VEC(int) held;
	struct dt_arena arena;
};

/* The processes that are there now are passed over, but for those in this list, as of -p; or NULL.
 */
void watcher__start(struct watcher *watcher, const char *pids);
/* To be called every WATCH_MS. */
void watcher__look(struct watcher *watcher);
void watcher__free(struct watcher *watcher);
