/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where a value is known to be NULL. There it says nothing of any type, although compilers go on
 * to use its register as a NULL of another:
 *
 *	mov  0x8(%rdi),%rax	a struct rb_node *
 *	test %rax,%rax
 *	je   out		which returns %rax as a struct entity *
 */
#pragma once

#include "track/flow/ref.h"

void dt_function__find_nulls(struct dt_function *fn);

/* These give the value, or the small number that it is there. */
struct dt_ref dt_function__value_at(const struct dt_function *fn, struct dt_ref value, u32 insn);
struct dt_ref dt_function__value_on_edge(const struct dt_function *fn, struct dt_ref value,
					 u32 from_block, u32 to_block);
struct dt_ref dt_function__value_if_selected(const struct dt_function *fn,
					     const struct dt_node *select, u32 nth);
