/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of the bit-fields in a word an access means, by the masks and shifts around it. */
#pragma once

#include "track/flow/function.h"

/* For a path that ends in a bit-field. NULL if the word has several, and the code does not tell. */
struct dt_member *dt_function__bit_field(const struct dt_function *fn, u32 insn,
					 const struct dt_member_chain *chain);
