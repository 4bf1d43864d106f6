// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens the DWARF for a thread, and finds the unit that holds some code, variable or type. */
#include "base/failure.h"
#include "dwarf/contents.h"
#include "dwarf/split.h"

/* Marks the offset of a unit in dwz's shared file. */
#define IN_ALT ((u64)1 << 63)

struct owner {
	u64 start, end;
	u64 unit;
};

typedef DT_VEC(struct owner) owners;

struct definition {
	u64 name_hash;
	u64 unit, size;
	bool is_known, is_ambiguous;
};

/* A pass over all units. Each thread that needs the result helps until it is there. */
struct scan {
	size_t next, finished;
};

struct dt_index {
	struct dt_lock lock;
	bool has_sought_dwo, has_units, has_listed_code, has_all_code;
	DT_VEC(u64) units;
	owners listed_code, other_code, data;
	struct dt_table definitions;
	struct scan data_scan, type_scan;
	struct dt_map by_unit;
	DT_VEC(struct dt_contents *) contents;
};

void *dt_index__new(void)
{
	struct dt_index *index = dt_zalloc(1, sizeof(*index));

	index->definitions = DT_TABLE(struct definition, u64);
	return index;
}

void dt_index__delete(void *shared)
{
	DT_SCOPED struct dt_index *index = shared;

	dt_vec__free(&index->units);
	dt_vec__free(&index->listed_code);
	dt_vec__free(&index->other_code);
	dt_vec__free(&index->data);
	dt_table__free(&index->definitions);
	dt_vec_for_each(contents, &index->contents) {
		dt_contents__free(*contents);
		free(*contents);
	}
	dt_vec__free(&index->contents);
	dt_map__free(&index->by_unit);
}

/* Each thread maps a .dwo file for itself, so those units are not shared. */
struct dt_contents *dt_index__contents(struct dt_index *index, const Dwarf_Die *unit)
{
	struct dt_contents *contents;

	dt_lock__take(&index->lock);
	contents = dt_map__get(&index->by_unit, (uintptr_t)unit->addr);
	if (!contents) {
		contents = dt_zalloc(1, sizeof(*contents));
		dt_map__set(&index->by_unit, (uintptr_t)unit->addr, contents);
		dt_vec__add(&index->contents, contents);
	}
	dt_lock__release(&index->lock);
	return contents;
}

static Dwarf *begin_dwarf(const struct dt_elf *file)
{
	Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);

	if (dwarf)
		dwarf_new_oom_handler(dwarf, dt_out_of_memory); /* libdw's own would exit */
	return dwarf;
}

bool dt_reader__open(struct dt_debuginfo *info, void *index)
{
	struct dt_reader *reader = dt_arena__alloc(&info->arena, 1, sizeof(*reader));
	const struct dt_object *object = info->object;
	struct dt_build_id id;

	info->state = reader;
	reader->index = index;
	/* Without its shared file, libdw would take any file of that name. */
	if (!object->alt && dt_elf__altlink(object->debug, &id))
		return false;
	if (!dt_object__unpack(object, DT_DWARF_ENTRIES))
		return false;
	dt_lock__take(&reader->index->lock); /* libelf loads sections on first use */
	reader->dwarf = begin_dwarf(object->debug);
	if (reader->dwarf && !reader->index->has_sought_dwo &&
	    dt_object__find_dwo_folder(object, reader->dwarf)) {
		dwarf_end(reader->dwarf);
		reader->dwarf = begin_dwarf(object->debug);
	}
	reader->index->has_sought_dwo = true;
	if (reader->dwarf && object->alt) {
		reader->alt = begin_dwarf(object->alt);
		dwarf_setalt(reader->dwarf, reader->alt);
	}
	dt_lock__release(&reader->index->lock);
	return reader->dwarf != NULL;
}

void dt_reader__close(struct dt_debuginfo *info)
{
	struct dt_reader *reader = dt_reader__of(info);

	dt_vec__free(&reader->records);
	dt_map__free(&reader->units);
	dt_map__free(&reader->types);
	dt_map__free(&reader->line_tables);
	dt_map__free(&reader->skeletons);
	dwarf_end(reader->dwarf);
	dwarf_end(reader->alt);
}

