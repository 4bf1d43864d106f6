// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/line-table.h"

#include "dwarf/skim.h"

#define ROWS_PER_MARK 64

struct file {
	const char *name, *path; /* the second is made on first use */
	const u8 *md5;
	u64 folder;
};

typedef DT_VEC(struct file) files;

struct row {
	u64 address;	/* the sort key */
	const u8 *next; /* of the program */
	u32 file, line, column;
	bool is_end;
};

struct dt_line_table {
	struct dt_arena *arena;
	struct dt_cursor program, strings, line_strings;
	const u8 *operand_counts;
	const char *compile_folder; /* or NULL */
	files folders, files;	    /* in the arena */
	DT_VEC(struct row) marks;   /* the same; rows to start from */
	u8 offset_size, step, line_range, first_special;
	s8 line_base;
	u32 per_line_range; /* 2^16 / line_range, rounded up, which divides a byte exactly */
	bool has_marks;
};

static const char *read_text(const struct dt_line_table *table, struct dt_cursor *header, u64 form)
{
	struct dt_cursor strings = form == DW_FORM_strp ? table->strings : table->line_strings;

	if (form == DW_FORM_string)
		return dt_cursor__string(header);
	dt_cursor__take(&strings, (u64)dt_cursor__number(header, table->offset_size, false), 1);
	return dt_cursor__string(&strings);
}

/* All files of a table have the field or none does, so the GNU assembler fills gaps with zeroes. */
static bool is_blank(const u8 *md5)
{
	return !memcmp(md5, (u8[DT_MD5_SIZE]){ 0 }, DT_MD5_SIZE);
}

static void read_field(const struct dt_line_table *table, struct dt_cursor *header,
		       struct dt_cursor *format, struct file *file)
{
	u64 content = dt_cursor__uleb128(format), form = dt_cursor__uleb128(format), number = 0;
	const char *text = NULL;
	const u8 *bytes = NULL;

	if (form == DW_FORM_string || form == DW_FORM_strp || form == DW_FORM_line_strp)
		text = read_text(table, header, form);
	else if (form == DW_FORM_udata)
		number = dt_cursor__uleb128(header);
	else if (form == DW_FORM_data1 || form == DW_FORM_data2)
		number = form == DW_FORM_data1 ? dt_cursor__u8(header) : dt_cursor__u16(header);
	else
		bytes = dt_cursor__take(header,
					form == DW_FORM_data4  ? 4 :
					form == DW_FORM_data8  ? 8 :
					form == DW_FORM_data16 ? 16 :
					form == DW_FORM_block  ? dt_cursor__uleb128(header) :
								 UINT64_MAX,
					1);
	if (content == DW_LNCT_path)
		file->name = text;
	else if (content == DW_LNCT_directory_index)
		file->folder = number;
	else if (content == DW_LNCT_MD5 && form == DW_FORM_data16 && bytes && !is_blank(bytes))
		file->md5 = bytes;
}

/* DWARF 5 says which fields its folders and files have. */
static void read_described(const struct dt_line_table *table, struct dt_cursor *header, files *all)
{
	u8 fields = dt_cursor__u8(header);
	struct dt_cursor start = *header;

	for (int i = 0; i < 2 * fields; i++)
		dt_cursor__uleb128(header);
	for (u64 left = dt_cursor__uleb128(header); left && fields; left--) {
		struct dt_cursor format = start;
		struct file file = { 0 };

		for (u8 i = 0; i < fields; i++)
			read_field(table, header, &format, &file);
		if (header->overrun)
			break;
		dt_vec__add(all, file);
	}
}

static void read_listed(struct dt_line_table *table, struct dt_cursor *header)
{
	const char *name;

	dt_vec__add(&table->folders, (struct file){ .name = table->compile_folder });
	while (*(name = dt_cursor__string(header)))
		dt_vec__add(&table->folders, (struct file){ .name = name });
	dt_vec__add(&table->files, (struct file){ 0 });
	while (*(name = dt_cursor__string(header))) {
		dt_vec__add(&table->files,
			    (struct file){ .name = name, .folder = dt_cursor__uleb128(header) });
		dt_cursor__uleb128(header);
		dt_cursor__uleb128(header);
	}
}

