/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Split DWARF, whose units are only skeletons that name a .dwo file. */
#pragma once

#include "dwarf/reader.h"

/* The file that a skeleton unit names, or NULL. */
const char *die_get_dwo_name(Dwarf_Die *unit);
/*
 * libdw looks for them in the folder of the build, and beside the debug file. If they are
 * elsewhere, this shows it the way and returns true. A Dwarf that is begun after that will find
 * them.
 */
bool dt_object__find_dwo_folder(const struct dt_object *object, Dwarf *dwarf);
