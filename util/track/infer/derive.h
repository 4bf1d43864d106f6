/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a node points to by its definition. */
#pragma once

#include "track/infer/gather.h"

/* Returns false if it waits for a node that is not solved yet. */
bool dt_function__derive(const struct dt_function *fn, u32 node, struct dt_pointers *derived);
/* What a pointer at this address points to. */
void dt_function__pointees(const struct dt_function *fn, struct dt_ref address, u32 insn,
			   struct dt_pointers *pointees);
/* The type of the function that is called, or NULL. */
struct dt_type *dt_function__callee(const struct dt_function *fn, const struct dt_call *call);
