/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The engine's answer for one instruction that the user names, with the evidence for it. */
#pragma once

#include "profile/resolver.h"

struct explanation {
	struct map_symbol place;
	struct dt_answer answer;
	const struct path *path;
	/* For a call: where each argument leads, and then the result. NULL for what has no name. */
	const struct path *passed[DT_CALL_VALUES];
	const struct dt_convention *convention;
};

typedef DT_VEC(struct explanation) explanations;

/* `place` is SYMBOL or SYMBOL+OFFSET, in any object of the recording that -d leaves. */
bool explanations__add(explanations *all, struct resolver *resolver, const char *place,
		       struct dt_error *error);
