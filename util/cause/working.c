// SPDX-License-Identifier: GPL-2.0-or-later
/* The instruction runs often, or waits for a branch or a computation. */
#include "cause/cause.h"

/* A sweep that is not short of bandwidth finds its cache lines fetched. */
static bool holds(const struct evidence *e, const struct observations *seen)
{
	const struct dt_answer *answer = &e->location->answer;

	if (!evidence__touches_memory(e))
		return answer->verdict == DT_NO_MEM_OPS || answer->verdict == DT_STACK_OPERATION ||
		       e->key.path->kind == DT_PATH_NO_MEMORY;
	return e->stall == STALL_NO ||
	       (evidence__surroundings(e)->is_second_touch && !e->levels.samples) ||
	       e->reuse == REUSE_OFTEN || evidence__surroundings(e)->is_slow ||
	       (e->key.path->kind == DT_PATH_STACK && e->reuse != REUSE_SELDOM) ||
	       (e->reuse == REUSE_SELDOM && evidence__streams(e, &seen->evidences.hardware) &&
		!e->location->answer.repeats);
}

static void add_grounds(struct dt_text *text, const struct evidence *e,
			const struct observations *seen)
{
	(void)seen;
	if (!evidence__touches_memory(e))
		dt_text__add(text, "It computes, branches or calls.");
	else if (evidence__surroundings(e)->is_slow)
		dt_text__add(text, "A division or a root is slow wherever its operand is.");
	else if (e->stall == STALL_NO)
		dt_text__add(text, "It runs often, and takes little longer than its neighbours.");
	else if (evidence__surroundings(e)->is_second_touch)
		dt_text__add(text, "A load just before it has fetched its cache line.");
	else if (e->reuse == REUSE_SELDOM)
		dt_text__add(
			text,
			"It goes through memory in order, and the CPU has fetched that in time.");
	else
		dt_text__add(text, "The cache lines that it uses stay in L1.");
}

const struct cause_kind cause_working = { "(working)", false, holds, add_grounds };
