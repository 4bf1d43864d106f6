/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fills the model from BTF, which has types, prototypes and per-CPU variables, but no locals. */
#pragma once

#include "types/loader.h"

extern const struct dt_loader dt_btf_loader;
