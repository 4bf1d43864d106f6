// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/global.h"

#include "types/unit.h"

static bool take(struct dt_debuginfo *info, Dwarf_Die *die, u64 start, struct dt_global *global)
{
	global->type = dt_type__of(info, die);
	global->name = dwarf_diename(die);
	global->start = start;
	return !dt_type__is(global->type, DT_TYPE_VOID);
}

static bool find_defined(struct dt_unit *unit, const struct dt_symbol *symbol, u64 address,
			 enum dt_unit_part part, struct dt_global *global)
{
	struct dt_placed_die *variable = unit ? dt_unit__variable(unit, address, part) : NULL;

	if (!variable || (symbol && variable->start < symbol->start) ||
	    !take(unit->info, &variable->die, variable->start, global))
		return false;
	/* The linker leaves the variables that it discarded at address 0. */
	if (!variable->start &&
	    (!symbol || !global->name || strcmp(symbol->name, global->name) != 0))
		return false;
	return (symbol && symbol->start == variable->start) ||
	       address - variable->start < dt_type__size(global->type);
}

static bool find_declared(struct dt_unit *unit, const struct dt_symbol *symbol,
			  struct dt_global *global)
{
	const struct dt_symtab *symtab = &unit->info->object->data;

	for (; symbol; symbol = dt_symtab__alias(symtab, symbol)) {
		char *name = dt_strdup(symbol->name);
		Dwarf_Die *die;

		name[strcspn(name, "@")] = 0; /* the symbol's version */
		die = dt_unit__declaration(unit, name);
		free(name);
		if (die && dwarf_tag(die) == DW_TAG_variable &&
		    take(unit->info, die, symbol->start, global))
			return true;
	}
	return false;
}

/* Finding no DWARF takes a walk of all units, so do not look for what the toolchain made. */
static bool may_have_dwarf(const struct dt_symbol *symbol)
{
	return symbol->end > symbol->start && !symbol->is_import && !strchr(symbol->name, '.') &&
	       !dt_starts_with(symbol->name, "_ZT") && !dt_starts_with(symbol->name, "_ZGV");
}

static bool search(struct dt_debuginfo *info, struct dt_unit *unit, const struct dt_symbol *symbol,
		   u64 address, struct dt_global *global)
{
	if (find_defined(unit, symbol, address, DT_UNIT_TOP, global))
		return true;
	if (!symbol)
		return false;
	if (unit && find_declared(unit, symbol, global))
		return true;
	if (!symbol->is_import && find_defined(unit, symbol, address, DT_UNIT_STATICS, global))
		return true;
	return may_have_dwarf(symbol) &&
	       find_defined(dt_debuginfo__unit_of_data(info, symbol->start), symbol, address,
			    DT_UNIT_TOP, global);
}

bool dt_global__find(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
		     struct dt_global *global)
{
	u64 key = dt_hash_mix(dt_hash_mix(0, (uintptr_t)unit), address);
	struct dt_global *known = dt_map__get(&info->globals, key);

	if (!info->dwarf)
		return false;
	if (!known) {
		known = dt_arena__alloc(&info->arena, 1, sizeof(*known));
		if (!search(info, unit, dt_symtab__find(&info->object->data, address), address,
			    known))
			known->type = NULL;
		dt_map__set(&info->globals, key, known);
	}
	*global = *known;
	return global->type != NULL;
}
