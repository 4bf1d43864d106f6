/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A pointer with a tag may lead to another type, as the inlined function that clears it says. */
#pragma once

#include "track/flow/function.h"

void dt_function__add_decoded_pointers(struct dt_function *fn);
/* Where the decoding left no mask. It goes by what has no type yet, and so follows a solution. */
void dt_function__add_folded_decodings(struct dt_function *fn);
