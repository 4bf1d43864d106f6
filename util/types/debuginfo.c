// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/debuginfo.h"

#include "types/unit.h"

#include <pthread.h>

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
	pthread_mutex_t lock;
	pthread_cond_t scanned;
	bool has_units, has_listed_code, has_all_code;
	DT_VEC(u64) units;
	owners listed_code, other_code, data;
	struct dt_table definitions;
	struct scan data_scan, type_scan;
};

struct dt_index *dt_index__new(void)
{
	struct dt_index *index = dt_zalloc(1, sizeof(*index));

	pthread_mutex_init(&index->lock, NULL);
	pthread_cond_init(&index->scanned, NULL);
	index->definitions = DT_TABLE(struct definition, u64);
	return index;
}

void dt_index__delete(struct dt_index *index)
{
	pthread_mutex_destroy(&index->lock);
	pthread_cond_destroy(&index->scanned);
	dt_vec__free(&index->units);
	dt_vec__free(&index->listed_code);
	dt_vec__free(&index->other_code);
	dt_vec__free(&index->data);
	dt_table__free(&index->definitions);
	free(index);
}

struct dt_debuginfo *dt_debuginfo__new(const struct dt_object *object, struct dt_index *index)
{
	struct dt_debuginfo *info = dt_zalloc(1, sizeof(*info));
	struct dt_build_id id;

	info->object = object;
	info->index = index;
	/* Without its shared file, libdw would take any file of that name. */
	if (!object->debug || (!object->alt && dt_elf__altlink(object->debug, &id)))
		return info;
	pthread_mutex_lock(&index->lock); /* libelf loads sections on first use */
	info->dwarf = dwarf_begin_elf(object->debug->elf, DWARF_C_READ, NULL);
	if (info->dwarf && object->alt) {
		info->alt = dwarf_begin_elf(object->alt->elf, DWARF_C_READ, NULL);
		dwarf_setalt(info->dwarf, info->alt);
	}
	pthread_mutex_unlock(&index->lock);
	return info;
}

void dt_debuginfo__delete(struct dt_debuginfo *info)
{
	if (!info)
		return;
	dt_vec_for_each(unit, &info->all_units)
		dt_unit__delete(*unit);
	dt_vec__free(&info->all_units);
	dt_map__free(&info->units);
	dt_map__free(&info->types);
	dt_map__free(&info->globals);
	dt_arena__free(&info->arena);
	dwarf_end(info->dwarf);
	dwarf_end(info->alt);
	free(info);
}

static bool unit_die(struct dt_debuginfo *info, u64 unit, Dwarf_Die *die)
{
	return dwarf_offdie(unit & IN_ALT ? info->alt : info->dwarf, unit & ~IN_ALT, die) != NULL;
}

/* For split DWARF, the unit in the .dwo file. */
static bool full_unit_die(struct dt_debuginfo *info, u64 unit, Dwarf_Die *die)
{
	Dwarf_Die split = { 0 };
	u8 kind;

	if (!unit_die(info, unit, die) ||
	    dwarf_cu_info(die->cu, NULL, &kind, NULL, &split, NULL, NULL, NULL))
		return false;
	if (kind == DW_UT_skeleton && split.cu)
		*die = split;
	return true;
}

static struct dt_unit *open_unit(struct dt_debuginfo *info, u64 unit)
{
	Dwarf_Die die;

	return full_unit_die(info, unit, &die) ? dt_unit__of(info, &die) : NULL;
}

static void list_units_of(struct dt_index *index, Dwarf *dwarf, u64 mark)
{
	Dwarf_Off offset = 0, next;
	size_t header_size;

	while (dwarf && !dwarf_nextcu(dwarf, offset, &next, &header_size, NULL, NULL, NULL) &&
	       next > offset) {
		dt_vec__add(&index->units, (offset + header_size) | mark);
		offset = next;
	}
}

static void list_units(struct dt_debuginfo *info)
{
	if (info->index->has_units)
		return;
	info->index->has_units = true;
	list_units_of(info->index, info->dwarf, 0);
	list_units_of(info->index, info->alt, IN_ALT);
}

