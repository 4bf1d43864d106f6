/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the debug info and the function's own calls say of its values. */
#pragma once

#include "abi/signature.h"
#include "track/flow/ref.h"

/* A fact that is about no variable, and holds at one instruction. */
static inline struct dt_fact dt_fact__at(u32 insn, enum dt_link_kind kind, struct dt_type *type,
					 dt_rules rules)
{
	return (struct dt_fact){ .type = type,
				 .from = insn,
				 .to = insn + 1,
				 .variable = DT_NONE,
				 .rules = rules,
				 .kind = kind };
}

/* `pointer` points to the start of an object of fact.type. Returns its index, or DT_NONE. */
u32 dt_function__add_fact(struct dt_function *fn, struct dt_ref pointer, struct dt_fact fact);
const struct dt_signature *dt_function__signature(const struct dt_function *fn,
						  struct dt_type *callee,
						  const struct dt_call *call);
void dt_function__add_argument_facts(struct dt_function *fn, const struct dt_call *call,
				     struct dt_type *callee);

/* Adds what the variables and the prototype of the function say. */
void dt_function__add_declared_facts(struct dt_function *fn);
/* Adds what the prototypes of its callees say. */
void dt_function__add_call_facts(struct dt_function *fn);
