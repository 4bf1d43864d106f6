// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the instructions over which each location of each variable holds. */
#include "track/flow/function.h"

/* Variables times the ranges of their scopes, in damaged debug info. */
#define MAX_LOCATION_RANGES (4 << 20)

static void add_span(struct dt_function *fn, const struct dt_location *location,
		     struct dt_range code, bool may_be_empty)
{
	u32 from = dt_function__insn_from(fn, code.start),
	    to = dt_function__insn_from(fn, code.end);

	/* An empty range still tells where the variable is between two instructions. */
	if (from < to || (may_be_empty && code.start == code.end &&
			  dt_function__insn_at(fn, code.start) != DT_NONE))
		dt_vec__add(&fn->location_ranges, (struct dt_location_range){ from, to, location });
}

void dt_function__read_scopes(struct dt_function *fn)
{
	fn->locals = dt_locals__new(fn->type, fn->touches_stack);
	dt_vec_for_each(location, &fn->locals->locations) {
		const struct dt_variable *variable = dt_function__variable(fn, location->variable);
		const struct dt_range *ranges;
		u32 count;

		if (variable->is_list) {
			add_span(fn, location, location->code, true);
			continue;
		}
		count = dt_locals__scope_code(fn->locals, variable->scope, &ranges);
		for (u32 i = 0; i < count && fn->location_ranges.count < MAX_LOCATION_RANGES; i++)
			add_span(fn, location, ranges[i], false);
		if (!count) /* the scope's code was merged into other code */
			dt_vec__add(&fn->location_ranges,
				    (struct dt_location_range){ 0, 0, location });
	}
	dt_vec__sort_by_key(&fn->location_ranges);
}