/* A unit is known by the offset of its header. */
static bool unit_die(struct dt_debuginfo *info, u64 unit, Dwarf_Die *die)
{
	Dwarf *dwarf = unit & IN_ALT ? dt_reader__of(info)->alt : dt_reader__of(info)->dwarf;
	size_t header_size;
	Dwarf_Off next;

	return !dwarf_nextcu(dwarf, unit & ~IN_ALT, &next, &header_size, NULL, NULL, NULL) &&
	       dwarf_offdie(dwarf, (unit & ~IN_ALT) + header_size, die);
}

/* For split DWARF, the unit in the .dwo file. */
static bool full_unit_die(struct dt_debuginfo *info, u64 unit, Dwarf_Die *die)
{
	Dwarf_Die split = { 0 };
	u8 kind;

	if (!unit_die(info, unit, die) ||
	    dwarf_cu_info(die->cu, NULL, &kind, NULL, &split, NULL, NULL, NULL))
		return false;
	info->has_other_files |= kind == DW_UT_skeleton;
	if (kind == DW_UT_skeleton && split.cu) {
		dt_map__set(&dt_reader__of(info)->skeletons, (uintptr_t)split.cu, die->cu);
		*die = split;
	}
	return true;
}

static struct dt_cu *open_unit(struct dt_debuginfo *info, u64 unit)
{
	Dwarf_Die die;

	return full_unit_die(info, unit, &die) ? dt_cu__of(info, &die) : NULL;
}

static void list_units_of(struct dt_index *index, Dwarf *dwarf, u64 mark)
{
	Dwarf_Off offset = 0, next;

	while (dwarf && !dwarf_nextcu(dwarf, offset, &next, NULL, NULL, NULL, NULL) &&
	       next > offset) {
		dt_vec__add(&index->units, offset | mark);
		offset = next;
	}
}

static void list_units(struct dt_debuginfo *info)
{
	if (dt_reader__of(info)->index->has_units)
		return;
	dt_reader__of(info)->index->has_units = true;
	list_units_of(dt_reader__of(info)->index, dt_reader__of(info)->dwarf, 0);
	list_units_of(dt_reader__of(info)->index, dt_reader__of(info)->alt, IN_ALT);
}

static void add_code(const struct dt_debuginfo *info, owners *code, struct owner range)
{
	const struct dt_section *section = dt_object__section_at(info->object, range.start);

	/* The linker leaves the ranges of discarded code at address 0. */
	if (section && section->flags & SHF_EXECINSTR && range.end > range.start)
		dt_vec__add(code, range);
}

/* One unit's part of .debug_aranges. What it leaves out is found by read_other_code(). */
static void read_code_of_unit(struct dt_debuginfo *info, struct dt_cursor *section)
{
	const u8 *first = section->at;
	u64 size = dt_cursor__u32(section), unit;
	bool is_wide = size == UINT32_MAX;
	struct dt_cursor list = dt_cursor__split(section, is_wide ? dt_cursor__u64(section) : size);

	if (dt_cursor__u16(&list) != 2) /* the version */
		return;
	unit = is_wide ? dt_cursor__u64(&list) : dt_cursor__u32(&list);
	if (dt_cursor__u8(&list) != 8 || dt_cursor__u8(&list) || unit & IN_ALT)
		return; /* the sizes of an address and of a segment */
	dt_cursor__take(&list, (size_t)(first - list.at) % 16, 1);
	while (dt_cursor__left(&list) >= 16) {
		u64 start = dt_cursor__u64(&list);

		add_code(info, &dt_reader__of(info)->index->listed_code,
			 (struct owner){ start, start + dt_cursor__u64(&list), unit });
	}
}

/* dwarf_getaranges() would open every unit, while the other threads wait. */
static void read_listed_code(struct dt_debuginfo *info)
{
	struct dt_cursor section = { 0 };
	Dwarf_Die first;

	dt_reader__of(info)->index->has_listed_code = true;
	if (unit_die(info, 0, &first))
		section = die_find_section(&first, "debug_aranges", NULL);
	while (dt_cursor__left(&section))
		read_code_of_unit(info, &section);
	dt_vec__sort_by_key(&dt_reader__of(info)->index->listed_code);
}

/* clang and rustc leave their units out of .debug_aranges. */
static void read_other_code(struct dt_debuginfo *info)
{
	struct dt_index *index = dt_reader__of(info)->index;
	struct dt_map listed = { 0 };

	index->has_all_code = true;
	list_units(info);
	dt_vec_for_each(range, &index->listed_code)
		dt_map__set(&listed, range->unit, range);
	dt_vec_for_each(unit, &index->units) {
		Dwarf_Addr base, start, end;
		Dwarf_Die die;

		if (*unit & IN_ALT || dt_map__get(&listed, *unit) || !unit_die(info, *unit, &die))
			continue;
		for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
			add_code(info, &index->other_code, (struct owner){ start, end, *unit });
	}
	dt_map__free(&listed);
	dt_vec__sort_by_key(&index->other_code);
}

