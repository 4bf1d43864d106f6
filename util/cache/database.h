/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The store of the engine's cache: one SQLite file in the user's cache folder. Nothing that goes
 * wrong with it is an error. A damaged file is begun again, and any other fault ends its use for
 * the run.
 */
#pragma once

#include "base/store.h"

/* The one of this process. The file is opened on first use. What was used longest ago goes once it
 * holds more than `limit` bytes. */
struct dt_store *database__get(u64 limit);
/* Rows are written by a thread of their own. This waits for it, and may be called by a signal
 * handler. */
void database__wait(void);

/* folder.c: makes the file, for this user alone, and returns its path; or NULL if that cannot be.
 */
char *make_cache_file(void);
