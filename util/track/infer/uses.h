/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the use of a loaded word says of its type. That tells the pointers of a union apart. */
#pragma once

#include "track/flow/ref.h"

/* Whether the instruction loads a word from the address that is used as a pointer to `pointee`. */
bool dt_function__loads_pointer_to(const struct dt_function *fn, u32 insn, struct dt_ref address,
				   struct dt_type *pointee);
/* The same for any pointer that the type has at the offset. */
bool dt_function__loads_pointer_of(const struct dt_function *fn, u32 insn, struct dt_ref address,
				   struct dt_type *type, s64 offset);
