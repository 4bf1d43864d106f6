// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds a global as a unit knows it: by its own definition, by a declaration with the symbol's
 * name, or else by the definition in another unit.
 */
#include "dwarf/unit.h"

static bool take(struct dt_debuginfo *info, Dwarf_Die *die, u64 start, struct dt_global *global)
{
	global->type = die_get_type(info, die).type;
	global->name = dwarf_diename(die);
	global->start = start;
	return !dt_type__is(global->type, DT_TYPE_VOID);
}

static bool find_defined(struct dt_cu *cu, const struct dt_symbol *symbol, u64 address,
			 enum dt_cu_part part, struct dt_global *global)
{
	u64 start = 0;
	Dwarf_Die die = cu ? dt_cu__variable(cu, address, part, &start) : DIE_NONE;

	if (!die.addr || (symbol && start < symbol->start) ||
	    !take(cu->unit.info, &die, start, global))
		return false;
	/* The linker leaves the variables that it discarded at address 0. */
	if (!start && (!symbol || !global->name || strcmp(symbol->name, global->name) != 0))
		return false;
	return (symbol && symbol->start == start) || address - start < dt_type__size(global->type);
}

static bool find_declared(struct dt_cu *cu, const struct dt_symbol *symbol,
			  struct dt_global *global)
{
	const struct dt_symtab *symtab = &cu->unit.info->object->data;

	for (; symbol; symbol = dt_symtab__alias(symtab, symbol)) {
		char *name = dt_strdup(symbol->name);
		Dwarf_Die die;

		name[strcspn(name, "@")] = 0; /* the symbol's version */
		die = dt_cu__declaration(cu, name);
		free(name);
		if (die.addr && dwarf_tag(&die) == DW_TAG_variable &&
		    take(cu->unit.info, &die, symbol->start, global))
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

static bool search(struct dt_debuginfo *info, struct dt_cu *cu, const struct dt_symbol *symbol,
		   u64 address, struct dt_global *global)
{
	if (find_defined(cu, symbol, address, DT_CU_TOP, global))
		return true;
	if (!symbol)
		return false;
	if (cu && find_declared(cu, symbol, global))
		return true;
	if (!symbol->is_import && find_defined(cu, symbol, address, DT_CU_STATICS, global))
		return true;
	return may_have_dwarf(symbol) && find_defined(dt_reader__unit_of_data(info, symbol->start),
						      symbol, address, DT_CU_TOP, global);
}

bool dt_dwarf__global_at(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
			 struct dt_global *global)
{
	return search(info, dt_unit__cu(unit), dt_symtab__find(&info->object->data, address),
		      address, global);
}
