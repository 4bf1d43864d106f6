// SPDX-License-Identifier: GPL-2.0-or-later
/* Places in the source: of entries, of instructions, and of the calls that were inlined there. */
#include "dwarf/unit.h"

static const char *folder_of(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	return dwarf_formstring(dwarf_attr_integrate(dwarf_diecu(die, &unit, NULL, NULL),
						     DW_AT_comp_dir, &attribute));
}

struct dt_position dt_dwarf__position(struct dt_handle handle)
{
	Dwarf_Die die = dt_handle__die(handle);
	struct dt_position found = { dwarf_decl_file(&die), folder_of(&die), 0, 0 };

	dwarf_decl_line(&die, &found.line);
	dwarf_decl_column(&die, &found.column);
	return found;
}

struct dt_position cu_find_lineinfo(struct dt_debuginfo *info, u64 address)
{
	struct dt_cu *cu = dt_reader__unit_of_code(info, address);
	Dwarf_Line *row = cu ? dwarf_getsrc_die(&cu->die, address) : NULL;
	struct dt_position found = { 0 };

	if (row && !dwarf_lineno(row, &found.line) && found.line > 0) {
		found.file = dwarf_linesrc(row, NULL, NULL);
		found.folder = folder_of(&cu->die);
		dwarf_linecol(row, &found.column);
	}
	return found;
}

static struct dt_position position_of_call(struct dt_cu *cu, Dwarf_Die *inlined)
{
	u64 file, line;
	Dwarf_Files *files;
	Dwarf_Die unit;
	size_t count;

	if (!die_get_attr_udata(inlined, DW_AT_call_file, &file) ||
	    !die_get_attr_udata(inlined, DW_AT_call_line, &line) || !line ||
	    !dwarf_diecu(inlined, &unit, NULL, NULL) || dwarf_getsrcfiles(&unit, &files, &count) ||
	    file >= count)
		return (struct dt_position){ 0 };
	return (struct dt_position){ dwarf_filesrc(files, file, NULL, NULL), folder_of(&cu->die),
				     (int)line, 0 };
}

void dt_dwarf__inlined_calls(struct dt_debuginfo *info, u64 address, dt_positions *calls)
{
	struct dt_cu *cu = dt_reader__unit_of_code(info, address);
	Dwarf_Die *function = cu ? die_find_realfunc(cu, address) : NULL, scope, child;
	bool is_deeper = function;

	if (function)
		scope = *function;
	for (int depth = 0; is_deeper && depth < MAX_DIE_DEPTH; depth++) {
		is_deeper = false;
		die_for_each_child(&child, &scope) {
			int tag = dwarf_tag(&child);

			is_deeper =
				(tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
				dwarf_haspc(&child, address) > 0;
			if (is_deeper && tag == DW_TAG_inlined_subroutine)
				dt_vec__add(calls, position_of_call(cu, &child));
			if (is_deeper)
				break;
		}
		scope = child;
	}
}
