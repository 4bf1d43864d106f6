// SPDX-License-Identifier: GPL-2.0-or-later
/* Cuts a function into basic blocks, and links them. */
#include "track/flow/function.h"

#include "object/landing-pads.h"

/* Bounds the memory for one function. One that has more gets no types. */
#define MAX_EDGES (4 << 20)
/* Jumps that share a larger table go through the first one: fewer edges, but values merge there. */
#define FEW_TARGETS 16

struct edge {
	u32 from, to; /* instructions */
};

struct table_case {
	u32 target, entry, load;
};

struct builder {
	DT_VEC(struct table_case) cases;
	struct dt_function *fn;
	DT_VEC(struct edge) edges;
	bool *is_target, *ends_block;
	struct dt_map hubs; /* the first jump to each set of targets */
};

static void add_edge(struct builder *b, u32 from, u32 to)
{
	if (from == DT_NONE || to == DT_NONE)
		return;
	dt_vec__add(&b->edges, (struct edge){ from, to });
	b->is_target[to] = b->ends_block[from] = true;
}

static void add_direct_edges(struct builder *b, u32 from, u64 target)
{
	const struct dt_function *fn = b->fn;
	u32 to = dt_function__insn_at(fn, target);
	struct dt_cursor code;
	u64 targets[2];

	if (to != DT_NONE || !fn->object->is_kernel || !fn->arch->feature_test) {
		add_edge(b, from, to);
		return;
	}
	code = dt_object__bytes(fn->object, target);
	if (dt_cursor__left(&code) >= 18) {
		u8 bytes[32] = { 0 };

		memcpy(bytes, code.at, DT_MIN(sizeof(bytes), dt_cursor__left(&code)));
		for (int i = 0; i < 2 && fn->arch->feature_test(bytes, target, targets); i++)
			add_edge(b, from, dt_function__insn_at(fn, targets[i]));
	}
}

/*
 * In an interpreter, each of n handlers ends in a jump to any of the n. Sending all those jumps
 * through the first one leaves the same paths with 2n edges.
 */
static void add_table_edges(struct builder *b, u32 jump, const dt_indexes *targets)
{
	const struct dt_insn *insns = b->fn->program.insns.at, *hub;
	u64 key = 0;

	dt_vec_for_each(target, targets)
		key = dt_hash_mix(key, *target);
	hub = targets->count > FEW_TARGETS ? dt_map__get(&b->hubs, key) : NULL;
	if (hub) {
		add_edge(b, jump, (u32)(hub - insns));
		return;
	}
	dt_map__set(&b->hubs, key, (void *)&insns[jump]);
	dt_vec_for_each(target, targets)
		add_edge(b, jump, *target);
}

static void add_jump_edges(struct builder *b)
{
	struct dt_function *fn = b->fn;
	DT_SCOPED dt_indexes targets = { 0 };
	u32 load;

	for (u32 i = 0; i < fn->program.insns.count && b->edges.count < MAX_EDGES; i++) {
		const struct dt_insn *insn = &fn->program.insns.at[i];

		if (insn->flow != DT_FLOW_JUMP && insn->flow != DT_FLOW_BRANCH)
			continue;
		if (!(insn->flags & DT_INDIRECT)) {
			add_direct_edges(b, i, insn->target);
			continue;
		}
		targets.count = 0;
		load = dt_function__jump_targets(fn, i, &targets);
		for (u32 n = 0; load != DT_NONE && n < targets.count && b->cases.count < MAX_EDGES;
		     n++)
			dt_vec__add(&b->cases, (struct table_case){ targets.at[n], n, load });
		add_table_edges(b, i, &targets);
	}
}

static void add_hidden_edges(struct builder *b, const struct dt_range *range)
{
	const struct dt_function *fn = b->fn;
	const struct dt_object *object = fn->object;
	DT_SCOPED dt_landing_pads pads = { 0 };

	for (size_t i = dt_vec__count_up_to(&object->hidden_edges, range->start - 1);
	     i < object->hidden_edges.count && object->hidden_edges.at[i].from < range->end; i++)
		add_edge(b, dt_function__insn_at(fn, object->hidden_edges.at[i].from),
			 dt_function__insn_at(fn, object->hidden_edges.at[i].to));
	dt_object__landing_pads(object, range->start, &pads);
	dt_vec_for_each(pad, &pads) {
		u32 end = dt_function__insn_from(fn, pad->end);

		for (u32 i = dt_function__insn_from(fn, pad->start);
		     i < end && b->edges.count < MAX_EDGES; i++) {
			if (fn->program.insns.at[i].flow == DT_FLOW_CALL)
				add_edge(b, i, dt_function__insn_at(fn, pad->pad));
		}
	}
}

