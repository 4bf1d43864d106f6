// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/skim.h"

#include <gelf.h>

#define MAX_ABBREVIATIONS (1 << 20)
#define VARIES 0xffff

/* Forms of its attributes, except that a run of fixed sizes is one FIXED | bytes. */
#define FIXED 0x8000
#define SIBLING 0x7fff /* DW_AT_sibling, as DW_FORM_ref4 */

enum label {
	NAME,
	LINKAGE_NAME,
	ORIGIN,
	SIZE,
	LABELS
};

/* Where a label's value is among an entry's. */
struct label_place {
	u8 offset, form; /* the form is 0 if it has none */
};

struct dt_abbreviation {
	const u8 *attributes; /* as the file lists them */
	u32 first_form, end_form;
	u16 tag, traits;
	struct label_place labels[LABELS];
	bool has_moving_labels; /* so that those are of no use */
};

static unsigned int find_form_size(const struct dt_skimmer *s, u64 form)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_data1:
	case DW_FORM_ref1:
	case DW_FORM_flag:
	case DW_FORM_strx1:
	case DW_FORM_addrx1:
		return 1;
	case DW_FORM_data2:
	case DW_FORM_ref2:
	case DW_FORM_strx2:
	case DW_FORM_addrx2:
		return 2;
	case DW_FORM_strx3:
	case DW_FORM_addrx3:
		return 3;
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
	case DW_FORM_strx4:
	case DW_FORM_addrx4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_addr:
		return s->address_size;
	case DW_FORM_ref_addr:
		return s->reference_size;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_sec_offset:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		return s->offset_size;
	default:
		return VARIES;
	}
}

static unsigned int form_size(const struct dt_skimmer *s, u64 form)
{
	return form < DT_COUNT(s->form_sizes) ? s->form_sizes[form] : find_form_size(s, form);
}

static enum label label_of(u64 attribute)
{
	switch (attribute) {
	case DW_AT_name:
		return NAME;
	case DW_AT_linkage_name:
	case DW_AT_MIPS_linkage_name:
		return LINKAGE_NAME;
	case DW_AT_abstract_origin:
	case DW_AT_specification:
		return ORIGIN;
	case DW_AT_byte_size:
		return SIZE;
	default:
		return LABELS;
	}
}

static void place_label(struct dt_abbreviation *abbreviation, enum label label, u64 form,
			u64 offset)
{
	if (label == LABELS)
		return;
	abbreviation->labels[label] = (struct label_place){ (u8)offset, (u8)form };
	abbreviation->has_moving_labels |= offset > UINT8_MAX || form > UINT8_MAX ||
					   form == DW_FORM_indirect ||
					   form == DW_FORM_implicit_const;
}

static u16 trait_of(u64 attribute)
{
	switch (attribute) {
	case DW_AT_low_pc:
	case DW_AT_ranges:
		return DT_HAS_CODE;
	case DW_AT_location:
		return DT_HAS_LOCATION;
	case DW_AT_declaration:
		return DT_HAS_DECLARATION;
	case DW_AT_external:
		return DT_HAS_EXTERNAL;
	case DW_AT_abstract_origin:
	case DW_AT_specification:
		return DT_HAS_ORIGIN;
	default:
		return 0;
	}
}

static void read_forms(struct dt_skimmer *s, struct dt_cursor *table,
		       struct dt_abbreviation *abbreviation)
{
	u64 offset = 0;

	abbreviation->attributes = table->at;
	abbreviation->first_form = (u32)s->forms.count;
	for (;;) {
		u64 attribute = dt_cursor__uleb128(table), form = dt_cursor__uleb128(table);
		unsigned int size = form_size(s, form);
		u16 *last =
			s->forms.count > abbreviation->first_form ? dt_vec__last(&s->forms) : NULL;

		if (!attribute && !form)
			break;
		if (form == DW_FORM_implicit_const)
			dt_cursor__uleb128(table);
		abbreviation->traits |= trait_of(attribute);
		place_label(abbreviation, label_of(attribute), form, offset);
		offset += size;
		if (attribute == DW_AT_sibling && form == DW_FORM_ref4)
			dt_vec__add(&s->forms, SIBLING);
		else if (size == VARIES)
			dt_vec__add(&s->forms, form < SIBLING ? (u16)form : 0);
		else if (last && *last & FIXED && *last + size < VARIES)
			*last += size;
		else
			dt_vec__add(&s->forms, (u16)(FIXED | size));
	}
	abbreviation->end_form = (u32)s->forms.count;
}

