/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the object that was chosen to the type, offset and field that an answer shows. */
#pragma once

#include "annotate-data.h"
#include "track/choose.h"

void dt_function__describe(const struct dt_function *fn, u32 insn, const struct dt_choice *choice,
			   struct dt_answer *answer);
