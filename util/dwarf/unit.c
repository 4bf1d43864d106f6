// SPDX-License-Identifier: GPL-2.0-or-later

#include "dwarf/contents.h"
#include "dwarf/split.h"

#define MAX_IMPORTS 4096
/* Newer than libdw 0.188. */
#define LANG_CXX17 0x2a
#define LANG_CXX20 0x2b
#define LANG_C17 0x2c
#define LANG_FORTRAN18 0x2d

const struct dt_language *die_get_language(Dwarf_Die *unit)
{
	switch (dwarf_srclang(unit)) {
	case DW_LANG_C:
	case DW_LANG_C89:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
		return &dt_language_c;
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_CXX17:
	case LANG_CXX20:
		return &dt_language_cxx;
	case DW_LANG_Rust:
		return &dt_language_rust;
	case DW_LANG_Go:
		return &dt_language_go;
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case LANG_FORTRAN18:
		return &dt_language_fortran;
	case DW_LANG_Mips_Assembler:
		return &dt_language_assembly;
	case -1:
		return &dt_language_unnamed;
	default:
		return &dt_language_other;
	}
}

static bool is_from_clang(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));

	return producer && strstr(producer, "clang");
}

/* What dwz has moved into a unit of its own has no language. In a program of C alone, it is C. */
static const struct dt_language *shared_language(struct dt_reader *reader)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	u8 kind;

	while (!reader->shared_language) {
		const struct dt_language *language;

		if (dwarf_get_units(reader->dwarf, unit, &unit, NULL, &kind, &die, NULL))
			return reader->shared_language = &dt_language_c;
		language = die_get_language(&die);
		if (kind != DW_UT_partial && language != &dt_language_c && !language->is_assembly)
			reader->shared_language = &dt_language_unnamed;
	}
	return reader->shared_language;
}

static struct dt_cu *new_unit(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_cu *cu = dt_arena__alloc(&info->arena, 1, sizeof(*cu));
	Dwarf_Half version = 0;

	cu->unit = (struct dt_unit){ .info = info,
				     .language = &dt_language_c,
				     .has_no_twins = true,
				     .states_alignments = true,
				     .describes_variables = true };
	if (dwarf_diecu(die, &cu->die, NULL, NULL)) {
		dwarf_cu_info(die->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL);
		cu->unit.language = die_get_language(&cu->die);
		if (cu->unit.language == &dt_language_unnamed &&
		    dwarf_tag(&cu->die) == DW_TAG_partial_unit)
			cu->unit.language = shared_language(dt_reader__of(info));
		cu->unit.name = dwarf_diename(&cu->die);
		cu->unit.missing_file = dwarf_haschildren(&cu->die) > 0 && cu->unit.name ?
						NULL :
						die_get_dwo_name(&cu->die);
		cu->unit.states_atomics = version >= 5;
		cu->is_from_clang =
			cu->unit.language == &dt_language_cxx && is_from_clang(&cu->die);
	}
	return cu;
}

struct dt_cu *dt_cu__of(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_reader *reader = dt_reader__of(info);
	struct dt_cu *cu = dt_map__get(&reader->units, (uintptr_t)die->cu);

	if (!cu) {
		cu = new_unit(info, die);
		dt_map__set(&reader->units, (uintptr_t)die->cu, cu);
	}
	return cu;
}

static Dwarf_Die find_function(struct dt_cu *cu, u64 address, enum dt_cu_part part)
{
	const struct dt_contents *contents = dt_cu__read(cu, part);
	const dt_placed_entries *all =
		part == DT_CU_NESTED ? &contents->nested : &contents->functions;
	size_t at = dt_vec__count_up_to(all, address);

	return at && address < all->at[at - 1].end ? dt_cu__die(cu, all->at[at - 1].entry) :
						     DIE_NONE;
}

Dwarf_Die die_find_realfunc(struct dt_cu *cu, u64 address)
{
	Dwarf_Die found = find_function(cu, address, DT_CU_TOP);
	const struct dt_symbol *symbol;

	if (found.addr || cu->unit.language->has_scopes || dwarf_haspc(&cu->die, address) != 1)
		return found;
	symbol = dt_symtab__find(&cu->unit.info->object->functions, address);
	return symbol && symbol->binding == STB_LOCAL ? find_function(cu, address, DT_CU_NESTED) :
							DIE_NONE;
}

Dwarf_Die dt_cu__variable(struct dt_cu *cu, u64 address, enum dt_cu_part part, u64 *start)
{
	const struct dt_contents *contents = dt_cu__read(cu, part);
	const struct die_var_type *found = die_find_variable_by_addr(
		part == DT_CU_STATICS ? &contents->statics : &contents->variables, address);

	*start = found ? found->address : 0;
	return found ? (Dwarf_Die){ .addr = found->entry, .cu = cu->die.cu } : DIE_NONE;
}

Dwarf_Die dt_cu__declaration(struct dt_cu *cu, const char *name)
{
	DT_SCOPED DT_VEC(struct dt_cu *) queue = { 0 };
	DT_SCOPED_MAP seen = { 0 };
	Dwarf_Die found;

	for (size_t next = 0;; cu = queue.at[next++]) {
		const struct dt_contents *contents = dt_cu__read(cu, DT_CU_NAMES);

		found = dt_cu__find_name(cu, &contents->declared, name);
		dt_vec_for_each(entry, &contents->imports) {
			Dwarf_Die die = dt_cu__die(cu, *entry);

			if (!found.addr && die_get_own_ref(&die, DW_AT_import, &die) &&
			    !dt_map__get(&seen, (uintptr_t)die.cu) && queue.count < MAX_IMPORTS) {
				dt_map__set(&seen, (uintptr_t)die.cu, cu);
				dt_vec__add(&queue, dt_cu__of(cu->unit.info, &die));
			}
		}
		if (found.addr || next == queue.count)
			break;
	}
	return found;
}

Dwarf_Die dt_cu__body(struct dt_cu *cu, const char *name)
{
	return dt_cu__find_name(cu, &dt_cu__read(cu, DT_CU_NAMES)->defined, name);
}

Dwarf_Die dt_cu__definition(struct dt_cu *cu, u64 name_hash)
{
	const dt_definitions *all = &dt_cu__read(cu, DT_CU_DEFINITIONS)->definitions;
	size_t at = dt_vec__count_up_to(all, name_hash);

	return at && all->at[at - 1].name_hash == name_hash ?
		       dt_cu__die(cu, all->at[at - 1].entry) :
		       DIE_NONE;
}

size_t dt_cu__heirs(struct dt_cu *cu, const void *first, const struct dt_heir **heirs)
{
	const struct dt_contents *contents = dt_cu__read(cu, DT_CU_HEIRS);
	size_t before = dt_vec__count_up_to(&contents->heirs, (uintptr_t)first - 1),
	       through = dt_vec__count_up_to(&contents->heirs, (uintptr_t)first);

	*heirs = through > before ? &contents->heirs.at[before] : NULL;
	return through - before;
}
