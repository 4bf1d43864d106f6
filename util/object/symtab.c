// SPDX-License-Identifier: GPL-2.0-or-later
#include "object/symtab.h"

#include <elf.h>

#define PAGE 4096
/* How many labels inside a sized symbol a look-up passes to find it. */
#define MAX_NESTED 16

/* Larger is better, in order of importance. */
static u64 merit(const struct dt_symbol *symbol)
{
	u64 underscores = DT_MIN(strspn(symbol->name, "_"), 255);
	u64 merit = symbol->end > symbol->start;

	merit = merit << 1 | (symbol->type != STT_NOTYPE);
	merit = merit << 1 | (symbol->binding != STB_WEAK);
	merit = merit << 1 | (symbol->binding == STB_GLOBAL);
	merit = merit << 8 | (255 - underscores);
	return merit << 32 | (u32)strlen(symbol->name);
}

static void put_best_first(struct dt_symbol *aliases, size_t count)
{
	struct dt_symbol first = aliases[0];
	u64 best_merit = merit(aliases);
	size_t best = 0;

	for (size_t i = 1; i < count; i++) {
		if (merit(&aliases[i]) > best_merit) {
			best_merit = merit(&aliases[i]);
			best = i;
		}
	}
	aliases[0] = aliases[best];
	aliases[best] = first;
}

void dt_symtab__finish(struct dt_symtab *symtab, bool extend)
{
	struct dt_symbol *all = symtab->symbols.at;
	size_t count = symtab->symbols.count;

	dt_vec__sort_by_key(&symtab->symbols);
	for (size_t first = 0, next = 1; first < count; first = next++) {
		struct dt_symbol *last;

		while (next < count && all[next].start == all[first].start)
			next++;
		/* As in perf, only the last of the aliases grows, and so may become the best. */
		last = &all[next - 1];
		if (extend && last->end == last->start)
			last->end =
				next < count ? all[next].start : dt_align(last->start, PAGE) + PAGE;
		if (next - first > 1)
			put_best_first(all + first, next - first);
	}
}

const struct dt_symbol *dt_symtab__find(const struct dt_symtab *symtab, u64 address)
{
	const struct dt_symbol *all = symtab->symbols.at;
	size_t at = dt_vec__count_up_to(&symtab->symbols, address);

	for (int tries = 0; at && tries < MAX_NESTED; tries++) {
		at--;
		if (at && all[at - 1].start == all[at].start)
			at = all[at].start ?
				     dt_vec__count_up_to(&symtab->symbols, all[at].start - 1) :
				     0;
		if (address < all[at].end || address == all[at].start)
			return &all[at];
	}
	return NULL;
}

const struct dt_symbol *dt_symtab__after(const struct dt_symtab *symtab, u64 address)
{
	size_t at = dt_vec__count_up_to(&symtab->symbols, address);

	return at < symtab->symbols.count ? &symtab->symbols.at[at] : NULL;
}

const struct dt_symbol *dt_symtab__alias(const struct dt_symtab *symtab,
					 const struct dt_symbol *symbol)
{
	return symbol != dt_vec__last(&symtab->symbols) && symbol[1].start == symbol->start ?
		       symbol + 1 :
		       NULL;
}

const struct dt_symbol *dt_symtab__find_name(const struct dt_symtab *symtab, const char *name)
{
	dt_vec_for_each(symbol, &symtab->symbols) {
		if (symbol->name[0] == name[0] && !strcmp(symbol->name, name))
			return symbol;
	}
	return NULL;
}
