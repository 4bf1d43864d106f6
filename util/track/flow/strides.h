/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is known of values as numbers: an index that steps by 24 tells which array it is for. */
#pragma once

#include "track/flow/ref.h"

/* `nodes` are those that a definition decides, in the order of the code. */
void dt_function__solve_numbers(struct dt_function *fn, const dt_indexes *nodes);
struct dt_number dt_function__number(const struct dt_function *fn, u32 node);
