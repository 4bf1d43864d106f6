// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * One quick run over the function with registers only, to learn the layout of its stack frame:
 * which words are worth tracking as slots, and which of them other code may change.
 */
#include "track/flow/location.h"
#include "track/flow/values.h"

#define WORD 8
/* Each block keeps a state for each. A value that is spilled to a further one loses its type. */
#define MAX_SLOTS 256
/* The states of all blocks together hold at most this many slots. */
#define MAX_SLOT_STATES (8 << 20)
/* How far an object is taken to reach when its address is taken and no variable is known there. */
#define UNNAMED_OBJECT_SIZE 32

enum {
	LOADED = 1,
	STORED = 2,
	ADDRESSED = 4
};

struct use {
	u64 key;
	u32 how;
};

struct vote {
	u64 key;
	struct dt_ref sp;
	u32 weight;
};

struct scan {
	struct dt_function *fn;
	struct dt_machine machine;
	const struct dt_insn *insn;
	DT_VEC(struct use) uses;
	DT_VEC(struct dt_range) objects; /* in slot keys */
	struct dt_table votes;
};

static void vote_for_stack_pointer(struct scan *s, u32 weight)
{
	struct dt_ref sp = s->machine.state[s->fn->arch->sp];
	u64 key = dt_slot_key(sp);
	struct vote *vote = dt_table__findnew(&s->votes, &key);

	vote->sp = sp;
	vote->weight += weight;
}

static void observe(void *context, const struct dt_op *op, struct dt_ref sum)
{
	struct scan *s = context;
	struct dt_function *fn = s->fn;
	u32 how = op->kind == DT_OP_LOAD ? LOADED : op->kind == DT_OP_STORE ? STORED : ADDRESSED;

	if (!dt_ref__is_frame(fn, sum) || (how == ADDRESSED && op->reg == fn->arch->sp))
		return;
	if (how == ADDRESSED && op->reg == fn->arch->fp && !fn->body_fp.node &&
	    op->sum.base == fn->arch->sp) {
		fn->body_fp = sum;
		/* A frame pointer points at its own saved value; else it is a register like others.
		 */
		if (s->uses.count && dt_vec__last(&s->uses)->key - dt_slot_key(sum) <= WORD)
			return;
	}
	if (op->sum.base == fn->arch->sp && !(s->insn->flags & DT_STACK))
		vote_for_stack_pointer(s, 4);
	if (how == ADDRESSED || op->size >= WORD)
		dt_vec__add(&s->uses, (struct use){ dt_slot_key(sum), how });
}

/* Any earlier path will do, but one from code that nothing reaches does not know the frame. */
static const struct dt_ref *best_way_in(const struct dt_function *fn, const struct dt_block *block)
{
	const struct dt_ref *best = NULL;

	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i];
		const struct dt_ref *state = dt_function__exit_state(fn, pred);

		if (fn->blocks.at[pred].rank < block->rank &&
		    (!best || (best[fn->arch->sp].node != DT_NODE_CFA && state[fn->arch->sp].node)))
			best = state;
	}
	return best;
}

static void run_once(struct scan *s)
{
	struct dt_function *fn = s->fn;

	fn->exits = dt_realloc(NULL, fn->blocks.count * fn->width, sizeof(*fn->exits));
	dt_vec_for_each(index, &fn->order) {
		const struct dt_block *block = &fn->blocks.at[*index];
		const struct dt_ref *way_in;

		s->machine.state = dt_function__exit_state(fn, *index);
		way_in = block->is_root ? NULL : best_way_in(fn, block);
		if (!way_in)
			dt_function__root_state(fn, block, s->machine.state);
		else
			memcpy(s->machine.state, way_in, fn->width * sizeof(*fn->exits));
		for (u32 i = block->first; i < block->end; i++) {
			s->insn = &fn->program.insns.at[i];
			if (s->insn->flow == DT_FLOW_CALL &&
			    fn->calls.at[fn->refs[i].call].clobbers)
				vote_for_stack_pointer(s, 1);
			dt_machine__execute(&s->machine, i);
		}
	}
}

static void elect_stack_pointer(struct scan *s)
{
	u32 best = 0;

	s->fn->body_sp = (struct dt_ref){ DT_NODE_CFA, -s->fn->arch->entry_cfa };
	for (size_t i = 0; i < s->votes.count; i++) {
		const struct vote *vote = dt_table__at(&s->votes, i);

		if (vote->weight > best && vote->sp.node) {
			best = vote->weight;
			s->fn->body_sp = vote->sp;
		}
	}
}

static void find_objects(struct scan *s)
{
	struct dt_function *fn = s->fn;
	struct dt_ref address;

	dt_vec_for_each(span, &fn->location_ranges) {
		const struct dt_location *location = span->location;
		u64 size = dt_type__size(dt_function__variable(fn, location->variable)->type);

		if (dt_location__is_home(fn, location, &address))
			dt_vec__add(&s->objects,
				    (struct dt_range){ dt_slot_key(address),
						       dt_slot_key(address) +
							       DT_MIN(size, INT32_MAX) });
	}
	dt_vec__sort_by_key(&s->objects);
	/* Variables of different scopes share bytes. */
	for (size_t i = 1; i < s->objects.count; i++) {
		struct dt_range *object = &s->objects.at[i];

		if (object->start < object[-1].end)
			*object = (struct dt_range){ object[-1].start,
						     DT_MAX(object->end, object[-1].end) };
	}
}

static void choose_slots(struct scan *s)
{
	struct dt_function *fn = s->fn;
	size_t most = DT_MIN(MAX_SLOTS, MAX_SLOT_STATES / fn->blocks.count);
	u64 last_addressed = 0;
	u32 how = 0;

	dt_vec__sort_by_key(&s->uses);
	dt_vec_for_each(use, &s->uses) {
		size_t at = dt_vec__count_up_to(&s->objects, use->key);
		const struct dt_range *object =
			at && use->key < s->objects.at[at - 1].end ? &s->objects.at[at - 1] : NULL;

		how |= use->how;
		if (use != dt_vec__last(&s->uses) && use[1].key == use->key)
			continue;
		if (how & ADDRESSED)
			last_addressed = object ? object->end :
					 dt_function__knows_variables(fn) ?
						  use->key + UNNAMED_OBJECT_SIZE :
						  UINT64_MAX;
		if (how & ADDRESSED)
			fn->lowest_object = DT_MIN(fn->lowest_object, use->key);
		if (how & LOADED && how & STORED && fn->slots.count < most)
			dt_vec__add(&fn->slots,
				    (struct dt_stack_slot){ use->key, object != NULL,
							    use->key < last_addressed });
		how = 0;
	}
}

void dt_function__scan_frame(struct dt_function *fn)
{
	struct scan s = { .fn = fn, .votes = DT_TABLE(struct vote, u64) };

	s.machine = (struct dt_machine){ .fn = fn, .observe = observe, .context = &s };
	fn->width = DT_REGS;
	fn->lowest_object = UINT64_MAX;
	dt_function__add_fixed_nodes(fn);
	run_once(&s);
	elect_stack_pointer(&s);
	find_objects(&s);
	choose_slots(&s);
	fn->width += (u32)fn->slots.count;
	dt_vec__free(&s.uses);
	dt_vec__free(&s.objects);
	dt_table__free(&s.votes);
}
