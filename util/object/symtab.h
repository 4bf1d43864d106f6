/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Symbols by address. Of several at one address, the one that perf would show comes first. */
#pragma once

#include "base/vec.h"

struct dt_symbol {
	u64 start, end;
	const char *name;
	u8 type, binding; /* STT_*, STB_* */
	bool is_import;	  /* another object defines it; its address is made up */
};

/* Compilers name the copies and parts of a function such as f.isra.0 and f.cold. */
static inline bool dt_is_clone(const char *name)
{
	return name && strchr(name, '.');
}

struct dt_symtab {
	DT_VEC(struct dt_symbol) symbols;
};

/* Sorts the symbols. With `extend`, one without a size reaches to the next. */
void dt_symtab__finish(struct dt_symtab *symtab, bool extend);
const struct dt_symbol *dt_symtab__find(const struct dt_symtab *symtab, u64 address);
/* The first symbol that starts after the address. */
const struct dt_symbol *dt_symtab__after(const struct dt_symtab *symtab, u64 address);
/* The next symbol with the same start, or NULL. */
const struct dt_symbol *dt_symtab__alias(const struct dt_symtab *symtab,
					 const struct dt_symbol *symbol);
/* Takes time in proportion to the table. */
const struct dt_symbol *dt_symtab__find_name(const struct dt_symtab *symtab, const char *name);
