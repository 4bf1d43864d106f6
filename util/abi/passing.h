/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a calling convention passes a value of one type. */
#pragma once

#include "arch/arch.h"
#include "types/language.h"
#include "types/type.h"

struct dt_passed {
	bool is_known;
	bool by_address;  /* the caller passes a pointer to it; for a result, to its place */
	bool starts_even; /* in an even register */
	u8 count;	  /* of the integer registers that it takes or leaves unused */
	struct dt_type *pointees[DT_MAX_ARGS]; /* what each of those points to, or NULL */
};

struct dt_passed dt_convention__pass(const struct dt_convention *convention, struct dt_type *type,
				     bool is_result);

/* `language` may be NULL. */
static inline const struct dt_convention *dt_convention__of(const struct dt_arch *arch,
							    const struct dt_language *language)
{
	return language == &dt_language_go ? &arch->go_convention : &arch->convention;
}
