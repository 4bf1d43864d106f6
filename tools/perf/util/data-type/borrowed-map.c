// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * In 6.12, disasm.c lends maps__find_ams() a map without a reference. When a call leaves that map,
 * the function drops one all the same, and perf later crashes on the freed map. disasm.c is
 * compiled to call this in its place.
 */
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/maps.h"

int dt_find_ams_borrowed(struct maps *maps, struct addr_map_symbol *target);

int dt_find_ams_borrowed(struct maps *maps, struct addr_map_symbol *target)
{
	int status;

	target->ms.map = map__get(target->ms.map);
	status = maps__find_ams(maps, target);
	/* `maps` keeps whichever map this is now alive, as it did the one that was lent. */
	map__put(target->ms.map);
	return status;
}
