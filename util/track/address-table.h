/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The address expressions (answer/address-expr.h) for a sample at any instruction of one function.
 * They come from the code alone, so `record` can use them on a stripped program, and reads no debug
 * info while it runs.
 */
#pragma once

#include "answer/address-expr.h"
#include "disasm/disassembler.h"
#include "object/object.h"

/* Where a sample's own address lies, from the access that it is about. */
enum dt_sample_position {
	DT_SAMPLED_AT,	   /* as for a page fault */
	DT_SAMPLED_AFTER,  /* as for a timer */
	DT_SAMPLED_CALLEE, /* the access is a call's, and the address is where that returns to */
};

struct dt_address_row {
	u64 key; /* of the address and the position */
	struct dt_address_expr expr;
	u8 size;      /* of the access; 0 if unknown */
	bool is_next; /* it gives the word that was loaded, which may be the next address */
};

typedef DT_VEC(struct dt_address_row) dt_address_table;

/* The table stays empty for code that cannot be analysed. The caller frees it. */
void dt_address_table__fill(dt_address_table *table, const struct dt_object *object,
			    const struct dt_symbol *function, struct dt_disassembler disassembler,
			    bool has_exact_samples);
/* NULL if such a sample has no data address. */
const struct dt_address_row *dt_address_table__find(const dt_address_table *table, u64 address,
						    enum dt_sample_position position);
