// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognizes DWARF that is there, but that libdw cannot read. */
#include "dwarf/unit.h"

#define NEWEST_VERSION 5
#define FORM_LLVM_ADDRX_OFFSET 0x2001

/* libdw lists no such unit, so this reads their headers. */
static bool has_newer_unit(const struct dt_debuginfo *info)
{
	struct dt_cursor section = dt_elf__bytes(info->object->debug, ".debug_info");

	while (dt_cursor__left(&section)) {
		u64 length = dt_cursor__u32(&section);
		struct dt_cursor unit = dt_cursor__split(
			&section, length == UINT32_MAX ? dt_cursor__u64(&section) : length);

		if (dt_cursor__u16(&unit) > NEWEST_VERSION)
			return true;
	}
	return false;
}

static bool uses_form(Dwarf_Die *unit, unsigned int wanted)
{
	Dwarf_Abbrev *abbreviation;
	unsigned int form;
	size_t length;

	for (Dwarf_Off offset = 0; (abbreviation = dwarf_getabbrev(unit, offset, &length)) &&
				   abbreviation != DWARF_END_ABBREV;
	     offset += length) {
		for (size_t i = 0; !dwarf_getabbrevattr(abbreviation, i, NULL, &form, NULL); i++) {
			if (form == wanted)
				return true;
		}
	}
	return false;
}

/* gcc gives each type unit a section of its own. Only a linker merges those, and libdw reads one.
 */
static bool has_unmerged_sections(struct dt_cu *skeleton)
{
	const char *dwo = skeleton->unit.missing_file, *name;
	Dwarf_Attribute attribute;
	const char *folder =
		dwarf_formstring(dwarf_attr(&skeleton->die, DW_AT_comp_dir, &attribute));
	DT_SCOPED char *path =
		folder && dwo[0] != '/' ? dt_format("%s/%s", folder, dwo) : dt_strdup(dwo);
	struct dt_error ignored;
	struct dt_elf *file = dt_elf__open(path, &ignored);
	unsigned int count = 0;
	GElf_Shdr header;

	for (Elf_Scn *at = NULL; file && (at = dt_elf__next_section(file, at, &header, &name));)
		count += !strcmp(name, ".debug_info.dwo");
	dt_elf__close(file);
	return count > 1;
}

enum dt_obstacle dt_dwarf__obstacle(struct dt_debuginfo *info, struct dt_unit *unit)
{
	if (!unit)
		return has_newer_unit(info) ? DT_OBSTACLE_VERSION : DT_OBSTACLE_NONE;
	/* libdw takes a file that also has ordinary DWARF for no split file at all. */
	if (unit->missing_file && !dt_ends_with(unit->missing_file, ".dwo"))
		return DT_OBSTACLE_IN_OBJECT_FILE;
	if (unit->missing_file && has_unmerged_sections(dt_unit__cu(unit)))
		return DT_OBSTACLE_SECTIONS;
	return uses_form(&dt_unit__cu(unit)->die, FORM_LLVM_ADDRX_OFFSET) ? DT_OBSTACLE_FORM :
									    DT_OBSTACLE_NONE;
}
