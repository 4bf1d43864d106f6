/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of dt_object__new(), for the files of this folder. */
#pragma once

#include "object/object.h"

/* An ELF symbol table, ready to be indexed. */
struct dt_elf_symbols {
	Elf_Data *entries;
	const char *names;
	size_t count, names_size;
};

bool dt_elf_symbols__open(struct dt_elf_symbols *table, const struct dt_elf *file,
			  Elf_Scn *section);
/* Returns the name, or NULL if there is no such symbol. */
const char *dt_elf_symbols__get(const struct dt_elf_symbols *table, size_t index, GElf_Sym *symbol);

/* The address of a symbol, by the rules of object.h. */
u64 dt_object__symbol_address(const struct dt_object *object, const struct dt_elf *file,
			      const GElf_Sym *symbol, size_t index);
void dt_object__load_symbols(struct dt_object *object);
void dt_object__find_landmarks(struct dt_object *object);
void dt_object__load_slots(struct dt_object *object);
void dt_object__load_plt(struct dt_object *object);

/* Gives a module's sections addresses, and applies its relocations, in the private mapping. */
void dt_object__link_module(struct dt_object *object);
/* Those of its DWARF, which are most, wait for this. Any thread may call it. */
void dt_object__link_dwarf(const struct dt_object *object);
void dt_object__load_hidden_edges(struct dt_object *object);
void dt_object__load_unnamed(struct dt_object *object);
