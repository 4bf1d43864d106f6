// SPDX-License-Identifier: GPL-2.0-or-later
#include "recipe.h"

/* No page is mapped below it. */
#define LOWEST_ADDRESS 4096

u64 dt_recipe__evaluate(const struct dt_recipe *recipe, const struct dt_pantry *pantry)
{
	u64 address = (u64)recipe->constant + (recipe->is_in_object ? pantry->bias : 0), value;

	for (const struct dt_ingredient *part = recipe->ingredients;
	     part < recipe->ingredients + recipe->count; part++) {
		if (!(part->reg == DT_NO_REG ?
			      pantry->read_stack(pantry->context, part->stack_offset, &value) :
			      pantry->read_register(pantry->context, part->reg, &value)))
			return 0;
		value = (value + (u64)part->addend) & part->mask;
		if (part->may_be_narrow && value >> 31 == 1)
			return 0;
		address += (u64)part->scale * value;
	}
	return address >= LOWEST_ADDRESS ? address : 0;
}
