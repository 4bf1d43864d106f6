/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The answer for one instruction of an analysed function. */
#pragma once

#include "answer/answer.h"
#include "track/infer/choose.h"

void dt_function__answer(const struct dt_function *fn, u32 insn, struct dt_answer *answer);
