/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which instruction a sample is about. Documentation/skid.txt has the experiments.
 *
 * An interrupt waits for the oldest instruction to retire, and then reports the next one. So the
 * time belongs to the instruction that ran just before the reported one, where that can be known.
 */
#pragma once

#include "answer/verdict.h"
#include "track/flow/function.h"

/* The instruction that an exact sample at `insn` is about: the compare that a branch fused with. */
u32 dt_function__unfuse(const struct dt_function *fn, u32 insn);
/* For a sample within the bytes of an instruction: that one, if the kernel replaces it at boot. */
u32 dt_function__patched_at(const struct dt_function *fn, u64 address, enum dt_verdict *otherwise);
/* For a sample that reports the next instruction to retire: the one that held it up, or DT_NONE. */
u32 dt_function__stalled(const struct dt_function *fn, u32 insn, enum dt_verdict *otherwise);
