// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/deferred.h"

#include <linux/perf_event.h>

void deferred_chains__add(struct deferred_chains *chains, const struct record *record)
{
	struct dt_cursor body = record->body, frames, *kept;
	u64 cookie = dt_cursor__u64(&body), depth = dt_cursor__u64(&body), hash;
	size_t size;

	frames = dt_cursor__split(&body, DT_MIN(depth, UINT16_MAX) * 8);
	size = dt_cursor__left(&frames);
	hash = dt_hash_bytes(0, (const char *)frames.at, size);
	kept = dt_map__get(&chains->by_frames, hash);
	if (!kept) {
		kept = dt_arena__alloc(&chains->arena, 1, sizeof(*kept));
		*kept = dt_cursor__new(dt_arena__copy(&chains->arena, frames.at, size, 1), size,
				       frames.swap);
		dt_map__set(&chains->by_frames, hash, kept);
	}
	dt_map__set(&chains->by_cookie, cookie, kept);
}

void deferred_chains__join(struct deferred_chains *chains, struct perf_sample *sample)
{
	struct dt_cursor own = sample->callchain, end = own;
	const struct dt_cursor *user;

	dt_cursor__take(&end, dt_cursor__left(&end) - 16, 1);
	if (dt_cursor__u64(&end) != CONTEXT_USER_DEFERRED)
		return;
	user = dt_map__get(&chains->by_cookie, dt_cursor__u64(&end));
	chains->joined.count = 0;
	while (dt_cursor__left(&own) > 16)
		dt_vec__add(&chains->joined, dt_cursor__u64(&own));
	dt_vec__add(&chains->joined, (u64)PERF_CONTEXT_USER);
	for (struct dt_cursor rest = user ? *user : dt_cursor__new(NULL, 0, false);
	     dt_cursor__left(&rest);)
		dt_vec__add(&chains->joined, dt_cursor__u64(&rest));
	sample->callchain = dt_cursor__new(chains->joined.at, chains->joined.count * 8, false);
}

void deferred_chains__free(struct deferred_chains *chains)
{
	dt_map__free(&chains->by_cookie);
	dt_map__free(&chains->by_frames);
	dt_vec__free(&chains->joined);
	dt_arena__free(&chains->arena);
}