static void read_abbreviations(struct dt_skimmer *s, struct dt_cursor table)
{
	for (u64 code; (code = dt_cursor__uleb128(&table)) && code < MAX_ABBREVIATIONS;) {
		struct dt_abbreviation abbreviation = { .tag = (u16)dt_cursor__uleb128(&table) };

		abbreviation.traits = dt_cursor__u8(&table) ? DT_HAS_CHILDREN : 0;
		read_forms(s, &table, &abbreviation);
		while (s->abbreviations.count <= code)
			dt_vec__add(&s->abbreviations, (struct dt_abbreviation){ 0 });
		s->abbreviations.at[code] = abbreviation;
	}
}

/* libdw has loaded the sections by now, so this changes nothing in the file. */
struct dt_cursor die_find_section(Dwarf_Die *die, const char *wanted, const void *inside)
{
	Elf *elf = dwarf_getelf(dwarf_cu_getdwarf(die->cu));
	size_t names, length = strlen(wanted);

	for (Elf_Scn *section = NULL;
	     !elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		const char *name = gelf_getshdr(section, &header) ?
					   elf_strptr(elf, names, header.sh_name) :
					   NULL;
		Elf_Data *data;

		if (!name || name[0] != '.' || header.sh_flags & SHF_ALLOC)
			continue;
		name += name[1] == 'z' ? 2 : 1;
		if (!dt_starts_with(name, wanted) ||
		    (name[length] && strcmp(name + length, ".dwo") != 0))
			continue;
		data = elf_getdata(section, NULL);
		if (data && (!inside || (uintptr_t)inside - (uintptr_t)data->d_buf < data->d_size))
			return dt_cursor__new(data->d_buf, data->d_size, false);
	}
	return dt_cursor__new(NULL, 0, false);
}

bool dt_skimmer__start(struct dt_skimmer *s, Dwarf_Die *unit)
{
	struct dt_cursor section, table, header;
	struct dt_skimmed root;
	Dwarf_Half version;
	Dwarf_Off offset;
	Dwarf_Die same;
	u64 length;

	*s = (struct dt_skimmer){ .cu = unit->cu };
	if (!dwarf_cu_die(unit->cu, &same, &version, &offset, &s->address_size, &s->offset_size,
			  NULL, NULL))
		return false;
	s->reference_size = version == 2 ? s->address_size : s->offset_size;
	for (u64 form = 0; form < DT_COUNT(s->form_sizes); form++)
		s->form_sizes[form] = (u16)find_form_size(s, form);
	section = die_find_section(unit, "debug_info", unit->addr);
	if (!dt_cursor__left(&section))
		section = die_find_section(unit, "debug_types", unit->addr);
	table = die_find_section(unit, "debug_abbrev", NULL);
	dt_cursor__take(&table, offset, 1);
	s->table_end = table.end;
	read_abbreviations(s, table);
	if (!dt_cursor__left(&section))
		return false;
	s->unit_start = (const u8 *)unit->addr - dwarf_cuoffset(unit);
	header = section;
	dt_cursor__take(&header, (u64)(s->unit_start - section.at), 1);
	length = dt_cursor__u32(&header);
	if (s->offset_size == 8)
		length = dt_cursor__u64(&header);
	s->entries = dt_cursor__split(&header,
				      DT_MIN(DT_MIN(length, UINT32_MAX), dt_cursor__left(&header)));
	dt_cursor__take(&s->entries, (uintptr_t)unit->addr - (uintptr_t)s->entries.at, 1);
	return dt_skimmer__next(s, &root) && root.traits & DT_HAS_CHILDREN;
}

void dt_skimmer__free(struct dt_skimmer *s)
{
	dt_vec__free(&s->abbreviations);
	dt_vec__free(&s->forms);
}

/* Returns the number of bytes that follow. */
static u64 start_value(const struct dt_skimmer *s, struct dt_cursor *entries, u64 form)
{
	while (form == DW_FORM_indirect)
		form = dt_cursor__uleb128(entries);
	switch (form) {
	case DW_FORM_string:
		dt_cursor__string(entries);
		return 0;
	case DW_FORM_block1:
		return dt_cursor__u8(entries);
	case DW_FORM_block2:
		return dt_cursor__u16(entries);
	case DW_FORM_block4:
		return dt_cursor__u32(entries);
	case DW_FORM_block:
	case DW_FORM_exprloc:
		return dt_cursor__uleb128(entries);
	case DW_FORM_sdata:
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_strx:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		dt_cursor__uleb128(entries);
		return 0;
	default:
		return form_size(s, form) == VARIES ? UINT64_MAX : form_size(s, form);
	}
}