static const struct owner *find_owner(const owners *all, u64 address)
{
	size_t at = dt_vec__count_up_to(all, address);
	const struct owner *best = NULL;

	/* Units that each had a copy of an inline function all claim it. The linker kept the first.
	 */
	for (size_t i = at; i && all->at[i - 1].start == all->at[at - 1].start; i--) {
		if (address < all->at[i - 1].end && (!best || all->at[i - 1].unit < best->unit))
			best = &all->at[i - 1];
	}
	return best;
}

static const struct owner *owner_of_code(struct dt_debuginfo *info, u64 address)
{
	struct dt_index *index = dt_reader__of(info)->index;
	const struct owner *owner;

	dt_lock__take(&index->lock);
	if (!index->has_listed_code)
		read_listed_code(info);
	owner = find_owner(&index->listed_code, address);
	if (!owner && !index->has_all_code)
		read_other_code(info);
	if (!owner)
		owner = find_owner(&index->other_code, address);
	dt_lock__release(&index->lock);
	return owner;
}

struct dt_cu *dt_reader__unit_of_code(struct dt_debuginfo *info, u64 address)
{
	const struct owner *owner = owner_of_code(info, address);

	return owner ? open_unit(info, owner->unit) : NULL;
}

u64 dt_reader__unit_number(struct dt_debuginfo *info, u64 address)
{
	const struct owner *owner = owner_of_code(info, address);

	return owner ? owner->unit + 1 : 0;
}

/* These two are called without the lock, and return with it. `unit` may be NULL. */
static void note_data(struct dt_index *index, struct dt_cu *unit, u64 offset)
{
	DT_SCOPED die_var_types variables = { 0 };

	if (unit)
		dt_cu__list_variables(unit, &variables);
	dt_lock__resume(&index->lock);
	dt_vec_for_each(variable, &variables)
		dt_vec__add(&index->data,
			    (struct owner){ variable->address, variable->address + 1, offset });
	if (index->data_scan.finished + 1 == index->units.count)
		dt_vec__sort_by_key(&index->data);
}

static void note_types(struct dt_index *index, struct dt_cu *unit, u64 offset)
{
	DT_SCOPED dt_definitions all = { 0 };

	if (unit)
		dt_cu__list_definitions(unit, &all);
	dt_lock__resume(&index->lock);
	dt_vec_for_each(type, &all) {
		struct definition *known = dt_table__findnew(&index->definitions, &type->name_hash);

		known->is_ambiguous |= known->is_known && known->size != type->size;
		if (!known->is_known || offset < known->unit) {
			known->unit = offset;
			known->size = type->size;
		}
		known->is_known = true;
	}
}

static void scan_units(struct dt_debuginfo *info, struct scan *scan,
		       void (*note)(struct dt_index *index, struct dt_cu *unit, u64 offset))
{
	struct dt_index *index = dt_reader__of(info)->index;

	dt_lock__take(&index->lock);
	list_units(info);
	while (scan->next < index->units.count) {
		u64 offset = index->units.at[scan->next++];

		dt_lock__pause(&index->lock);
		note(index, open_unit(info, offset), offset);
		if (++scan->finished == index->units.count)
			dt_lock__wake_all(&index->lock);
	}
	while (scan->finished < index->units.count)
		dt_lock__wait(&index->lock);
	dt_lock__release(&index->lock);
}

struct dt_cu *dt_reader__unit_of_data(struct dt_debuginfo *info, u64 address)
{
	const struct owner *owner;

	scan_units(info, &dt_reader__of(info)->index->data_scan, note_data);
	owner = find_owner(&dt_reader__of(info)->index->data, address);
	return owner ? open_unit(info, owner->unit) : NULL;
}

struct dt_cu *dt_reader__unit_of_type(struct dt_debuginfo *info, u64 name_hash)
{
	const struct definition *known;

	scan_units(info, &dt_reader__of(info)->index->type_scan, note_types);
	known = dt_table__find(&dt_reader__of(info)->index->definitions, &name_hash);
	return known && !known->is_ambiguous ? open_unit(info, known->unit) : NULL;
}