static bool falls_through(const struct builder *b, u32 i)
{
	const struct dt_function *fn = b->fn;
	const struct dt_insn *insn = &fn->program.insns.at[i];

	if (i + 1 == fn->program.insns.count || insn[1].address != insn->address + insn->length ||
	    insn[1].address == fn->entry)
		return false;
	switch (insn->flow) {
	case DT_FLOW_CALL:
		return !fn->calls.at[fn->refs[i].call].is_final;
	case DT_FLOW_TRAP:
		/* A WARN goes on and a BUG does not. Code that nothing else reaches follows a WARN.
		 */
		while (i + 2 < fn->program.insns.count && !b->is_target[i + 1] &&
		       fn->program.insns.at[i + 1].flags & DT_PADDING)
			i++;
		return !(insn->flags & DT_PADDING) && !b->is_target[i + 1];
	default:
		return insn->flow == DT_FLOW_NEXT || insn->flow == DT_FLOW_BRANCH;
	}
}

static void cut_blocks(struct builder *b)
{
	struct dt_function *fn = b->fn;
	bool is_reached = true;

	for (u32 i = 0, first = 0; i < fn->program.insns.count; i++) {
		const struct dt_insn *insn = &fn->program.insns.at[i];
		bool goes_on = falls_through(b, i), is_filler;

		is_reached |= b->is_target[i] || insn->address == fn->entry;
		/* Padding after a jump must not count as a way into the code after it. */
		is_filler = !is_reached && insn->flags & DT_PADDING;
		is_reached = goes_on && !is_filler;
		fn->refs[i].block = (u32)fn->blocks.count;
		if (is_reached && !b->ends_block[i] && !b->is_target[i + 1])
			continue;
		if (is_reached)
			dt_vec__add(&b->edges, (struct edge){ i, i + 1 });
		dt_vec__add(&fn->blocks,
			    (struct dt_block){ .first = first, .end = i + 1, .rank = DT_NONE });
		first = i + 1;
	}
}

static void link_blocks(struct builder *b)
{
	struct dt_function *fn = b->fn;
	u32 preds = 0, succs = 0;

	dt_vec_for_each(edge, &b->edges) {
		dt_function__block_of(fn, edge->from)->nr_succs++;
		dt_function__block_of(fn, edge->to)->nr_preds++;
	}
	dt_vec_for_each(block, &fn->blocks) {
		block->first_pred = preds;
		block->first_succ = succs;
		preds += block->nr_preds;
		succs += block->nr_succs;
		block->nr_preds = block->nr_succs = 0;
	}
	fn->preds = dt_arena__alloc(&fn->arena, preds, sizeof(*fn->preds));
	fn->succs = dt_arena__alloc(&fn->arena, succs, sizeof(*fn->succs));
	dt_vec_for_each(edge, &b->edges) {
		struct dt_block *from = dt_function__block_of(fn, edge->from);
		struct dt_block *to = dt_function__block_of(fn, edge->to);

		/* A jump table names a target many times. */
		if (to->nr_preds &&
		    fn->preds[to->first_pred + to->nr_preds - 1] == fn->refs[edge->from].block)
			continue;
		fn->succs[from->first_succ + from->nr_succs++] = fn->refs[edge->to].block;
		fn->preds[to->first_pred + to->nr_preds++] = fn->refs[edge->from].block;
	}
}

static void note_cases(const struct builder *b)
{
	dt_vec_for_each(known, &b->cases) {
		struct dt_block *block = dt_function__block_of(b->fn, known->target);

		block->table_entry = block->table_load ? 0 : known->entry + 1;
		block->table_load = known->load + 1;
		b->fn->refs[known->load].is_table = true;
	}
}

bool dt_function__build_cfg(struct dt_function *fn)
{
	struct builder b = {
		.fn = fn,
		.is_target = dt_arena__alloc(&fn->arena, fn->program.insns.count + 1, sizeof(bool)),
		.ends_block = dt_arena__alloc(&fn->arena, fn->program.insns.count, sizeof(bool)),
	};
	bool is_whole;

	add_jump_edges(&b);
	dt_vec_for_each(range, &fn->ranges)
		add_hidden_edges(&b, range);
	is_whole = b.edges.count < MAX_EDGES;
	if (is_whole) {
		cut_blocks(&b);
		link_blocks(&b);
		note_cases(&b);
	}
	dt_vec__free(&b.cases);
	dt_vec__free(&b.edges);
	dt_map__free(&b.hubs);
	return is_whole;
}
