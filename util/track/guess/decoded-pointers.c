// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/decoded-pointers.h"

#include "track/infer/facts.h"

#include "track/infer/gather.h"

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

static bool has_struct(const struct dt_function *fn, u32 index, u32 insn)
{
	struct dt_pointers found;

	dt_function__gather_but_globals(fn, (struct dt_ref){ index, 0 }, insn, &found);
	for (u32 i = 0; i < found.count; i++) {
		if (dt_type__is_aggregate(dt_type__element(found.at[i].type)))
			return true;
	}
	return found.is_frame;
}

/* Whether an object that starts here has a field at each access to the node from `first` on. */
static bool suits_accesses(const struct dt_function *fn, struct dt_ref start, struct dt_type *type,
			   u32 first)
{
	bool is_touched = false;

	for (u32 i = 0; i < fn->program.insns.count; i++) {
		struct dt_touch touch = dt_insn__touch(&fn->program.insns.at[i]);
		enum dt_fit fit;

		if (fn->refs[i].address.node != start.node ||
		    !dt_function__comes_first(fn, first, i))
			continue;
		fit = dt_type__fit(type, (s64)fn->refs[i].address.offset - start.offset, touch);
		if (fit < DT_FIT_SIZE && (fit != DT_FIT_SPAN || touch.size <= DT_POINTER_SIZE))
			return false;
		is_touched = true;
	}
	return is_touched;
}

/* The one tag that the value can have, if it leads to the type; else -1. */
static int find_tag(const struct dt_function *fn, struct dt_ref value, struct dt_type *type,
		    u32 first)
{
	int found = -1;

	for (int tag = 0; tag < DT_LOW_TAGS && type && dt_type__is_aggregate(type); tag++) {
		if (!suits_accesses(fn, (struct dt_ref){ value.node, value.offset - tag }, type,
				    first))
			continue;
		if (found >= 0)
			return -1;
		found = tag;
	}
	return found;
}

static void add_untagged(struct dt_function *fn, struct dt_ref value, struct dt_type *type,
			 u32 insn, dt_rules rules)
{
	int tag = find_tag(fn, value, type, insn);

	if (tag >= 0)
		dt_function__add_fact(fn, (struct dt_ref){ value.node, value.offset - tag },
				      dt_fact__at(insn, DT_FROM_RETURNING, type, rules));
}

static struct dt_type *result_of(const struct dt_function *fn, u32 scope)
{
	return scope ? dt_type__pointee_at(dt_locals__result(fn->locals, scope), 0) : NULL;
}

/* The outermost inlined call that has the instruction which last set the register, and not the
 * access. */
static u32 maker_of(const struct dt_function *fn, u32 insn, u8 reg)
{
	const struct dt_insn *insns = fn->program.insns.at;
	u32 writer = insn, scope = 0, inner;

	do {
		if (reg >= DT_REGS || writer-- == dt_function__block_of(fn, insn)->first)
			return 0;
	} while (!dt_function__write_of(fn, writer, reg));
	while ((inner = dt_locals__scope_in(fn->locals, scope, insns[writer].address)) &&
	       inner == dt_locals__scope_in(fn->locals, scope, insns[insn].address))
		scope = inner;
	return inner;
}

/* As in `(struct shape *)(heap->base + handle)`. */
static void try_compressed(struct dt_function *fn, u32 insn)
{
	const struct dt_sum *memory = &fn->program.insns.at[insn].memory;
	struct dt_ref start = { fn->refs[insn].address.node, 0 };
	struct dt_type *type;

	if (has_struct(fn, start.node, insn))
		return;
	type = result_of(fn, maker_of(fn, insn, memory->index));
	type = type ? type : result_of(fn, maker_of(fn, insn, memory->base));
	if (type && dt_type__is_aggregate(type) && suits_accesses(fn, start, type, insn))
		dt_function__add_fact(fn, start,
				      dt_fact__at(insn, DT_FROM_RETURNING, type, DT_BY(DECODED)));
}

/* A word is read at an odd distance, as in 5(%rdi), and just one struct of the function explains
 * that. */
static void try_odd_access(struct dt_function *fn, u32 insn)
{
	struct dt_ref value = { fn->refs[insn].address.node, 0 };
	struct dt_type *found = NULL;
	struct dt_pointers declared;

	dt_function__gather_but_globals(fn, value, insn, &declared);
	dt_vec_for_each(type, dt_locals__pointees(fn->locals)) {
		if (find_tag(fn, value, *type, insn) <= 0)
			continue;
		if (found)
			return;
		found = *type;
	}
	if (!found || declared.count > 1 || declared.is_void || declared.is_frame)
		return;
	if (!declared.count ?
		    !dt_locals__locates_pointer_to(fn->locals, found) :
		    dt_type__same(declared.at->type, found) && !dt_type__leads_to(found, found))
		add_untagged(fn, value, found, insn, DT_BY(TAG));
}

void dt_function__add_folded_decodings(struct dt_function *fn)
{
	dt_vec_for_each(encoded, &fn->encoded) {
		const struct dt_node *node = dt_function__node(fn, encoded->value.node);

		if (node->kind > DT_NODE_FRAME && node->is_needed && !node->nr_pointers &&
		    dt_abs(encoded->value.offset) < DT_LOWEST_ADDRESS)
			add_untagged(fn, encoded->value, result_of(fn, encoded->scope),
				     encoded->insn, DT_BY(DECODED));
	}
	for (u32 i = 0; i < fn->program.insns.count && fn->locals->declared.count; i++) {
		const struct dt_node *node = dt_function__node(fn, fn->refs[i].address.node);

		if (node->kind == DT_NODE_SUM && node->imm == 1 && !node->facts &&
		    fn->locals->scopes.count > 1 &&
		    (dt_function__node(fn, node->a)->kind == DT_NODE_NARROW ||
		     dt_function__node(fn, node->b)->kind == DT_NODE_NARROW ||
		     dt_function__node(fn, node->a)->kind == DT_NODE_OPAQUE ||
		     dt_function__node(fn, node->b)->kind == DT_NODE_OPAQUE))
			try_compressed(fn, i);
		else if (node->kind > DT_NODE_FRAME && node->kind != DT_NODE_SUM &&
			 fn->program.insns.at[i].size == DT_POINTER_SIZE &&
			 fn->refs[i].address.offset % 4)
			try_odd_access(fn, i);
	}
}
