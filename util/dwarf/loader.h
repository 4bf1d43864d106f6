/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fills the model from DWARF, through libdw. */
#pragma once

#include "types/loader.h"

extern const struct dt_loader dt_dwarf_loader;
