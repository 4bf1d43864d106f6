// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/decoded-pointers.h"

#include "track/infer/facts.h"

/* A tag is in the low bits, or above those of an address. */
#define TAG_BITS 0xffff80000000000f

/* Whether the inlined call has only moves and the mask, and so returns what that leaves. */
static bool only_masks(struct dt_function *fn, u32 scope, u32 mask)
{
	const struct dt_range *ranges;

	for (u32 n = dt_locals__scope_code(fn->locals, scope, &ranges); n--;) {
		for (u32 i = dt_function__insn_from(fn, ranges[n].start);
		     i < dt_function__insn_from(fn, ranges[n].end); i++) {
			const struct dt_insn *insn = &fn->program.insns.at[i];

			if (i > mask || insn->flow != DT_FLOW_NEXT)
				return false;
		}
	}
	return true;
}

void dt_function__add_decoded_pointers(struct dt_function *fn)
{
	for (u32 i = 0; i < fn->nodes.count && fn->locals->scopes.count > 1; i++) {
		const struct dt_node *node = dt_function__node(fn, i);
		struct dt_type *result;
		u32 scope = 0;

		if (node->kind != DT_NODE_AND || ~(u64)node->imm & ~(u64)TAG_BITS)
			continue;
		for (u32 inner;
		     (inner = dt_locals__scope_in(fn->locals, scope,
						  fn->program.insns.at[node->where].address));)
			scope = inner;
		result =
			scope ? dt_type__pointee_at(dt_locals__result(fn->locals, scope), 0) : NULL;
		if (result && dt_type__is_aggregate(result) && only_masks(fn, scope, node->where))
			dt_function__add_fact(fn, (struct dt_ref){ i, 0 },
					      dt_fact__at(node->where, DT_FROM_RETURNING, result,
							  DT_BY(DECODED)));
	}
}
