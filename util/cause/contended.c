// SPDX-License-Identifier: GPL-2.0-or-later
/* CPUs take the cache lines from each other. sharing/ finds that. */
#include "cause/cause.h"

static bool is_in_sharing(const struct evidence *e, enum sharing_kind kind)
{
	return e->sharing && e->sharing->kind == kind && !finding__is_suspect(e->sharing) &&
	       evidence__touches_memory(e);
}

static bool holds_false(const struct evidence *e, const struct observations *seen)
{
	(void)seen;
	return is_in_sharing(e, SHARING_FALSE);
}

static bool holds_true(const struct evidence *e, const struct observations *seen)
{
	(void)seen;
	return is_in_sharing(e, SHARING_TRUE);
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	dt_text__add(text, finding__grounds(e->sharing));
}

const struct cause_kind cause_false_sharing = { "false sharing", true, holds_false, add_grounds };
const struct cause_kind cause_true_sharing = { "true sharing", true, holds_true, add_grounds };
