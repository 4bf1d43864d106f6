/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A value as a sum of roots, such as loaded words and arguments, and of numbers. That shows which
 * root an address is based on, even where the code has no types:
 *
 *	sub  %rdi,%rsi		argument 2 - argument 1
 *	and  $-32,%rdi		argument 1, moved a little
 *	add  %rdi,%rsi		argument 2
 */
#pragma once

#include "path/path.h"

#define DT_MAX_TERMS 5

struct dt_term {
	const struct dt_path *path; /* to what the root points to */
	u32 node;
	s8 factor;
	u8 value_class;
};

struct dt_terms {
	struct dt_term at[DT_MAX_TERMS];
	u8 count;
	bool has_rest;	 /* some number that is not a constant is added */
	bool is_lost;	 /* there were too many */
	bool is_pending; /* it depends on a loop that is not worked out yet */
};

void dt_terms__add(struct dt_terms *sum, const struct dt_terms *more, int factor);
/*
 * Keeps the terms that both have. Returns false if that loses one that may be the base. Paths
 * that it makes are in the arena.
 */
bool dt_terms__meet(struct dt_terms *sum, const struct dt_terms *other, struct dt_arena *arena);
/* Makes it the one root `node`, which is based on either sum's pointer. Returns false if it cannot.
 */
bool dt_terms__unite(struct dt_terms *sum, const struct dt_terms *other, u32 node,
		     struct dt_arena *arena);
bool dt_terms__equal(const struct dt_terms *a, const struct dt_terms *b);
/*
 * The one term that can be the base of an address; else NULL. `arguments` gets a bit for each term
 * that can be, if they are all arguments.
 */
const struct dt_term *dt_terms__base(const struct dt_terms *sum, u16 *arguments);
