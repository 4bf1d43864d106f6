// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/names.h"

const char *kept_names__text(struct kept_names *names, const char *text)
{
	return text ? dt_map__intern(&names->texts, &names->arena, text) : NULL;
}

static struct dso *keep_dso(struct kept_names *names, const struct dso *dso)
{
	const char *name = kept_names__text(names, dso->short_name);
	struct dso *kept = dt_map__get(&names->dsos, (uintptr_t)name);

	if (!kept) {
		kept = dt_arena__alloc(&names->arena, 1, sizeof(*kept));
		kept->kind = dso->kind;
		kept->short_name = name;
		kept->path = kept_names__text(names, names->has_long_names ? dso__long_name(dso) :
									     dso->path);
		dt_map__set(&names->dsos, (uintptr_t)name, kept);
	}
	return kept;
}

struct map_symbol kept_names__code(struct kept_names *names, const struct map_symbol *code)
{
	struct map_symbol kept = { .dso = code->dso ? keep_dso(names, code->dso) : NULL,
				   .address = code->address };
	struct dt_symbol *symbol;

	if (!code->symbol)
		return kept;
	kept.name = kept_names__text(names, code->name);
	symbol = dt_map__get(&names->symbols, (uintptr_t)kept.name);
	if (!symbol) {
		symbol = dt_arena__copy(&names->arena, code->symbol, 1, sizeof(*symbol));
		symbol->name = kept.name;
		dt_map__set(&names->symbols, (uintptr_t)kept.name, symbol);
	}
	kept.symbol = symbol;
	kept.address += symbol->start - code->symbol->start;
	return kept;
}

void kept_names__free(struct kept_names *names)
{
	dt_map__free(&names->texts);
	dt_map__free(&names->dsos);
	dt_map__free(&names->symbols);
	dt_arena__free(&names->arena);
}
