/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides between the things that an address may point to. */
#pragma once

#include "answer/verdict.h"
#include "track/infer/place.h"

struct dt_choice {
	struct dt_pointers pointers;
	struct dt_place inner; /* the best evidence */
	struct dt_place owner; /* the outermost object that is known to hold it */
	dt_rules rules;
	bool is_weak;
};

/* DT_TYPED, or why not. */
enum dt_verdict dt_function__choose(const struct dt_function *fn, struct dt_ref address, u32 insn,
				    struct dt_touch touch, struct dt_choice *choice);
