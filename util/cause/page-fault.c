// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel maps a page that the program has touched. */
#include "cause/cause.h"

static bool holds(const struct evidence *e, const struct observations *seen)
{
	(void)seen;
	return e->key.service == SERVICE_FAULT;
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__add(text, e->hit->key.is_named_by_client ?
				   "The kernel maps its pages on first touch." :
				   "The kernel maps pages on first touch.");
}

const struct cause_kind cause_page_fault = { "page fault", false, holds, add_grounds };
