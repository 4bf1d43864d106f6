/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Symbols from text files, for code that has no ELF file: kallsyms, and a JIT's perf-PID.map. */
#pragma once

#include "symbol/dso.h"

#include <stdio.h>

void dso__read_jit_map(struct dso *dso, const struct search *search);

/*
 * Gives symbols to the kernel and to each of the modules, if it has no object. The list is that
 * of --kallsyms, of perf's build-id cache, or of the running kernel if that is the recorded one.
 * Fails only for a file that the user named.
 */
bool kallsyms__load(struct dso *kernel, struct dso **modules, size_t nr_modules,
		    const struct search *search, struct dt_error *error);
/* Returns the number of symbols in the file that have an address. */
size_t kallsyms__parse(FILE *file, struct dso *kernel, struct dso **modules, size_t nr_modules);
