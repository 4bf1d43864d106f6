/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Keeps answers, and what the host read of their types, so that a later run opens no DWARF.
 *
 * The host never gets a reader's types from here. It gets those of loader.c, which
 * answers from the cache, and asks the reader for what that lacks. A new answer too is written
 * and read back, so the first run and the later ones go the same way.
 *
 * But for dt_cache__note_library(), all of this is for the thread that calls the engine.
 */
#pragma once

#include "answer/query.h"

/* `readers` gives that thread's views of the debug info itself. */
struct dt_cache *dt_cache__new(struct dt_store *store, struct dt_neighbours readers);
void dt_cache__delete(struct dt_cache *cache);

/* Returns false, and leaves the query as it is, if the answer is not there. */
bool dt_cache__recall(struct dt_cache *cache, struct data_loc_info *query);
void dt_cache__keep(struct dt_cache *cache, struct data_loc_info *query);
/* The reader's own view, for an object that cannot be cached. */
struct dt_debuginfo *dt_cache__debuginfo(struct dt_cache *cache, const struct dt_object *object);

/* An object's answers hold only where it has the same libraries. `library` is NULL after the last.
 * Calls must not overlap. */
void dt_cache__note_library(struct dt_cache *cache, const struct dt_object *object, size_t nth,
			    const struct dt_object *library);
/* Its answers rest on files that its stamp does not cover, so they are not saved. */
void dt_cache__distrust(struct dt_cache *cache, const struct dt_object *object);
/* Gives the store what is new. */
void dt_cache__save(struct dt_cache *cache);
