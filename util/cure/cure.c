// SPDX-License-Identifier: GPL-2.0-or-later
#include "cure/review.h"

/* What a new layout must save of the lines, or of the size. */
#define MIN_SAVING 0.2

struct cure cure__find(struct diagnosis diagnosis, const struct review *review)
{
#define ADDRESS_OF(kind) &(kind),
	static const struct cure_kind *const kinds[] = { CURES(ADDRESS_OF) };
	struct cure cure = { .diagnosis = diagnosis,
			     .is_gain_known = diagnosis.usage->weighing.metric == METRIC_TIME };

	for (size_t i = 0; i < DT_COUNT(kinds) && !cure.kind; i++) {
		if (kinds[i]->cause == diagnosis.cause && kinds[i]->propose(&cure, review))
			cure.kind = kinds[i];
	}
	if (cure.kind && cure.is_gain_known && cure.gain > 0)
		dt_text__printf(&cure.words, " That saves at most %.0f%%.", cure.gain);
	return cure;
}

struct cure cure__of_finding(const struct finding *finding, const struct usage *usage)
{
	return cure__find((struct diagnosis){ usage, CAUSE_SHARING, .finding = finding }, NULL);
}

bool cure__saves(struct cure *cure, double before, double after)
{
	if (before <= 0 || after > before * (1 - MIN_SAVING))
		return false;
	cure->subject = cure->diagnosis.type;
	cure->gain = usage__percent(cure->diagnosis.usage, cure->diagnosis.type->sum) *
		     (1 - after / before);
	return true;
}

const struct suggestion *cure__new_order(const struct cure *cure, const struct review *review)
{
	struct type_usage *type = cure->diagnosis.type;
	const struct suggestion *order = type && type_usage__used_bytes(type) ?
						 advisor__suggestion(&review->advisor, &type, 1) :
						 NULL;

	return order && order->verdict == SUGGESTION_REORDER ? order : NULL;
}

bool cure__is_for(const struct cure *cure, enum placement_kind placement)
{
	return !cure->diagnosis.path && cure->diagnosis.finding->placement.kind == placement;
}
