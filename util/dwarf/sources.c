// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/sources.h"

#include "dwarf/unit.h"

static const char *text_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	const char *text = dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));

	return text ? text : "";
}

/* With split DWARF, `die` is the part in the .dwo file. */
static void add_unit(Dwarf_Die *skeleton, Dwarf_Die *die, struct dt_arena *arena,
		     dt_source_units *units)
{
	const struct dt_language *language = die_get_language(die);
	struct dt_source_unit unit = { .is_cxx = language == &dt_language_cxx };
	const char *name = text_of(die, DW_AT_name);
	Dwarf_Files *files;
	size_t count;

	if ((!unit.is_cxx && language != &dt_language_c) || !*name || *name == '<')
		return;
	unit.folder = dt_arena__format(arena, "%s", text_of(skeleton, DW_AT_comp_dir));
	unit.path = dt_arena__format(arena, "%s", name);
	unit.producer = dt_arena__format(arena, "%s", text_of(die, DW_AT_producer));
	if (dwarf_getsrcfiles(skeleton, &files, &count))
		count = 0;
	unit.files = dt_arena__alloc(arena, count, sizeof(*unit.files));
	for (size_t i = 0; i < count; i++) {
		name = dwarf_filesrc(files, i, NULL, NULL);
		if (name)
			unit.files[unit.nr_files++] = dt_arena__format(arena, "%s", name);
	}
	dt_vec__add(units, unit);
}

void dt_object__source_units(const struct dt_object *object, struct dt_arena *arena,
			     dt_source_units *units)
{
	Dwarf *dwarf = object->debug && dt_object__unpack(object, DT_DWARF_ALL) ?
			       dwarf_begin_elf(object->debug->elf, DWARF_C_READ, NULL) :
			       NULL;
	Dwarf_Die die, split;
	Dwarf_CU *cu = NULL;
	uint8_t type;

	while (dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, &type, &die, &split)) {
		if (type == DW_UT_compile || (type == DW_UT_skeleton && split.addr))
			add_unit(&die, type == DW_UT_compile ? &die : &split, arena, units);
	}
	dwarf_end(dwarf);
}
