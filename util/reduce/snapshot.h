/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A copy in memory of an ELF file's code, symbols and unwind tables. A mapping of the file itself
 * would keep its file system from being unmounted, and would change if the file were overwritten.
 */
#pragma once

#include "object/elf.h"

/* NULL unless it is a 64-bit file with sections. The rest of its DWARF takes no memory. */
struct dt_elf *dt_elf__snapshot(const struct dt_elf *file);
