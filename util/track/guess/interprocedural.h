/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What callers and callees tell, where a prototype does not. A clone such as f.isra.0 has none that
 * can be trusted, but its callers know what they pass, and it shows by its own calls what it takes.
 *
 * A neighbour is analysed with less reach, and only its summary is kept. That depends on the
 * neighbour and the reach alone, so no answer depends on what else was sampled.
 */
#pragma once

#include "track/flow/function.h"

/* Each step more types a few more clones of clones, and multiplies the functions to analyse. */
#define DT_FULL_REACH ((struct dt_reach){ .callers = 2, .callees = 2 })

/* Adds facts on the function's arguments, and on its calls. Returns whether there were any. */
bool dt_function__ask_neighbours(struct dt_function *fn);
/* Whether the call goes to code of this object whose prototype does not type its arguments. */
bool dt_call__is_vague(const struct dt_function *fn, const struct dt_call *call);
