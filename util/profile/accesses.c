// SPDX-License-Identifier: GPL-2.0-or-later
#include "profile/accesses.h"

#include "base/hash.h"

/* In nanoseconds: 17 ms, which holds some 60 samples of each thread. */
#define SLICE_BITS 24
/* A recording whose samples all have one time is thinned in runs of this many. */
#define MAX_RUN 4096

static bool is_kept(struct accesses *accesses, u64 time)
{
	u64 slice = time >> SLICE_BITS;

	accesses->run = slice == accesses->last_slice ? accesses->run + 1 : 0;
	accesses->last_slice = slice;
	return !accesses->halvings ||
	       !(dt_hash_mix(dt_hash_mix(0, slice), accesses->run / MAX_RUN) >>
		 (64 - accesses->halvings));
}

static void halve(struct accesses *accesses)
{
	size_t kept = 0;

	accesses->halvings = DT_MIN(accesses->halvings + 1, 63);
	accesses->last_slice = UINT64_MAX;
	dt_vec_for_each(access, &accesses->all) {
		if (is_kept(accesses, access->time))
			accesses->all.at[kept++] = *access;
	}
	accesses->all.count = kept;
}

void accesses__add(struct accesses *accesses, struct access access)
{
	accesses->nr_added += access__is_there(&access);
	if (!access__is_there(&access) || !is_kept(accesses, access.time))
		return;
	if (accesses->all.count == MAX_ACCESSES)
		halve(accesses);
	if (accesses->all.count < MAX_ACCESSES)
		dt_vec__add(&accesses->all, access);
}

static int compare_accesses(const void *left, const void *right, void *line_size)
{
	const struct access *a = left, *b = right;
	u64 lines = -*(const u64 *)line_size;

	if (a->space != b->space)
		return DT_COMPARE(a->space, b->space);
	if ((a->address ^ b->address) & lines)
		return DT_COMPARE(a->address, b->address);
	return a->time != b->time ? DT_COMPARE(a->time, b->time) :
				    DT_COMPARE(a->address, b->address);
}

void accesses__sort(struct accesses *accesses, u64 line_size)
{
	if (accesses->all.count)
		qsort_r(accesses->all.at, accesses->all.count, sizeof(struct access),
			compare_accesses, &line_size);
}
