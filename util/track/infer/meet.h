/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is still known of a value where paths meet: only what holds on all of them. */
#pragma once

#include "track/infer/gather.h"

/* For a PHI or SELECT node. Returns false if no input is solved yet. */
bool dt_function__meet(const struct dt_function *fn, u32 node, struct dt_pointers *agreed);

/* Leaves in `agreed` what holds for a value that may come from either set. */
void dt_pointers__intersect(const struct dt_function *fn, struct dt_pointers *agreed,
			    const struct dt_pointers *other, bool is_loop);
