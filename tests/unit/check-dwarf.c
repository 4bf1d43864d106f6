// SPDX-License-Identifier: GPL-2.0-or-later
/* usage: check-dwarf OBJECT. Our readers of line tables and location lists must agree with libdw's.
 */
#include "dwarf/expression.h"
#include "dwarf/line-table.h"
#include "dwarf/loader.h"
#include "symbol/dso.h"

#include <stdio.h>

static unsigned int compared, failures;

static void check(bool is_same, const char *what, u64 where)
{
	compared++;
	if (!is_same && failures++ < 10)
		printf("libdw reads %s at %#" PRIx64 " otherwise\n", what, where);
}

static void check_lines(struct dt_debuginfo *info, Dwarf_Die *unit)
{
	struct dt_line_table *table = dt_reader__line_table(info, unit->cu);
	Dwarf_Lines *lines;
	size_t count = 0;

	dwarf_getsrclines(unit, &lines, &count);
	for (size_t i = 0; i < count; i++) {
		struct dt_position ours;
		Dwarf_Addr address;
		Dwarf_Line *theirs;
		int line;

		dwarf_lineaddr(dwarf_onesrcline(lines, i), &address);
		theirs = dwarf_getsrc_die(unit, address);
		/* Functions that the linker dropped all lie at the start. */
		if (!theirs || !dt_symtab__find(&info->object->functions, address) ||
		    dwarf_lineno(theirs, &line) || !line)
			continue;
		ours = dt_line_table__find(table, address);
		check(ours.line == line && !strcmp(ours.file, dwarf_linesrc(theirs, NULL, NULL)),
		      "the line", address);
	}
}

static bool is_same_expression(const dt_expression *ours, const Dwarf_Op *theirs, size_t count)
{
	for (size_t i = 0; i < count && i < ours->count; i++) {
		if (ours->at[i].atom != theirs[i].atom || ours->at[i].number != theirs[i].number ||
		    ours->at[i].number2 != theirs[i].number2)
			return false;
	}
	return ours->count == count;
}

static void check_location(struct dt_debuginfo *info, Dwarf_Die *die, Dwarf_Attribute *location)
{
	struct dt_location_list list = dt_location_list__open(info, die, location);
	Dwarf_Addr base, start, end;
	dt_expression ours = { 0 };
	struct dt_range code;
	Dwarf_Block block;
	Dwarf_Op *theirs;
	size_t count;

	for (ptrdiff_t at = 0;
	     (at = dwarf_getlocations(location, at, &base, &start, &end, &theirs, &count)) > 0;) {
		bool is_read = dwarf_formblock(location, &block) ?
				       dt_location_list__next(&list, &code, &ours) &&
					       code.start == start && code.end == end :
				       dt_location_list__sole(&list, &ours);

		check(is_read && is_same_expression(&ours, theirs, count), "the location",
		      dwarf_dieoffset(die));
	}
	dt_vec__free(&ours);
}

static void check_locations(struct dt_debuginfo *info, Dwarf_Die *scope)
{
	Dwarf_Attribute location;
	Dwarf_Die child;

	if (dwarf_attr(scope, DW_AT_location, &location))
		check_location(info, scope, &location);
	die_for_each_child(&child, scope)
		check_locations(info, &child);
}

int main(int argc, char **argv)
{
	struct dso dso = { .kind = DSO_USER, .path = argv[argc - 1] };
	struct dt_debuginfo *info;
	Dwarf_Die unit;
	void *index;

	dso__load(&dso, &(struct search){ .recorded_at = time(NULL), .wants_types = true });
	if (!dso.object || !dso.object->debug)
		return EXIT_FAILURE;
	dt_object__unpack(dso.object, DT_DWARF_LINES);
	index = dt_index__new();
	info = dt_debuginfo__new(dso.object, &dt_dwarf_loader, index, (struct dt_neighbours){ 0 });
	for (Dwarf_CU *cu = NULL;
	     !dwarf_get_units(dt_reader__of(info)->dwarf, cu, &cu, NULL, NULL, &unit, NULL);) {
		if (dwarf_tag(&unit) == DW_TAG_type_unit)
			continue;
		check_lines(info, &unit);
		check_locations(info, &unit);
	}
	dt_debuginfo__delete(info);
	dt_index__delete(index);
	dso__unload(&dso);
	printf("%u of %u differ\n", failures, compared);
	return compared && !failures ? EXIT_SUCCESS : EXIT_FAILURE;
}
