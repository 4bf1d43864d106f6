// SPDX-License-Identifier: GPL-2.0-or-later
#include "symbol/module-text.h"

#include "object/load.h"

/* arm64's loader makes room in .plt for a stub of this size for each function that may be far. */
#define STUB_SIZE 12
#define PLT_ALIGNMENT 64
#define PAGE 4096

struct loader {
	const struct dt_elf *file;
	struct dt_elf_symbols symbols;
	bool has_adrp_erratum; /* 843419 of the Cortex-A53: no adrp may end a page */
	u64 nr_stubs;
	u64 *alignments; /* by section */
};

static bool is_lasting_text(const GElf_Shdr *header, const char *name)
{
	return header->sh_flags & SHF_ALLOC && header->sh_flags & SHF_EXECINSTR &&
	       !dt_starts_with(name, ".init");
}

/* An alignment can keep the instruction from a page's end, or else it needs a stub. */
static bool needs_stub_for_adrp(struct loader *loader, size_t section, u64 offset)
{
	u64 alignment = (u64)2 << __builtin_ctzll(~(offset % PAGE | 7));

	if (alignment <= PAGE)
		loader->alignments[section] = DT_MAX(loader->alignments[section], alignment);
	return alignment > PAGE;
}

static void count_stubs(struct loader *loader, Elf_Data *entries, size_t section)
{
	DT_SCOPED_MAP seen = { 0 };
	GElf_Rela entry;
	GElf_Sym symbol;
	u64 count = 0;

	for (int i = 0; entries && gelf_getrela(entries, i, &entry); i++) {
		u64 type = GELF_R_TYPE(entry.r_info);

		if ((type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26) &&
		    dt_elf_symbols__get(&loader->symbols, GELF_R_SYM(entry.r_info), &symbol) &&
		    symbol.st_shndx != section) {
			count += entry.r_addend || !dt_map__get(&seen, entry.r_info);
			if (!entry.r_addend)
				dt_map__set(&seen, entry.r_info, loader);
		} else if (loader->has_adrp_erratum && (type == R_AARCH64_ADR_PREL_PG_HI21 ||
							type == R_AARCH64_ADR_PREL_PG_HI21_NC)) {
			count += needs_stub_for_adrp(loader, section, entry.r_offset);
		}
	}
	if (loader->has_adrp_erratum)
		count += (count + PAGE / STUB_SIZE - 1) / (PAGE / STUB_SIZE);
	loader->nr_stubs += count;
}

static void count_all_stubs(struct loader *loader)
{
	const struct dt_elf *file = loader->file;
	GElf_Shdr header, target;
	Elf_Scn *section = NULL;
	const char *name;

	if (!dt_elf_symbols__open(&loader->symbols, file,
				  dt_elf__section_of_type(file, SHT_SYMTAB)))
		return;
	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		if (header.sh_type == SHT_RELA &&
		    gelf_getshdr(elf_getscn(file->elf, header.sh_info), &target) &&
		    (name = elf_strptr(file->elf, file->names_index, target.sh_name)) &&
		    is_lasting_text(&target, name))
			count_stubs(loader, elf_getdata(section, NULL), header.sh_info);
	}
}

static void grow(const struct loader *loader, const char *release, const char *name,
		 GElf_Shdr *header)
{
	if (!strcmp(name, ".plt")) {
		header->sh_flags = SHF_ALLOC | SHF_EXECINSTR;
		header->sh_size = (loader->nr_stubs + 1) * STUB_SIZE;
		header->sh_addralign = PLT_ALIGNMENT;
	} else if (!strcmp(name, ".text.ftrace_trampoline")) {
		header->sh_flags = SHF_ALLOC | SHF_EXECINSTR;
		header->sh_size =
			release && strverscmp(release, "6.2") < 0 ? 2 * STUB_SIZE : STUB_SIZE;
		header->sh_addralign = 4;
	}
}

bool dso__has_movable_text(const struct dso *dso)
{
	return dso->text_parts.count &&
	       (!dso->object->arch || dso->object->arch->modules != DT_MODULES_PACKED);
}

void dso__place_module_text(struct dso *module, const struct search *search)
{
	struct loader loader = { module->object->code, .has_adrp_erratum = search->is_cortex_a53 };
	bool gets_plt = module->object->arch && module->object->arch->modules == DT_MODULES_GET_PLT;
	Elf_Scn *section = NULL;
	size_t count = 0;
	GElf_Shdr header;
	const char *name;
	u64 next = 0;

	if (!loader.file || !module->object->is_module || elf_getshdrnum(loader.file->elf, &count))
		return;
	loader.alignments = dt_zalloc(count, sizeof(*loader.alignments));
	if (gets_plt)
		count_all_stubs(&loader);
	while ((section = dt_elf__next_section(loader.file, section, &header, &name))) {
		u64 size = header.sh_size;

		if (gets_plt)
			grow(&loader, search->release, name, &header);
		if (!is_lasting_text(&header, name))
			continue;
		next = dt_align(
			next, DT_MAX(header.sh_addralign, loader.alignments[elf_ndxscn(section)]));
		dt_vec__add(&module->text_parts, (struct text_part){ next, size, header.sh_addr });
		next += header.sh_size;
	}
	free(loader.alignments);
}

void dso__correct_module_text(struct dso *module, const struct kallsyms *list)
{
	static const struct dt_symbol ambiguous;
	DT_SCOPED_MAP by_name = { 0 };

	dt_vec_for_each(symbol, &module->object->functions.symbols) {
		u64 key = dt_hash_text(0, symbol->name);

		dt_map__set(&by_name, key,
			    dt_map__get(&by_name, key) ? (void *)&ambiguous : symbol);
	}
	dt_vec_for_each(listed, &list->symbols) {
		const struct dt_symbol *symbol;

		if (!listed->module || strcmp(listed->module, module->short_name) != 0 ||
		    listed->address - module->load_address >= module->load_size ||
		    !(symbol = dt_map__get(&by_name, dt_hash_text(0, listed->name))))
			continue;
		dt_vec_for_each(part, &module->text_parts) {
			if (symbol->start - part->address < part->size)
				part->offset = listed->address - module->load_address -
					       (symbol->start - part->address);
		}
	}
}
