/* SPDX-License-Identifier: GPL-2.0-or-later */
/* C++ and Rust symbols as their authors wrote them. */
#pragma once

#include "object/symtab.h"

/* From malloc(); NULL if the name is not mangled. */
char *demangle(const char *name);
/* A user may give the mangled name, or the shown one with or without its parameters. */
bool symbol_has_name(const struct dt_symbol *symbol, const char *shown, const char *wanted);
/* Demangles a name without its parameters. */
char *demangle_briefly(const char *name);
