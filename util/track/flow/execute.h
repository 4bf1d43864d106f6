/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an instruction does to a state: a ref for each register, then for each stack slot. */
#pragma once

#include "track/flow/ref.h"

#define DT_SLOTS_CHANGED ((u64)1 << 63)

struct dt_machine {
	struct dt_function *fn;
	struct dt_ref *state;
	u64 changed; /* registers, and DT_SLOTS_CHANGED; the caller clears it */
	struct {
		struct dt_ref address, value;
	} recent[2 * DT_MAX_STACKED]; /* a ring of the stores to the frame since the last call */
	u32 nr_recent;
	/* If set, sees each op with the value of its sum. */
	void (*observe)(void *context, const struct dt_op *op, struct dt_ref sum);
	void *context;
};

/* Names the unknown values that the instruction reads. Comes before dt_machine__execute(). */
void dt_machine__prepare(struct dt_machine *machine, u32 insn);
/* Also notes the instruction's address, stored value and arguments in the function. */
void dt_machine__execute(struct dt_machine *machine, u32 insn);
