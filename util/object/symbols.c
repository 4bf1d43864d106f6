// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads an object's ELF symbols. */
#include "base/parallel.h"
#include "object/load.h"

#define MANY_SYMBOLS 20000 /* which are worth a second thread */

/* A module's code reaches its imports with 32 bits, so they lie close and are packed tighter. */
#define MODULE_IMPORTS ((u64)0x40000000)
#define MODULE_IMPORT_SIZE ((u64)1 << 17)
#define MAX_MODULE_IMPORTS 8000
#define IMPORTS ((u64)1 << 60)
#define IMPORT_SIZE ((u64)1 << 24)

enum section_kind {
	NOT_LOADED,
	CODE,
	DATA
};

bool dt_elf_symbols__open(struct dt_elf_symbols *table, const struct dt_elf *file, Elf_Scn *section)
{
	GElf_Shdr header;
	Elf_Data *names;

	if (!section || !gelf_getshdr(section, &header))
		return false;
	table->entries = elf_getdata(section, NULL);
	names = elf_getdata(elf_getscn(file->elf, header.sh_link), NULL);
	if (!table->entries || table->entries->d_type != ELF_T_SYM || !names || !names->d_buf ||
	    !names->d_size)
		return false;
	table->count = table->entries->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
	table->names = names->d_buf;
	table->names_size = names->d_size;
	return !table->names[table->names_size - 1];
}

const char *dt_elf_symbols__get(const struct dt_elf_symbols *table, size_t index, GElf_Sym *symbol)
{
	if (index >= table->count || !gelf_getsym(table->entries, (int)index, symbol))
		return NULL;
	return symbol->st_name < table->names_size ? table->names + symbol->st_name : "";
}

u64 dt_object__symbol_address(const struct dt_object *object, const struct dt_elf *file,
			      const GElf_Sym *symbol, size_t index)
{
	GElf_Shdr header;

	if (symbol->st_shndx == SHN_UNDEF && !index)
		return 0;
	if (symbol->st_shndx == SHN_UNDEF && !object->is_module)
		return IMPORTS + index * IMPORT_SIZE;
	if (symbol->st_shndx == SHN_UNDEF) {
		/* Global symbols come last, and there the stripped and the full file agree. */
		if (!gelf_getshdr(dt_elf__section_of_type(file, SHT_SYMTAB), &header) ||
		    index - header.sh_info >= MAX_MODULE_IMPORTS)
			return 0;
		return MODULE_IMPORTS + (index - header.sh_info) * MODULE_IMPORT_SIZE;
	}
	if (GELF_ST_TYPE(symbol->st_info) == STT_TLS)
		return DT_TLS_SPACE + symbol->st_value;
	if (object->is_module && symbol->st_shndx < SHN_LORESERVE &&
	    gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &header))
		return header.sh_addr + symbol->st_value;
	/* The low bit of a 32-bit Arm function's address marks Thumb code. */
	if (file->header.e_machine == EM_ARM && GELF_ST_TYPE(symbol->st_info) == STT_FUNC)
		return symbol->st_value & ~(u64)1;
	return symbol->st_value;
}

static void load_imports(struct dt_object *object)
{
	struct dt_elf *file = object->code;
	struct dt_elf_symbols table;
	const char *name;
	GElf_Sym symbol;

	if (!dt_elf_symbols__open(
		    &table, file,
		    dt_elf__section_of_type(file, object->is_module ? SHT_SYMTAB : SHT_DYNSYM)))
		return;
	for (size_t i = 1; (name = dt_elf_symbols__get(&table, i, &symbol)); i++) {
		u64 start = symbol.st_shndx == SHN_UNDEF ?
				    dt_object__symbol_address(object, file, &symbol, i) :
				    0;

		if (start && *name)
			dt_vec__add(&object->data.symbols,
				    (struct dt_symbol){
					    .start = start,
					    .end = start + (object->is_module ? MODULE_IMPORT_SIZE :
										IMPORT_SIZE) /
								   2,
					    .name = name,
					    .type = GELF_ST_TYPE(symbol.st_info),
					    .is_import = true,
				    });
	}
}

