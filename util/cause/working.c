// SPDX-License-Identifier: GPL-2.0-or-later
/* The objects fit in the first cache, so the time goes to work on them, and not to waiting. */
#include "cause/cause.h"

bool cause_working(struct diagnosis *d, const struct observations *seen)
{
	return diagnosis__depends_on_caches(d) && diagnosis__has_addresses(d) &&
	       objects__fit_first_cache(d->objects, &seen->usage.profile->session->file);
}
