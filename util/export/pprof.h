/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * `--pprof`: a profile whose stacks are type, field and function. They hold names and no addresses
 * or offsets, so that profiles of other machines and builds merge with it.
 */
#pragma once

#include "cause/cause.h"

/* Adds the gzipped profile to `bytes`. */
void pprof__build(struct dt_text *bytes, const struct observations *seen);
