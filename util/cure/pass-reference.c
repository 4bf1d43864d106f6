// SPDX-License-Identifier: GPL-2.0-or-later
/* The count of a shared pointer, which each copy changes. */
#include "cure/cure.h"

#include <fnmatch.h>

#define COUNTS \
	"*@(_M_use_count|__shared_owners_|strong|[Rr]ef?(_)@([Cc]ount|[Cc]nt)|[._]refs|[._]ref)?(_)?(.*)"
#define FUNCTIONS \
	"*@(_Sp_counted_base|__shared_count|__shared_weak_count|shared_ptr|sync::Arc<|Arc<)*"

static bool is_count(const struct hit *hit, const struct profile *profile)
{
	const struct location *location = profile__location(profile, hit->key.location);
	const char *field = location->answer.field, *function = location->blamed.name,
		   *path = (hit->key.path ? hit->key.path : location->path)->name;

	return location->answer.is_atomic &&
	       ((field && !fnmatch(COUNTS, field, FNM_EXTMATCH)) ||
		!fnmatch(COUNTS, path, FNM_EXTMATCH) ||
		(function && !fnmatch(FUNCTIONS, function, FNM_EXTMATCH)));
}

static bool propose(struct cure *cure, const struct review *review)
{
	const struct diagnosis *d = &cure->diagnosis;
	bool is_found =
		d->parts.count && is_count(diagnosis__heaviest(d)->hit, diagnosis__profile(d));

	(void)review;
	for (size_t i = 0; d->finding && i < d->finding->fields.count; i++)
		is_found |= is_count(d->finding->fields.at[i].heaviest, diagnosis__profile(d));
	if (is_found)
		dt_text__add(
			&cure->words,
			"This is a reference count. Pass the pointer by reference, or move it, in place of each copy.");
	return is_found;
}

const struct cure_kind cure_pass_reference = { "pass_reference", FOR(TRUE_SHARING) | FOR(ATOMIC),
					       propose, NULL };
