// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Links a kernel module in memory. libdwfl does that for DWARF only: it cannot resolve the
 * imports that the code refers to, and it does not lay the text out as the kernel does.
 */
#include "object/file.h"
#include "object/load.h"

/* The kernel puts the text that outlives initialisation first, in the order of the sections. */
static void lay_out(struct dt_elf *file)
{
	u64 next = DT_MODULE_BASE;

	for (int pass = 0; pass < 2; pass++) {
		Elf_Scn *section = NULL;
		GElf_Shdr header;
		const char *name;

		while ((section = dt_elf__next_section(file, section, &header, &name))) {
			bool is_text =
				header.sh_flags & SHF_EXECINSTR && !dt_starts_with(name, ".init");

			if (!(header.sh_flags & SHF_ALLOC) || is_text == pass)
				continue;
			header.sh_addr = dt_align(next, header.sh_addralign);
			next = header.sh_addr + header.sh_size;
			gelf_update_shdr(section, &header);
		}
	}
}

static void apply(const struct dt_arch *arch, const GElf_Rela *entry, u64 symbol, Elf_Data *target,
		  u64 base)
{
	enum dt_relocation kind = arch->relocation(GELF_R_TYPE(entry->r_info));
	size_t size = kind == DT_RELOC_ABS64 || kind == DT_RELOC_PC64 ? 8 : 4;
	u64 value = symbol + (u64)entry->r_addend, address = base + entry->r_offset;
	u8 *place;

	if (entry->r_offset > target->d_size || size > target->d_size - entry->r_offset)
		return;
	place = (u8 *)target->d_buf + entry->r_offset;
	if (kind == DT_RELOC_PC32 || kind == DT_RELOC_PC64)
		value -= address;
	if (kind >= DT_RELOC_ABS32 && kind <= DT_RELOC_PC64)
		memcpy(place, &value, size);
	else if (arch->relocate_insn)
		arch->relocate_insn(GELF_R_TYPE(entry->r_info), place, address, value);
}

static void relocate_section(const struct dt_arch *arch, Elf_Scn *relocations, Elf_Scn *section,
			     const u64 *addresses, size_t count)
{
	Elf_Data *entries = elf_getdata(relocations, NULL), *target = elf_getdata(section, NULL);
	GElf_Shdr header;
	GElf_Rela entry;

	if (!entries || !target || !target->d_buf || target->d_type != ELF_T_BYTE ||
	    !gelf_getshdr(section, &header))
		return;
	dt_advise(target->d_buf, target->d_size, DT_POPULATE_WRITE);
	for (int i = 0; gelf_getrela(entries, i, &entry); i++) {
		if (GELF_R_SYM(entry.r_info) < count)
			apply(arch, &entry, addresses[GELF_R_SYM(entry.r_info)], target,
			      header.sh_addr);
	}
}

static void relocate(const struct dt_object *object, struct dt_elf *file, bool is_dwarf)
{
	struct dt_elf_symbols table;
	Elf_Scn *section = NULL;
	GElf_Shdr header, target;
	const char *name;
	GElf_Sym symbol;
	u64 *addresses;

	if (!object->arch ||
	    !dt_elf_symbols__open(&table, file, dt_elf__section_of_type(file, SHT_SYMTAB)))
		return;
	addresses = dt_zalloc(table.count, sizeof(*addresses));
	for (size_t i = 0; dt_elf_symbols__get(&table, i, &symbol); i++)
		addresses[i] = dt_object__symbol_address(object, file, &symbol, i);
	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		Elf_Scn *patched =
			header.sh_type == SHT_RELA ? elf_getscn(file->elf, header.sh_info) : NULL;

		if (patched && gelf_getshdr(patched, &target) && target.sh_type != SHT_STRTAB &&
		    is_dwarf == (!(target.sh_flags & SHF_ALLOC) && strstr(name, "debug_")))
			relocate_section(object->arch, section, patched, addresses, table.count);
	}
	free(addresses);
}

void dt_object__link_module(struct dt_object *object)
{
	object->text_start = DT_MODULE_BASE;
	lay_out(object->code);
	if (object->debug && object->debug != object->code)
		lay_out(object->debug);
	relocate(object, object->code, false);
}

void dt_object__link_dwarf(const struct dt_object *object)
{
	struct dt_elf *file = object->debug;

	dt_lock__take(&file->packed.lock);
	if (!file->is_linked)
		relocate(object, file, true);
	file->is_linked = true;
	dt_lock__release(&file->packed.lock);
}
