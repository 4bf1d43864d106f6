// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/nest.h"

static void add_preds(const struct dt_function *fn, const struct dt_block *header, u32 index,
		      dt_indexes *todo)
{
	const struct dt_block *block = &fn->blocks.at[index];

	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i];

		if (fn->blocks.at[pred].rank != DT_NONE &&
		    dt_block__dominates(header, &fn->blocks.at[pred]))
			dt_vec__add(todo, pred);
	}
}

/* Inner loops are done, so the way back from a latch passes each of them in one step. */
static void find_loop(const struct dt_function *fn, u32 header, struct dt_nest *nests,
		      dt_indexes *todo)
{
	add_preds(fn, &fn->blocks.at[header], header, todo);
	dt_vec_for_each(latch, todo) {
		nests[header].loop = header + 1;
		nests[header].latch = DT_MAX(nests[header].latch, fn->blocks.at[*latch].end - 1);
	}
	while (todo->count) {
		u32 block = todo->at[--todo->count], inner = nests[block].loop;

		while (inner && nests[inner - 1].outer)
			inner = nests[inner - 1].outer;
		if (inner == header + 1)
			continue;
		*(inner ? &nests[inner - 1].outer : &nests[block].loop) = header + 1;
		add_preds(fn, &fn->blocks.at[header], inner ? inner - 1 : block, todo);
	}
}

struct dt_nest *dt_function__find_nests(const struct dt_function *fn)
{
	struct dt_nest *nests = dt_zalloc(fn->blocks.count, sizeof(*nests));
	DT_SCOPED dt_indexes todo = { 0 };

	for (size_t i = fn->order.count; i--;)
		find_loop(fn, fn->order.at[i], nests, &todo);
	return nests;
}
