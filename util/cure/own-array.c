// SPDX-License-Identifier: GPL-2.0-or-later
/* An array of their own for the few members that a sweep uses. */
#include "cure/cure.h"

/* A sweep wastes its cache lines if it uses no more than this share of each element. */
#define MAX_USED_SHARE 0.25
#define MIN_SIZE 32

static bool propose(struct cure *cure, const struct review *review)
{
	const struct type_usage *type = cure->diagnosis.type;
	double size = type ? (double)dt_type__size(type->type) : 0,
	       used = type ? (double)type_usage__used_bytes(type) : 0;

	(void)review;
	if (evidence__pattern(diagnosis__heaviest(&cure->diagnosis)) != DT_PATTERN_SWEPT ||
	    (cure->diagnosis.cause == CAUSE_CACHE_MISS &&
	     evidence__step(diagnosis__heaviest(&cure->diagnosis)) <
		     cure->diagnosis.usage->line_size) ||
	    size < MIN_SIZE || used <= 0 || used > size * MAX_USED_SHARE ||
	    !cure__saves(cure, size, used))
		return false;
	dt_text__printf(
		&cure->words,
		"The loop uses %.0f of each element's %.0f bytes. Split those off, into an array of their own.",
		used, size);
	return true;
}

const struct cure_kind cure_own_array = { "own_array", FOR(CACHE_MISS) | FOR(BANDWIDTH), propose,
					  "layout" };
