/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How an access moves through memory, by the definitions that its address comes from. */
#pragma once

#include "answer/answer.h"
#include "track/flow/function.h"

enum dt_pattern dt_function__pattern(const struct dt_function *fn, u32 insn);
u16 dt_function__distance_to_latch(const struct dt_function *fn, u32 insn);
/* Fills the address_loads of a dt_addressing. */
void dt_function__find_address_loads(const struct dt_function *fn, u32 insn, s16 *loads);
