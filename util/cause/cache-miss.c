// SPDX-License-Identifier: GPL-2.0-or-later
/* The accesses are taken to miss the first cache, since nothing shows that they do not. */
#include "cause/cause.h"

bool cause_cache_miss(struct diagnosis *d, const struct observations *seen)
{
	(void)seen;
	return diagnosis__depends_on_caches(d);
}
