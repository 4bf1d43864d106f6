// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the outermost loop around each block. */
#include "track/flow/function.h"

/* An edge to a block that comes no later is one that closes a loop. */
static void add_preds(const struct dt_function *fn, u32 index, u32 header, u32 *loops,
		      dt_indexes *todo)
{
	const struct dt_block *block = &fn->blocks.at[index];

	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i], rank = fn->blocks.at[pred].rank;

		if (!loops[pred] && rank != DT_NONE && rank >= fn->blocks.at[header].rank) {
			loops[pred] = header + 1;
			dt_vec__add(todo, pred);
		}
	}
}

u32 *dt_function__find_loops(const struct dt_function *fn)
{
	u32 *loops = dt_zalloc(fn->blocks.count, sizeof(*loops));
	DT_SCOPED dt_indexes todo = { 0 };

	dt_vec_for_each(header, &fn->order) {
		if (!loops[*header])
			add_preds(fn, *header, *header, loops, &todo);
		while (todo.count)
			add_preds(fn, todo.at[--todo.count], *header, loops, &todo);
	}
	return loops;
}