static void add_code(const struct dt_debuginfo *info, owners *code, struct owner range)
{
	const struct dt_section *section = dt_object__section_at(info->object, range.start);

	/* The linker leaves the ranges of discarded code at address 0. */
	if (section && section->flags & SHF_EXECINSTR && range.end > range.start)
		dt_vec__add(code, range);
}

static void read_listed_code(struct dt_debuginfo *info)
{
	Dwarf_Aranges *ranges;
	size_t count;

	info->index->has_listed_code = true;
	if (dwarf_getaranges(info->dwarf, &ranges, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Addr start;
		Dwarf_Word length;
		Dwarf_Off unit;

		if (!dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &length, &unit))
			add_code(info, &info->index->listed_code,
				 (struct owner){ start, start + length, unit });
	}
	dt_vec__sort_by_key(&info->index->listed_code);
}

/* clang and rustc leave their units out of .debug_aranges. */
static void read_other_code(struct dt_debuginfo *info)
{
	struct dt_index *index = info->index;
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

struct dt_unit *dt_debuginfo__unit_of_code(struct dt_debuginfo *info, u64 address)
{
	struct dt_index *index = info->index;
	const struct owner *owner;

	if (!info->dwarf)
		return NULL;
	pthread_mutex_lock(&index->lock);
	if (!index->has_listed_code)
		read_listed_code(info);
	owner = find_owner(&index->listed_code, address);
	if (!owner && !index->has_all_code)
		read_other_code(info);
	if (!owner)
		owner = find_owner(&index->other_code, address);
	pthread_mutex_unlock(&index->lock);
	return owner ? open_unit(info, owner->unit) : NULL;
}

static void note_data(struct dt_index *index, struct dt_unit *unit, u64 offset)
{
	dt_vec_for_each(variable, &unit->variables)
		dt_vec__add(&index->data,
			    (struct owner){ variable->start, variable->start + 1, offset });
	if (index->data_scan.finished + 1 == index->units.count)
		dt_vec__sort_by_key(&index->data);
}

static void note_types(struct dt_index *index, struct dt_unit *unit, u64 offset)
{
	dt_vec_for_each(type, &unit->definitions) {
		struct definition *known = dt_table__findnew(&index->definitions, &type->name_hash);

		known->is_ambiguous |= known->is_known && known->size != type->size;
		if (!known->is_known || offset < known->unit) {
			known->unit = offset;
			known->size = type->size;
		}
		known->is_known = true;
	}
}

static void scan_units(struct dt_debuginfo *info, struct scan *scan, enum dt_unit_part part,
		       void (*note)(struct dt_index *index, struct dt_unit *unit, u64 offset))
{
	struct dt_index *index = info->index;

	pthread_mutex_lock(&index->lock);
	list_units(info);
	while (scan->next < index->units.count) {
		u64 offset = index->units.at[scan->next++];
		struct dt_unit *unit = dt_zalloc(1, sizeof(*unit));

		pthread_mutex_unlock(&index->lock);
		unit->info = info;
		if (full_unit_die(info, offset, &unit->die))
			dt_unit__read(unit, part);
		pthread_mutex_lock(&index->lock);
		note(index, unit, offset);
		dt_unit__delete(unit);
		if (++scan->finished == index->units.count)
			pthread_cond_broadcast(&index->scanned);
	}
	while (scan->finished < index->units.count)
		pthread_cond_wait(&index->scanned, &index->lock);
	pthread_mutex_unlock(&index->lock);
}

struct dt_unit *dt_debuginfo__unit_of_data(struct dt_debuginfo *info, u64 address)
{
	const struct owner *owner;

	scan_units(info, &info->index->data_scan, DT_UNIT_DATA_ONLY, note_data);
	owner = find_owner(&info->index->data, address);
	return owner ? open_unit(info, owner->unit) : NULL;
}

struct dt_unit *dt_debuginfo__unit_of_type(struct dt_debuginfo *info, u64 name_hash)
{
	const struct definition *known;

	scan_units(info, &info->index->type_scan, DT_UNIT_DEFINITIONS, note_types);
	known = dt_table__find(&info->index->definitions, &name_hash);
	return known && !known->is_ambiguous ? open_unit(info, known->unit) : NULL;
}
