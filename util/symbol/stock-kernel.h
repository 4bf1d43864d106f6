/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A kernel with no debug package, and its modules. Their code is in the distribution's vmlinuz and
 * .ko files or in memory, their symbols are in kallsyms, and their types are in BTF.
 */
#pragma once

#include "symbol/find-files.h"

/*
 * For a dso with no DWARF, whose object may be missing or have no symbols. These give it what they
 * find of an object and BTF, and note in `found` what was of another build or could not be read.
 */
void dso__load_stock_kernel(struct dso *kernel, const struct search *search,
			    struct found_files *found);
void dso__load_stock_module(struct dso *module, const struct search *search,
			    struct found_files *found);
