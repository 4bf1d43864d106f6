// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * clang 14 describes a coroutine's frame only in the function that starts it, and spells the
 * pointers in it as numbers with names such as struct_Meter_Ptr.
 */
#include "dwarf/unit.h"

#define FRAME "__coro_frame_ty"

struct dt_type *dt_dwarf__coroutine_frame(struct dt_type *function)
{
	Dwarf_Die own = dt_handle__die(function->handle), starter, die;
	struct dt_cu *cu = dt_unit__cu(function->unit);
	const char *name;

	/* The parts that resume it have its name, and no parameter. */
	if (!cu->is_from_clang || dwarf_haschildren(&own) > 0 ||
	    !dwarf_hasattr(&own, DW_AT_low_pc) || !(name = die_get_linkage_name(&own)))
		return NULL;
	starter = dt_cu__body(cu, name);
	if (!starter.addr)
		return NULL;
	die_for_each_child(&die, &starter) {
		if (dwarf_diename(&die) && !strcmp(dwarf_diename(&die), FRAME))
			return die_as_type(function->info, &die);
	}
	return NULL;
}

void dt_dwarf__mend_frame(struct dt_type *body, dt_member_list *members)
{
	if (!body->tag || strcmp(body->tag, FRAME) != 0)
		return;
	dt_vec_for_each(member, members) {
		const char *name = dt_member__type(body, member)->tag;
		Dwarf_Die definition;

		if (!name || !dt_ends_with(name, "_Ptr") || strchr(name, '_') == strrchr(name, '_'))
			continue;
		name = strchr(name, '_') + 1;
		definition =
			dt_cu__definition(dt_unit__cu(body->unit),
					  dt_hash_bytes(0, name, strlen(name) - strlen("_Ptr")));
		if (definition.addr)
			member->type = dt_type__pointer_to(die_as_type(body->info, &definition));
	}
}
