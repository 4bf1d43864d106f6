/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Types that no debug info gives, but that a runtime's habits do. */
#pragma once

#include "track/flow/function.h"

/* For a global that has no type. Returns the rule that gave one, or 0. */
dt_rules dt_function__guess_global(const struct dt_function *fn, u64 address,
				   struct dt_global *global);
/* What the number at the end of the chain points to, once its flags are cleared; or NULL. */
struct dt_type *dt_function__tagged_pointee(const struct dt_function *fn,
					    const struct dt_member_chain *chain, dt_rules *rules);
