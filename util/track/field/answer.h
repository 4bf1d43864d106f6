/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The answer for one instruction of an analysed function. */
#pragma once

#include "track/infer/choose.h"

/* The instruction that an exact sample at `insn` is about: the compare that a branch fused with. */
u32 dt_function__unfuse(const struct dt_function *fn, u32 insn);
/* For a sample within the bytes of an instruction: that one, if the kernel replaces it at boot. */
u32 dt_function__patched_at(const struct dt_function *fn, u64 address, enum dt_verdict *otherwise);
/* For a sample that reports the next instruction to retire: the one that held it up, or DT_NONE. */
u32 dt_function__stalled(const struct dt_function *fn, u32 insn, enum dt_verdict *otherwise);

void dt_function__answer(const struct dt_function *fn, u32 insn, struct dt_answer *answer);