/* An array by section index, with an entry for every 16-bit one. */
static u8 *classify_sections(const struct dt_elf *file)
{
	u8 *kinds = dt_zalloc(UINT16_MAX + 1, 1);
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	const char *name;

	while ((section = dt_elf__next_section(file, section, &header, &name))) {
		if (header.sh_flags & SHF_ALLOC && elf_ndxscn(section) < SHN_LORESERVE)
			kinds[elf_ndxscn(section)] = header.sh_flags & SHF_EXECINSTR ? CODE : DATA;
	}
	return kinds;
}

static bool is_shown_label(const char *name, const GElf_Sym *symbol)
{
	u8 visibility = GELF_ST_VISIBILITY(symbol->st_other);

	return name[0] != '$' && visibility != STV_HIDDEN && visibility != STV_INTERNAL;
}

static void load_table(struct dt_object *object, const struct dt_elf *file, u32 section_type)
{
	struct dt_elf_symbols table;
	const char *name;
	GElf_Sym symbol;
	u8 *kinds;

	if (!dt_elf_symbols__open(&table, file, dt_elf__section_of_type(file, section_type)))
		return;
	kinds = classify_sections(file);
	/* Growing would copy them. What stays unused costs no pages. */
	dt_vec__reserve(&object->functions.symbols, object->functions.symbols.count + table.count);
	dt_vec__reserve(&object->data.symbols, object->data.symbols.count + table.count);
	for (size_t i = 1; (name = dt_elf_symbols__get(&table, i, &symbol)); i++) {
		u8 type = GELF_ST_TYPE(symbol.st_info), kind = kinds[symbol.st_shndx];
		/* Some kernels' .data is executable. */
		struct dt_symtab *symtab =
			kind == CODE && type != STT_OBJECT ? &object->functions : &object->data;
		u64 start;

		if (kind == NOT_LOADED || !symbol.st_name || type == STT_SECTION)
			continue;
		start = dt_object__symbol_address(object, file, &symbol, i);
		if (type == STT_NOTYPE && !object->is_module && !strcmp(name, "_text"))
			object->text_start = start;
		if (object->arch && object->arch->toc && !strcmp(name, ".TOC."))
			object->toc = start;
		if (type == STT_NOTYPE &&
		    (kind == CODE ? !is_shown_label(name, &symbol) : name[0] == '$'))
			continue;
		dt_vec__add(&symtab->symbols, (struct dt_symbol){
						      .start = start,
						      .end = start + symbol.st_size,
						      .name = name,
						      .type = type,
						      .binding = GELF_ST_BIND(symbol.st_info),
					      });
	}
	free(kinds);
}

const char *const dt_landmark_names[DT_LANDMARKS] = {
	[DT_PER_CPU_OFFSET] = "__per_cpu_offset",
	[DT_THIS_CPU_OFF] = "this_cpu_off",
	[DT_STACK_GUARD] = "__stack_chk_guard",
	[DT_STACK_GUARD_ALIAS] = "__ref_stack_chk_guard",
	[DT_PV_OPS] = "pv_ops",
	[DT_PV_LOCK_OPS] = "pv_ops_lock",
};

void dt_object__find_landmarks(struct dt_object *object)
{
	const char *const *names = dt_landmark_names;

	dt_vec_for_each(symbol, &object->data.symbols) {
		if (symbol + 8 < dt_vec__last(&object->data.symbols))
			__builtin_prefetch(symbol[8].name);
		for (int i = 0; i < DT_LANDMARKS; i++) {
			if (symbol->name[0] == names[i][0] && !strcmp(symbol->name, names[i]))
				object->landmarks[i] = symbol;
		}
	}
}

static void finish_table(void *context, size_t is_code, unsigned int worker)
{
	struct dt_object *object = context;

	(void)worker;
	dt_symtab__finish(is_code ? &object->functions : &object->data, is_code);
	if (!is_code)
		dt_object__find_landmarks(object);
}

void dt_object__load_symbols(struct dt_object *object)
{
	const struct dt_elf *file = object->code;

	if (object->debug && dt_elf__section_of_type(object->debug, SHT_SYMTAB))
		file = object->debug;
	load_table(object, file, SHT_SYMTAB);
	if (!object->is_kernel)
		load_table(object, object->code, SHT_DYNSYM);
	load_imports(object);
	dt_parallel(object->data.symbols.count > MANY_SYMBOLS ? object->threads : 1, 2,
		    finish_table, object);
	if (object->arch && !object->is_kernel) {
		dt_object__load_plt(object);
		dt_object__load_unnamed(object);
	}
}
