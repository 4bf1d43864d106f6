/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the debug info and the function's own calls say of its values. */
#pragma once

#include "abi/signature.h"
#include "track/ref.h"

/* `pointer` points to the start of an object of fact.type. Returns its index, or DT_NONE. */
u32 dt_function__add_fact(struct dt_function *fn, struct dt_ref pointer, struct dt_fact fact);
const struct dt_signature *dt_function__signature(const struct dt_function *fn,
						  struct dt_type *callee,
						  const struct dt_call *call);
void dt_function__add_argument_facts(struct dt_function *fn, const struct dt_call *call,
				     struct dt_type *callee);
/* Notes that pointers to this type step through an array. */
void dt_function__note_array(struct dt_function *fn, struct dt_type *type);
