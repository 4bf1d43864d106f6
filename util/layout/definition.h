/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes an arrangement as the definition of a struct. */
#pragma once

#include "layout/arrange.h"
#include "layout/suggestion.h"
#include "layout/syntax.h"

/* Fills the advice's `code` and `members`. Returns false, with neither, if a type cannot be
 * spelled. */
bool write_definition(struct suggestion *suggestion, const struct access_model *model,
		      const struct arrangement *arrangement);
