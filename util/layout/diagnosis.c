// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/diagnosis.h"

static enum trouble trouble_at(const struct path_site *site)
{
	static const u8 by_pattern[] = {
		[DT_PATTERN_FIXED] = TROUBLE_DIRECT,   [DT_PATTERN_LOADED] = TROUBLE_POINTER,
		[DT_PATTERN_INDEXED] = TROUBLE_LOOKUP, [DT_PATTERN_SWEPT] = TROUBLE_SWEEP,
		[DT_PATTERN_CHASED] = TROUBLE_CHAIN,   [DT_PATTERN_SWITCH] = TROUBLE_SWITCH,
	};
	const struct dt_answer *answer = &site->location->query.answer;

	return answer->is_atomic ? TROUBLE_ATOMIC :
	       site->is_bulk	 ? TROUBLE_BULK :
				   by_pattern[answer->pattern];
}

struct diagnosis diagnose(const struct path_usage *path)
{
	struct diagnosis diagnosis = { .site = path->sites.at };
	exact_weight weights[TROUBLES] = { 0 };

	dt_vec_for_each(site, &path->sites)
		weights[trouble_at(site)] += site->heat.weight;
	diagnosis.trouble = trouble_at(diagnosis.site);
	for (enum trouble trouble = 0; trouble < TROUBLES; trouble++) {
		if (weights[trouble] > weights[diagnosis.trouble])
			diagnosis.trouble = trouble;
	}
	while (trouble_at(diagnosis.site) != diagnosis.trouble)
		diagnosis.site++;
	return diagnosis;
}