static void keep(files *all, struct dt_arena *arena)
{
	size_t count = all->count;
	struct file *at = dt_vec__move_to(all, arena);

	*all = (files){ .at = at, .count = count };
}

static void read_header(struct dt_line_table *table, struct dt_cursor section)
{
	u64 length = dt_cursor__u32(&section);
	struct dt_cursor header;
	u16 version;

	table->offset_size = length == UINT32_MAX ? 8 : 4;
	table->program = dt_cursor__split(&section,
					  length == UINT32_MAX ? dt_cursor__u64(&section) : length);
	version = dt_cursor__u16(&table->program);
	dt_cursor__take(&table->program, version >= 5 ? 2 : 0, 1);
	header = dt_cursor__split(
		&table->program,
		(u64)dt_cursor__number(&table->program, table->offset_size, false));
	table->step = dt_cursor__u8(&header);
	dt_cursor__take(&header, version >= 4 ? 2 : 1, 1);
	table->line_base = (s8)dt_cursor__u8(&header);
	table->line_range = dt_cursor__u8(&header);
	table->first_special = dt_cursor__u8(&header);
	table->operand_counts = dt_cursor__take(&header, table->first_special - 1u, 1);
	if (version < 2 || version > 5 || !table->line_range || header.overrun) {
		table->has_marks = true;
		return;
	}
	table->per_line_range = UINT16_MAX / table->line_range + 1;
	if (version == 5) {
		read_described(table, &header, &table->folders);
		read_described(table, &header, &table->files);
	} else {
		read_listed(table, &header);
	}
	keep(&table->folders, table->arena);
	keep(&table->files, table->arena);
}

/* A split unit leaves the table to its skeleton. */
static bool find_owner(struct dt_debuginfo *info, Dwarf_CU *unit, Dwarf_Die *owner, u64 *offset)
{
	Dwarf_CU *skeleton = dt_map__get(&dt_reader__of(info)->skeletons, (uintptr_t)unit);

	return !dwarf_cu_info(skeleton ? skeleton : unit, NULL, NULL, owner, NULL, NULL, NULL,
			      NULL) &&
	       die_get_attr_udata(owner, DW_AT_stmt_list, offset);
}

struct dt_line_table *dt_reader__line_table(struct dt_debuginfo *info, Dwarf_CU *unit)
{
	struct dt_line_table *table =
		dt_map__get(&dt_reader__of(info)->line_tables, (uintptr_t)unit);
	struct dt_cursor section;
	Dwarf_Attribute folder;
	Dwarf_Die owner;
	u64 offset;

	if (table || !find_owner(info, unit, &owner, &offset) ||
	    !dt_object__unpack(info->object, DT_DWARF_LINES))
		return table;
	table = dt_arena__alloc(&info->arena, 1, sizeof(*table));
	table->arena = &info->arena;
	table->strings = die_find_section(&owner, "debug_str", NULL);
	table->line_strings = die_find_section(&owner, "debug_line_str", NULL);
	section = die_find_section(&owner, "debug_line", NULL);
	dt_cursor__take(&section, offset, 1);
	table->compile_folder = dwarf_formstring(dwarf_attr(&owner, DW_AT_comp_dir, &folder));
	read_header(table, section);
	dt_map__set(&dt_reader__of(info)->line_tables, (uintptr_t)unit, table);
	return table;
}

struct dt_position dt_line_table__file(struct dt_line_table *table, u64 number)
{
	struct file *file = number < table->files.count ? &table->files.at[number] : NULL;
	const char *folder;

