// SPDX-License-Identifier: GPL-2.0-or-later
/* Places in the source: of entries, of instructions, and of the calls that were inlined there. */
#include "dwarf/line-table.h"
#include "dwarf/unit.h"

static struct dt_position file_of(struct dt_debuginfo *info, Dwarf_Die *die, unsigned int name)
{
	struct dt_line_table *table;
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number))
		return (struct dt_position){ 0 };
	table = dt_reader__line_table(info, attribute.cu);
	return table ? dt_line_table__file(table, number) : (struct dt_position){ 0 };
}

struct dt_position dt_dwarf__position(struct dt_debuginfo *info, struct dt_handle handle)
{
	Dwarf_Die die = dt_handle__die(handle);
	struct dt_position found = file_of(info, &die, DW_AT_decl_file);

	dwarf_decl_line(&die, &found.line);
	dwarf_decl_column(&die, &found.column);
	return found;
}

struct dt_position cu_find_lineinfo(struct dt_debuginfo *info, u64 address)
{
	struct dt_cu *cu = dt_reader__unit_of_code(info, address);
	struct dt_line_table *table = cu ? dt_reader__line_table(info, cu->die.cu) : NULL;

	return table ? dt_line_table__find(table, address) : (struct dt_position){ 0 };
}

static struct dt_position position_of_call(struct dt_cu *cu, Dwarf_Die *inlined)
{
	struct dt_position found = file_of(cu->unit.info, inlined, DW_AT_call_file);
	u64 line, column;

	if (!found.file || !die_get_attr_udata(inlined, DW_AT_call_line, &line) || !line)
		return (struct dt_position){ 0 };
	found.line = (int)line;
	found.column = die_get_attr_udata(inlined, DW_AT_call_column, &column) ? (int)column : 0;
	return found;
}

static struct dt_inlined_call describe_call(struct dt_cu *cu, Dwarf_Die *inlined, Dwarf_Die *caller)
{
	const char *name = dwarf_diename(inlined), *outer = dwarf_diename(caller);
	struct dt_inlined_call call = { .name = name, .position = position_of_call(cu, inlined) };
	Dwarf_Addr base, start, end;
	int line;

	/* gcc may split a function, and inline one part into the other, at no call in the source.
	 */
	if (name && name == outer && !dwarf_decl_line(inlined, &line) && line == call.position.line)
		call.position = (struct dt_position){ 0 };
	for (ptrdiff_t at = 0; (at = die_get_ranges(inlined, at, &base, &start, &end)) > 0;) {
		call.start = call.size ? call.start : start;
		call.size += (u32)(end - start);
	}
	return call;
}

void dt_dwarf__inlined_calls(struct dt_debuginfo *info, u64 address, dt_inlined_calls *calls)
{
	struct dt_cu *cu = dt_reader__unit_of_code(info, address);
	Dwarf_Die scope = cu ? die_find_realfunc(cu, address) : DIE_NONE, child;
	bool is_deeper = scope.addr;

	for (int depth = 0; is_deeper && depth < MAX_DIE_DEPTH; depth++) {
		is_deeper = false;
		die_for_each_child(&child, &scope) {
			int tag = dwarf_tag(&child);

			is_deeper =
				(tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
				die_has_pc(&child, address);
			if (is_deeper && tag == DW_TAG_inlined_subroutine)
				dt_vec__add(calls, describe_call(cu, &child, &scope));
			if (is_deeper)
				break;
		}
		scope = child;
	}
}
