/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All that `try` shows. */
#pragma once

#include "trial/commands.h"
#include "trial/plan.h"

#include <math.h>

struct try_result {
	const struct search_for_gain *search;
	const struct command_bench *bench;
	const trial_notes *notes;
	struct dt_text diff, environment; /* of what is kept */
};

/* A gain as the percentage of the time that is saved, or by which the metric is better. */
static inline double try_result__percent(const struct try_result *result, double gain)
{
	return 100 * (result->bench->options->metric && !result->bench->options->minimizes ?
			      expm1(gain) :
			      -expm1(-gain));
}

/* Whether it is one of those that were screened, and so is listed. */
static inline bool trial__is_listed(const struct trial *trial)
{
	return trial->family != FAMILY_COMBINED;
}
