// SPDX-License-Identifier: GPL-2.0-or-later
/* Objects that are allocated and freed often. */
#include "cure/cure.h"

static bool propose(struct cure *cure, const struct review *review)
{
	const struct evidence *e = diagnosis__heaviest(&cure->diagnosis);
	bool is_libc = e->key.dso && dt_starts_with(e->key.dso->short_name, "libc");

	(void)review;
	dt_text__add(
		&cure->words,
		e->key.service == SERVICE_COLLECTOR ?
			"Reuse the objects, or let the heap grow more between collections (GOGC)." :
			"Reuse the objects, or reserve their room once.");
	dt_text__add(&cure->words, is_libc ? " Or try another allocator, such as mimalloc." : "");
	return true;
}

const struct cure_kind cure_reuse_objects = { "reuse", FOR(ALLOCATOR), propose, NULL };
