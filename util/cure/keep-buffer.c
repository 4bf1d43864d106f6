// SPDX-License-Identifier: GPL-2.0-or-later
/* Memory that is given back to the kernel, and then touched anew. */
#include "cure/review.h"

#define FEW_SAMPLES 3

/* Whether at least a quarter of the time in which it faults comes after memory was first given
 * back. */
static bool faults_again(const struct diagnosis *d, const struct observations *seen)
{
	u64 first = UINT64_MAX, last = 0, first_unmapped = UINT64_MAX, unmapping = 0;
	const struct evidence *heaviest = diagnosis__heaviest(d);

	dt_vec_for_each(hit, &seen->usage.profile->hits) {
		if (hit->key.service == SERVICE_UNMAP) {
			unmapping += hit->tally.samples;
			first_unmapped = DT_MIN(first_unmapped, hit->tally.first_time);
		} else if (hit->key.service == SERVICE_FAULT &&
			   hit->key.client == heaviest->key.client) {
			first = DT_MIN(first, hit->tally.first_time);
			last = DT_MAX(last, hit->tally.last_time);
		}
	}
	/* Freeing a page takes a tenth of the time of its fault, or more. */
	return unmapping >= DT_MAX(FEW_SAMPLES, d->sum.samples / 25) && first < last &&
	       first_unmapped < last - (last - first) / 4;
}

static bool propose(struct cure *cure, const struct review *review)
{
	const struct diagnosis *d = &cure->diagnosis;

	if (d->cause == CAUSE_ALLOCATOR ? diagnosis__heaviest(d)->key.service != SERVICE_UNMAP :
					  !faults_again(d, &review->seen))
		return false;
	dt_text__add(
		&cure->words,
		d->cause == CAUSE_ALLOCATOR ?
			"Keep large buffers for their next use." :
			"Memory is freed and mapped anew as it runs. Keep the buffer for its next use.");
	return true;
}

const struct cure_kind cure_keep_buffer = { "keep_buffer", FOR(PAGE_FAULT) | FOR(ALLOCATOR),
					    propose, NULL };
