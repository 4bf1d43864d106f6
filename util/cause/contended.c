// SPDX-License-Identifier: GPL-2.0-or-later
/* CPUs take the path's cache lines from each other. sharing/ finds that. */
#include "cause/cause.h"

bool cause_sharing(struct diagnosis *d, const struct observations *seen)
{
	dt_vec_for_each(finding, &seen->sharing.findings) {
		dt_vec_for_each(field, &finding->fields)
			d->finding =
				!d->finding && field->path == d->path->path ? finding : d->finding;
	}
	return d->finding;
}
