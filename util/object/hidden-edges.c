// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel's tables of jumps that the code does not show: static keys and exception fixups. */
#include "object/load.h"

/* Both tables' entries start with two 32-bit distances, each from its own place. */
#define JUMP_ENTRY_SIZE 16
#define FIXUP_ENTRY_SIZE 12
#define SHORT_FIXUP_ENTRY_SIZE 8

/*
 * On powerpc, and on arm64 before Linux 5.16, a fixup has no third word for its kind. In its place
 * is the next entry, which leads to code.
 */
static bool has_short_entries(const struct dt_object *object, u64 start, struct dt_cursor table)
{
	u64 size = dt_cursor__left(&table), to_code = 0;

	if (size % FIXUP_ENTRY_SIZE || size % SHORT_FIXUP_ENTRY_SIZE)
		return size % FIXUP_ENTRY_SIZE;
	for (u64 place = start + 8; dt_cursor__take(&table, 8, 1); place += FIXUP_ENTRY_SIZE) {
		const struct dt_section *section = dt_object__section_at(
			object, place + (u64)dt_cursor__number(&table, 4, true));

		to_code += section && section->flags & SHF_EXECINSTR;
	}
	return 4 * to_code > 3 * size / FIXUP_ENTRY_SIZE;
}

static void load_table(struct dt_object *object, u64 start, u64 size, u64 entry_size)
{
	struct dt_cursor bytes = dt_object__bytes(object, start);
	struct dt_cursor table = dt_cursor__split(&bytes, size);

	if (entry_size == FIXUP_ENTRY_SIZE && has_short_entries(object, start, table))
		entry_size = SHORT_FIXUP_ENTRY_SIZE;
	for (u64 place = start; dt_cursor__left(&table) >= entry_size; place += entry_size) {
		struct dt_cursor entry = dt_cursor__split(&table, entry_size);
		struct dt_hidden_edge edge;

		edge.from = place + (u64)dt_cursor__number(&entry, 4, true);
		edge.to = place + 4 + (u64)dt_cursor__number(&entry, 4, true);
		dt_vec__add(&object->hidden_edges, edge);
	}
}

/* A module has a section for a table; vmlinux may have only the symbols at its ends. */
static void find_table(struct dt_object *object, const char *name, u64 entry_size)
{
	const struct dt_section *section = dt_object__section(object, name);
	const struct dt_symbol *start, *stop;

	if (section) {
		load_table(object, section->address, section->size, entry_size);
		return;
	}
	start = dt_symtab__find_name(&object->data,
				     dt_arena__format(&object->arena, "__start_%s", name));
	stop = dt_symtab__find_name(&object->data,
				    dt_arena__format(&object->arena, "__stop_%s", name));
	if (start && stop)
		load_table(object, start->start, stop->start - start->start, entry_size);
}

void dt_object__load_hidden_edges(struct dt_object *object)
{
	find_table(object, "__jump_table", JUMP_ENTRY_SIZE);
	find_table(object, "__ex_table", FIXUP_ENTRY_SIZE);
	dt_vec__sort_by_key(&object->hidden_edges);
}
