// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Names every value, by running the blocks in order until no state changes. A block starts with
 * what all paths into it agree on; where they differ it gets a PHI node. The first pass leaves out
 * paths that come back from below, so a loop gets PHIs only for what it changes.
 */
#include "track/flow/values.h"

#include "track/flow/nulls.h"

/* After this many passes a PHI stays one, which makes the rest converge. */
#define OPTIMISTIC_PASSES 6
/* Real code settles in under ten. This bounds the time for code that does not. */
#define MAX_PASSES 200

void dt_function__root_state(struct dt_function *fn, const struct dt_block *block,
			     struct dt_ref *state)
{
	const struct dt_arch *arch = fn->arch;

	memset(state, 0, fn->width * sizeof(*state));
	if (fn->convention->self)
		state[fn->convention->self] = (struct dt_ref){ DT_NODE_CURRENT, 0 };
	if (fn->program.insns.at[block->first].address != fn->entry) {
		state[arch->sp] = fn->body_sp;
		state[arch->fp] = fn->body_fp;
		return;
	}
	for (u32 i = 0; i < DT_ARG_REGISTERS; i++) {
		u8 reg = dt_convention__register(fn->convention, i);

		if (reg != DT_NO_REG)
			state[reg] = dt_ref__entry(fn, reg);
	}
	state[arch->sp] = (struct dt_ref){ DT_NODE_CFA, -arch->entry_cfa };
}

u32 dt_node__count_inputs(const struct dt_function *fn, const struct dt_node *node)
{
	return node->kind == DT_NODE_SELECT ?
		       2 :
		       fn->blocks.at[node->a].nr_preds + fn->blocks.at[node->a].is_root;
}

struct dt_ref dt_node__input(const struct dt_function *fn, const struct dt_node *node, u32 nth,
			     u32 *at)
{
	const struct dt_block *block;
	u32 pred;

	*at = node->where;
	if (node->kind == DT_NODE_SELECT)
		return dt_function__value_if_selected(fn, node, nth);
	block = &fn->blocks.at[node->a];
	if (nth == block->nr_preds)
		return node->inputs[0]; /* from the caller */
	pred = fn->preds[block->first_pred + nth];
	*at = fn->blocks.at[pred].end - 1;
	return dt_function__value_on_edge(fn, dt_function__exit_state(fn, pred)[node->b], pred,
					  node->a);
}

u32 dt_node__count_operands(const struct dt_function *fn, const struct dt_node *node)
{
	return dt_node__is_merge(node)	 ? dt_node__count_inputs(fn, node) :
	       node->kind >= DT_NODE_SUM ? 2 :
					   0;
}

u32 dt_node__operand(const struct dt_function *fn, const struct dt_node *node, u32 nth)
{
	u32 at;

	if (dt_node__is_merge(node))
		return dt_node__input(fn, node, nth, &at).node;
	if (node->kind == DT_NODE_RESULT)
		return nth ? fn->calls.at[node->a].args[0].node : fn->calls.at[node->a].target.node;
	if (node->kind == DT_NODE_SUM || node->kind == DT_NODE_NARROW)
		return nth ? node->b : node->a;
	return node->inputs[nth].node;
}

struct merger {
	struct dt_function *fn;
	bool *has_run;
	struct dt_ref *state, *root;
	bool *differs;
	bool is_sticky;
};

static bool is_phi_of(const struct dt_function *fn, struct dt_ref ref, u32 block, u32 location)
{
	const struct dt_node *node = dt_function__node(fn, ref.node);

	return node->kind == DT_NODE_PHI && node->a == block && node->b == location && !ref.offset;
}

/*
 * Paths differ in their stack pointer after alloca, in a loop that probes the stack, and after a
 * call that we did not know never returns. Only the last leaves the frame where it was.
 */
static struct dt_ref merge_stack_pointer(struct merger *m, const struct dt_block *block)
{
	struct dt_function *fn = m->fn;
	struct dt_ref agreed = DT_NO_REF;

	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i], last = fn->blocks.at[pred].end - 1;
		struct dt_ref sp = dt_function__exit_state(fn, pred)[fn->arch->sp];

		while (last > fn->blocks.at[pred].first &&
		       fn->program.insns.at[last].flags & DT_PADDING)
			last--;
		if (!m->has_run[pred] || (fn->program.insns.at[last].flow == DT_FLOW_CALL &&
					  !dt_ref__equal(sp, fn->body_sp)))
			continue;
		if (agreed.node && !dt_ref__equal(agreed, sp))
			return dt_ref__intern(
				fn, (struct dt_node_key){ DT_NODE_FRAME, block->first, 1, 0, 0 });
		agreed = sp;
	}
	return agreed.node ? agreed : fn->body_sp;
}

