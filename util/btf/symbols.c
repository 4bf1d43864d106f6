// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the function or variable behind a symbol. BTF knows them by name alone, and keeps one of
 * each name. So where static functions or variables share a name, it is not trusted for any.
 */
#include "btf/reader.h"

#define COLD ".cold"

/* The symbol whose name is the first `length` bytes of `name`. NULL unless there is just one. */
static const struct dt_symbol *sole_symbol(const dt_name_index *index,
					   const struct dt_symtab *symtab, const char *name,
					   size_t length)
{
	const struct dt_symbol *found = NULL;
	const struct dt_named *family;
	size_t count = dt_name_index__find(index, name, &family);

	for (size_t i = 0; i < count; i++) {
		const struct dt_symbol *symbol = &symtab->symbols.at[family[i].index];

		if (strncmp(symbol->name, name, length) != 0 || symbol->name[length])
			continue;
		if (found && found->start != symbol->start)
			return NULL;
		found = symbol;
	}
	return found;
}

static const struct dt_symbol *sole_function(const struct dt_btf *btf, const char *name,
					     size_t length)
{
	return sole_symbol(&btf->code_symbols, &btf->object->functions, name, length);
}

/* The function that the symbol is, or is the cold part of. */
static const struct dt_symbol *whole_of(const struct dt_btf *btf, const struct dt_symbol *symbol)
{
	const char *cold = strstr(symbol->name, COLD);

	return cold ? sole_function(btf, symbol->name, (size_t)(cold - symbol->name)) : symbol;
}

void dt_btf__code_at(struct dt_unit *unit, u64 address, dt_ranges *ranges)
{
	const struct dt_btf *btf = unit->info->object->btf;
	const struct dt_symtab *symtab = &btf->object->functions;
	const struct dt_symbol *whole = dt_symtab__find(symtab, address);
	const struct dt_named *family;
	size_t count;

	if (!whole || !(whole = whole_of(btf, whole)))
		return;
	dt_vec__add(ranges, (struct dt_range){ whole->start, whole->end });
	count = dt_name_index__find(&btf->code_symbols, whole->name, &family);
	for (size_t i = 0; i < count; i++) {
		const struct dt_symbol *part = &symtab->symbols.at[family[i].index];

		if (part != whole && whole_of(btf, part) == whole)
			dt_vec__add(ranges, (struct dt_range){ part->start, part->end });
	}
}

/* The type of the one entry of this name. */
static struct dt_type *type_named(struct dt_debuginfo *info, const struct dt_btf *btf,
				  const dt_name_index *index, const char *name)
{
	const struct dt_named *entries;
	size_t count = dt_name_index__find(index, name, &entries);
	u32 id = count ? btf__type_by_id(btf->types, entries[0].index)->type : 0;

	for (size_t i = 1; i < count; i++) {
		if (btf__type_by_id(btf->types, entries[i].index)->type != id)
			return NULL;
	}
	return id ? dt_btf__type(info, btf, id).type : NULL;
}

/* A clone gets the type of its original, of which only the result is then believed. */
static struct dt_type *function_of(struct dt_debuginfo *info, const struct dt_btf *btf,
				   const char *name)
{
	struct dt_type *type = type_named(info, btf, &btf->functions, name);

	if (type && sole_function(btf, name, strlen(name)))
		return type;
	return type || dt_is_clone(name) ? dt_btf_reader__of(info)->unknown_function : NULL;
}

struct dt_type *dt_btf__function_at(struct dt_unit *unit, u64 address)
{
	const struct dt_btf *btf = unit->info->object->btf;
	const struct dt_symtab *symtab = &btf->object->functions;
	const struct dt_symbol *symbol = dt_symtab__find(symtab, address);
	struct dt_type *type = NULL;

	if (symbol && !(symbol = whole_of(btf, symbol)))
		return dt_btf_reader__of(unit->info)->unknown_function;
	for (; symbol && !type; symbol = dt_symtab__alias(symtab, symbol))
		type = function_of(unit->info, btf, symbol->name);
	return type;
}

/* What a module imports is the kernel's, or another module's and so unknown. */
struct dt_type *dt_btf__function_named(struct dt_unit *unit, const char *name)
{
	const struct dt_btf *kernel = unit->info->object->btf->kernel;

	return kernel ? function_of(unit->info, kernel, name) : NULL;
}

bool dt_btf__global_at(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
		       struct dt_global *global)
{
	const struct dt_symtab *symtab = &info->object->data;
	const struct dt_btf *own = info->object->btf, *kernel = own->kernel;

	(void)unit;
	for (const struct dt_symbol *symbol = dt_symtab__find(symtab, address); symbol;
	     symbol = dt_symtab__alias(symtab, symbol)) {
		const struct dt_btf *btf = symbol->is_import ? kernel : own;
		struct dt_type *type =
			btf && !dt_is_clone(symbol->name) ?
				type_named(info, btf, &btf->variables, symbol->name) :
				NULL;

		if (type && sole_symbol(&btf->data_symbols, &btf->object->data, symbol->name,
					strlen(symbol->name))) {
			*global = (struct dt_global){ symbol->name, type, symbol->start };
			return true;
		}
	}
	return false;
}
