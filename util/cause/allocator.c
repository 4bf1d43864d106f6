// SPDX-License-Identifier: GPL-2.0-or-later
/* The time is in malloc(), free() or their like. */
#include "cause/cause.h"

static bool holds(const struct evidence *e, const struct observations *seen)
{
	(void)seen;
	return e->key.service >= SERVICE_UNMAP;
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__add(text, e->key.service == SERVICE_UNMAP ?
				   "The kernel takes back memory that was freed." :
			   e->key.service == SERVICE_COLLECTOR ?
				   "The time is in the garbage collector." :
				   "The time is in allocating and freeing.");
}

const struct cause_kind cause_allocator = { "allocator", false, holds, add_grounds };