static void merge_path(struct merger *m, u32 index, const struct dt_ref *path)
{
	for (u32 i = 0; i < m->fn->width; i++) {
		if (dt_ref__equal(m->state[i], path[i]) || !m->state[i].node)
			continue;
		if (!path[i].node)
			m->state[i] = DT_NO_REF;
		else if (is_phi_of(m->fn, m->state[i], index, i))
			m->state[i] = path[i];
		else if (!is_phi_of(m->fn, path[i], index, i))
			m->differs[i] = true;
	}
}

static void merge(struct merger *m, u32 index)
{
	struct dt_function *fn = m->fn;
	const struct dt_block *block = &fn->blocks.at[index];
	const struct dt_ref *before = dt_function__entry_state(fn, index);
	u32 paths = block->is_root;

	memset(m->differs, 0, fn->width);
	if (block->is_root) {
		dt_function__root_state(fn, block, m->root);
		memcpy(m->state, m->root, fn->width * sizeof(*m->state));
	}
	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i];

		if (m->has_run[pred] && paths++)
			merge_path(m, index, dt_function__exit_state(fn, pred));
		else if (m->has_run[pred])
			memcpy(m->state, dt_function__exit_state(fn, pred),
			       fn->width * sizeof(*m->state));
	}
	for (u32 i = 0; paths > 1 && i < fn->width; i++) {
		if (m->is_sticky && !before[i].node && i != fn->arch->sp)
			m->state[i] = DT_NO_REF;
		if (!m->state[i].node ||
		    !(m->differs[i] || (m->is_sticky && is_phi_of(fn, before[i], index, i))))
			continue;
		if (i == fn->arch->sp)
			m->state[i] = merge_stack_pointer(m, block);
		else if (is_phi_of(fn, before[i], index, i))
			m->state[i] = before[i];
		else
			m->state[i] = dt_ref__intern(
				fn, (struct dt_node_key){ DT_NODE_PHI, block->first, index, i, 0 });
		if (block->is_root)
			dt_function__node(fn, m->state[i].node)->inputs[0] = m->root[i];
	}
}

/* Returns whether the state at its end changed. */
static bool run_block(struct merger *m, u32 index)
{
	struct dt_function *fn = m->fn;
	struct dt_machine machine = { .fn = fn, .state = m->state };
	struct dt_ref *entry = dt_function__entry_state(fn, index),
		      *exit = dt_function__exit_state(fn, index);
	size_t size = fn->width * sizeof(*entry);

	merge(m, index);
	if (m->has_run[index] && !memcmp(entry, m->state, size))
		return false;
	memcpy(entry, m->state, size);
	for (u32 i = fn->blocks.at[index].first; i < fn->blocks.at[index].end; i++) {
		dt_machine__prepare(&machine, i);
		dt_machine__execute(&machine, i);
	}
	if (m->has_run[index] && !memcmp(exit, m->state, size))
		return false;
	memcpy(exit, m->state, size);
	m->has_run[index] = true;
	return true;
}

bool dt_function__name_values(struct dt_function *fn)
{
	struct merger m = {
		.fn = fn,
		.has_run = dt_arena__alloc(&fn->arena, fn->blocks.count, sizeof(bool)),
		.state = dt_arena__alloc(&fn->arena, fn->width, sizeof(*m.state)),
		.root = dt_arena__alloc(&fn->arena, fn->width, sizeof(*m.root)),
		.differs = dt_arena__alloc(&fn->arena, fn->width, sizeof(bool)),
	};
	bool *is_stale = dt_arena__alloc(&fn->arena, fn->blocks.count, sizeof(bool)), again = true;

	fn->entries = dt_zalloc(fn->blocks.count * fn->width, sizeof(*fn->entries));
	fn->exits = dt_realloc(fn->exits, fn->blocks.count * fn->width, sizeof(*fn->exits));
	for (int pass = 0; again && pass < MAX_PASSES; pass++) {
		m.is_sticky = pass >= OPTIMISTIC_PASSES;
		again = false;
		dt_vec_for_each(index, &fn->order) {
			const struct dt_block *block = &fn->blocks.at[*index];

			if (pass && !is_stale[*index])
				continue;
			is_stale[*index] = false;
			if (!run_block(&m, *index))
				continue;
			for (u32 i = 0; i < block->nr_succs; i++) {
				u32 next = fn->succs[block->first_succ + i];

				is_stale[next] = true;
				again |= fn->blocks.at[next].rank <= block->rank;
			}
		}
	}
	return !again;
}
