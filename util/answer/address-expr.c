// SPDX-License-Identifier: GPL-2.0-or-later
#include "answer/address-expr.h"

/* No page is mapped below it. */
#define LOWEST_ADDRESS 4096

u64 dt_address_expr__evaluate(const struct dt_address_expr *expr,
			      const struct dt_sample_state *state)
{
	u64 address = (u64)expr->constant + (expr->is_in_object ? state->bias : 0), value;

	for (const struct dt_address_term *part = expr->terms; part < expr->terms + expr->count;
	     part++) {
		if (!(part->reg == DT_NO_REG ?
			      state->read_stack(state->context, part->stack_offset, &value) :
			      state->read_register(state->context, part->reg, &value)))
			return 0;
		value = (value + (u64)part->addend) & part->mask;
		if (part->may_be_narrow && value >> 31 == 1)
			return 0;
		address += (u64)part->scale * value;
	}
	return address >= LOWEST_ADDRESS ? address : 0;
}