bool dt_skimmer__next(struct dt_skimmer *s, struct dt_skimmed *entry)
{
	const struct dt_abbreviation *abbreviation;
	const u8 *start = s->entries.at;
	u64 code = dt_cursor__uleb128(&s->entries), sibling = 0;

	if (!code)
		return false;
	if (code >= s->abbreviations.count || !s->abbreviations.at[code].tag) {
		s->entries.at = s->entries.end;
		return false;
	}
	abbreviation = &s->abbreviations.at[code];
	for (u32 i = abbreviation->first_form; i < abbreviation->end_form; i++) {
		u16 form = s->forms.at[i];

		if (form == SIBLING)
			sibling = dt_cursor__u32(&s->entries);
		else
			dt_cursor__take(&s->entries,
					form & FIXED ? form & ~FIXED :
						       start_value(s, &s->entries, form),
					1);
	}
	entry->die = (Dwarf_Die){ .addr = (void *)start, .cu = s->cu };
	entry->tag = abbreviation->tag;
	entry->traits = abbreviation->traits;
	entry->sibling = sibling > (u64)(s->entries.at - s->unit_start) &&
					 sibling <= (u64)(s->entries.end - s->unit_start) ?
				 s->unit_start + sibling :
				 NULL;
	return !s->entries.overrun;
}

void dt_skimmer__skip_children(struct dt_skimmer *s, const struct dt_skimmed *entry)
{
	struct dt_skimmed inner = *entry;
	size_t depth = 0;

	do {
		if (inner.traits & DT_HAS_CHILDREN && inner.sibling)
			s->entries.at = inner.sibling;
		else
			depth += inner.traits & DT_HAS_CHILDREN;
		while (depth && !dt_skimmer__next(s, &inner))
			depth--;
	} while (depth);
}

static void set_label(struct dt_labels *labels, enum label label, u64 form, const u8 *value)
{
	static const unsigned int codes[LABELS] = { DW_AT_name, DW_AT_linkage_name,
						    DW_AT_specification, DW_AT_byte_size };
	Dwarf_Attribute *all[LABELS] = { &labels->name, &labels->linkage_name, &labels->origin,
					 &labels->size };

	*all[label] = (Dwarf_Attribute){ codes[label], (unsigned int)form, (u8 *)value,
					 labels->entry.die.cu };
}

static void seek_labels(const struct dt_skimmer *s, const struct dt_abbreviation *abbreviation,
			struct dt_cursor values, struct dt_labels *labels)
{
	struct dt_cursor table = { .at = abbreviation->attributes, .end = s->table_end };

	for (u64 attribute; (attribute = dt_cursor__uleb128(&table));) {
		u64 form = dt_cursor__uleb128(&table);
		const u8 *value;

		while (form == DW_FORM_indirect)
			form = dt_cursor__uleb128(&values);
		value = form == DW_FORM_implicit_const ? table.at : values.at;
		if (form == DW_FORM_implicit_const)
			dt_cursor__uleb128(&table);
		else
			dt_cursor__take(&values, start_value(s, &values, form), 1);
		if (label_of(attribute) != LABELS && !values.overrun && !table.overrun)
			set_label(labels, label_of(attribute), form, value);
	}
}

/* Each value must end inside the unit. A string does if the unit ends with a zero, as all sound
 * ones do. */
static bool has_placed_labels(const struct dt_abbreviation *abbreviation, struct dt_cursor values)
{
	return !abbreviation->has_moving_labels && dt_cursor__left(&values) > UINT8_MAX + 16 &&
	       !values.end[-1];
}

void dt_skimmer__read_labels(const struct dt_skimmer *s, const Dwarf_Die *die,
			     struct dt_labels *labels)
{
	struct dt_cursor values = { .at = DT_MIN((const u8 *)die->addr, s->entries.end),
				    .end = s->entries.end };
	u64 code = dt_cursor__uleb128(&values);
	const struct dt_abbreviation *abbreviation =
		code < s->abbreviations.count ? &s->abbreviations.at[code] : NULL;

	labels->entry = (struct dt_skimmed){ .die = *die };
	labels->name.valp = labels->linkage_name.valp = labels->origin.valp = labels->size.valp =
		NULL;
	if (!abbreviation || !abbreviation->tag)
		return;
	labels->entry.tag = abbreviation->tag;
	labels->entry.traits = abbreviation->traits;
	if (!has_placed_labels(abbreviation, values)) {
		seek_labels(s, abbreviation, values, labels);
		return;
	}
	for (enum label label = 0; label < LABELS; label++) {
		if (abbreviation->labels[label].form)
			set_label(labels, label, abbreviation->labels[label].form,
				  values.at + abbreviation->labels[label].offset);
	}
}