	if (!file || !file->name || file->folder >= table->folders.count)
		return (struct dt_position){ 0 };
	folder = table->folders.at[file->folder].name;
	if (!file->path)
		file->path = file->name[0] == '/' || !folder || !*folder ?
				     file->name :
				     dt_arena__format(table->arena, "%s/%s", folder, file->name);
	/* Folder 0 is that of the compiler, and the others start in it. */
	return (struct dt_position){ .file = file->path,
				     .folder = file->folder ? table->compile_folder : NULL,
				     .md5 = file->md5 };
}

/* These two return whether the operation makes a row. */
static bool run_extended(struct dt_cursor *program, struct row *row)
{
	struct dt_cursor operation = dt_cursor__split(program, dt_cursor__uleb128(program));
	u8 code = dt_cursor__u8(&operation);

	if (code == DW_LNE_set_address)
		row->address = (u64)dt_cursor__number(
			&operation, (unsigned int)dt_cursor__left(&operation), false);
	row->is_end = code == DW_LNE_end_sequence;
	return row->is_end;
}

static bool run_operation(const struct dt_line_table *table, struct dt_cursor *program,
			  struct row *row)
{
	u8 code = dt_cursor__u8(program);

	if (code >= table->first_special) {
		u32 special = code - table->first_special,
		    steps = special * table->per_line_range >> 16;

		row->address += (u64)table->step * steps;
		row->line += (u32)table->line_base + special - steps * table->line_range;
		return true;
	}
	switch (code) {
	case 0:
		return run_extended(program, row);
	case DW_LNS_copy:
		return true;
	case DW_LNS_advance_pc:
		row->address += table->step * dt_cursor__uleb128(program);
		break;
	case DW_LNS_advance_line:
		row->line += (u32)dt_cursor__leb128(program, true);
		break;
	case DW_LNS_set_file:
		row->file = (u32)dt_cursor__uleb128(program);
		break;
	case DW_LNS_set_column:
		row->column = (u32)dt_cursor__uleb128(program);
		break;
	case DW_LNS_const_add_pc:
		row->address +=
			(u64)table->step * ((255 - table->first_special) / table->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += dt_cursor__u16(program);
		break;
	default:
		for (u8 i = 0; i < table->operand_counts[code - 1]; i++)
			dt_cursor__uleb128(program);
	}
	return false;
}

static inline __attribute__((flatten, always_inline)) bool
next_row(const struct dt_line_table *table, struct row *row)
{
	struct dt_cursor program = { .at = row->next, .end = table->program.end };

	if (row->is_end)
		*row = (struct row){ .file = 1, .line = 1 };
	while (dt_cursor__left(&program)) {
		if (run_operation(table, &program, row)) {
			row->next = program.at;
			return true;
		}
	}
	return false;
}

static void read_marks(struct dt_line_table *table)
{
	struct row row = { .next = table->program.at, .is_end = true }, *at;
	bool is_discarded = false;
	size_t count = 0;

	while (next_row(table, &row)) {
		/* Linkers leave the rows of discarded code at the first or last address. */
		if (!count)
			is_discarded = !row.address || row.address >= UINT64_MAX - 1;
		if (count % ROWS_PER_MARK == 0 && !row.is_end && !is_discarded)
			dt_vec__add(&table->marks, row);
		count = row.is_end ? 0 : count + 1;
	}
	dt_vec__sort_by_key(&table->marks);
	count = table->marks.count;
	at = dt_vec__move_to(&table->marks, table->arena);
	table->marks.at = at;
	table->marks.count = count;
	table->has_marks = true;
}

struct dt_position dt_line_table__find(struct dt_line_table *table, u64 address)
{
	struct dt_position found;
	struct row row, next;
	size_t before;

	if (!table->has_marks)
		read_marks(table);
	before = dt_vec__count_up_to(&table->marks, address);
	if (!before)
		return (struct dt_position){ 0 };
	row = next = table->marks.at[before - 1];
	while (!row.is_end && next_row(table, &next) && next.address <= address)
		row = next;
	if (row.is_end || (int)row.line <= 0)
		return (struct dt_position){ 0 };
	found = dt_line_table__file(table, row.file);
	found.line = (int)row.line;
	found.column = (int)row.column;
	return found;
}
