// SPDX-License-Identifier: GPL-2.0-or-later
/* What the dynamic linker fills in: the GOT, and the PLT entries that jump through it. */
#include "object/load.h"

static void load_relocations(struct dt_object *object, Elf_Data *data,
			     const struct dt_elf_symbols *table)
{
	GElf_Rela entry;

	for (int i = 0; gelf_getrela(data, i, &entry); i++) {
		struct dt_slot slot = {
			.address = entry.r_offset,
			.value = (u64)entry.r_addend,
			.kind = object->arch->relocation(GELF_R_TYPE(entry.r_info)),
		};
		size_t index = GELF_R_SYM(entry.r_info);
		GElf_Sym symbol;

		if (slot.kind == DT_RELOC_OTHER)
			continue;
		if (index && (slot.symbol = dt_elf_symbols__get(table, index, &symbol)))
			slot.value +=
				dt_object__symbol_address(object, object->code, &symbol, index);
		else if (slot.kind >= DT_RELOC_TLS_OFFSET)
			slot.value += DT_TLS_SPACE;
		dt_vec__add(&object->slots, slot);
	}
}

static void load_needed(struct dt_object *object, Elf_Data *data,
			const struct dt_elf_symbols *table)
{
	GElf_Dyn entry;

	for (int i = 0; table->count && gelf_getdyn(data, i, &entry); i++) {
		if (entry.d_tag == DT_NEEDED && entry.d_un.d_val < table->names_size)
			dt_vec__add(&object->needed, table->names + entry.d_un.d_val);
	}
}

void dt_object__load_slots(struct dt_object *object)
{
	struct dt_elf_symbols table;
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	if (!dt_elf_symbols__open(&table, object->code,
				  dt_elf__section_of_type(object->code, SHT_DYNSYM)))
		table.count = 0;
	while ((section = dt_elf__next_section(object->code, section, &header, &name))) {
		Elf_Data *data = header.sh_type == SHT_RELA && header.sh_flags & SHF_ALLOC ?
					 elf_getdata(section, NULL) :
					 NULL;

		if (data)
			load_relocations(object, data, &table);
		else if (header.sh_type == SHT_DYNAMIC)
			load_needed(object, elf_getdata(section, NULL), &table);
	}
	dt_vec__sort_by_key(&object->slots);
}

static void name_entries(struct dt_object *object, const struct dt_section *plt,
			 struct dt_symtab *found)
{
	u64 step = !strcmp(plt->name, ".plt.got") && plt->bytes[0] == 0xff ? 8 : 16;

	for (u64 at = 0; at + step <= plt->size; at += step) {
		const struct dt_symbol *resolver;
		const struct dt_slot *slot;
		const char *name;
		u8 entry[16] = { 0 };

		memcpy(entry, plt->bytes + at, step);
		slot = dt_object__slot(object, object->arch->plt_slot(entry, plt->address + at));
		if (!slot)
			continue;
		resolver = slot->kind == DT_RELOC_IFUNC ?
				   dt_symtab__find(&object->functions, slot->value) :
				   NULL;
		name = resolver ? resolver->name : slot->symbol;
		if (name)
			dt_vec__add(
				&found->symbols,
				(struct dt_symbol){
					.start = plt->address + at,
					.end = plt->address + at + step,
					.name = dt_arena__format(&object->arena, "%s@plt", name),
					.type = STT_FUNC,
					.binding = STB_GLOBAL,
				});
	}
}

void dt_object__load_plt(struct dt_object *object)
{
	struct dt_symtab found = { 0 };

	dt_vec_for_each(section, &object->sections) {
		struct dt_symbol *before;

		if (!section->bytes || !(section->flags & SHF_EXECINSTR) ||
		    !object->arch->plt_slot ||
		    !dt_is_one_of(section->name, ".plt .plt.sec .plt.got .iplt"))
			continue;
		/* _init has no size, and would reach across the table. */
		before = (struct dt_symbol *)dt_symtab__find(&object->functions, section->address);
		if (before && before->start < section->address)
			before->end = section->address;
		name_entries(object, section, &found);
	}
	dt_vec_for_each(symbol, &found.symbols)
		dt_vec__add(&object->functions.symbols, *symbol);
	dt_vec__sort_by_key(&object->functions.symbols);
	dt_vec__free(&found.symbols);
}

/* libfoo.so.1 is mapped as libfoo.so.1 or as libfoo.so.1.2.3. */
bool dt_object__needs(const struct dt_object *object, const char *library)
{
	dt_vec_for_each(name, &object->needed) {
		if (dt_starts_with(library, *name))
			return true;
	}
	return false;
}
