/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The whole analysis of a function: its flow of values, and then inference and guesses in turn. */
#pragma once

#include "track/flow/function.h"

/* The symbol is that of any part of the function. */
bool dt_function__analyse(struct dt_function *fn, struct dt_setting setting,
			  const struct dt_symbol *symbol, struct dt_error *error);
/* Does what dt_function__outline() has left of that. */
bool dt_function__follow(struct dt_function *fn);

/* folded.c: whether the linker gave its code to a function with other types too. */
bool dt_function__is_folded(const struct dt_function *fn);
