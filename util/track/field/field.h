/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the object that was chosen to the type, offset and field that an answer shows. */
#pragma once

#include "answer/answer.h"
#include "track/infer/choose.h"

void dt_function__describe(const struct dt_function *fn, u32 insn, const struct dt_choice *choice,
			   struct dt_answer *answer);
/*
 * The way to the member that an access means, cut short at a union whose members suit it alike.
 * With `is_pointer`, the access is the load of a pointer, and may be a part of the instruction.
 */
bool dt_function__find_member(const struct dt_function *fn, u32 insn, struct dt_ref address,
			      const struct dt_choice *choice, bool is_pointer,
			      struct dt_member_chain *chain);
