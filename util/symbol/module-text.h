/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where the kernel put each section of a module's code. A recording only has the start of all of
 * them. On arm64 and powerpc the kernel grows some sections, which moves those after them.
 */
#pragma once

#include "symbol/kallsyms.h"

/* Works it out as the kernel's loader does. */
void dso__place_module_text(struct dso *module, const struct search *search);
/* Whether that depends on more than the file, so that the kernel's own list is worth reading. */
bool dso__has_movable_text(const struct dso *dso);
/* The list is of the recorded boot. */
void dso__correct_module_text(struct dso *module, const struct kallsyms *list);
