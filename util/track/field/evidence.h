/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes down the evidence for an answer. What these return lasts as long as the types do. */
#pragma once

#include "track/infer/choose.h"

/* From the pointer that was chosen, by one way, back to a root. */
struct dt_evidence dt_function__chain(const struct dt_function *fn, const struct dt_choice *choice);
struct dt_evidence dt_function__whole_evidence(const struct dt_function *fn, u32 insn);
