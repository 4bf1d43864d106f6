// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * How early a loop knows an address. Nodes follow only words and sums, and an index is seldom that:
 *
 *	movslq (%rsi,%rax,4),%rdx	is no node
 *	shr    %rdx
 *	mov    (%rdi,%rdx,8),%rcx
 *
 * So where a node is opaque, this goes back through the instructions that set its register.
 */
#include "track/flow/address-expr.h"
#include "track/flow/surroundings.h"
#include "track/flow/values.h"

/* How many definitions and blocks are looked at for one question. */
#define BUDGET 96
#define MAX_VARIABLES 8
/* In instructions, within one block. */
#define MAX_DISTANCE 64

struct search {
	const struct dt_function *fn;
	const struct dt_nest *nests;
	u32 loop;
	int budget;
	u32 variables[MAX_VARIABLES], nr_variables; /* of the loop, that are being looked into */
};

static const struct dt_found_origin outside = { DT_ORIGIN_CALLER, DT_NONE, 0 };

static struct dt_found_origin origin_of(struct search *s, u32 index);

static struct dt_found_origin computed_at(u32 insn)
{
	return (struct dt_found_origin){ DT_ORIGIN_COMPUTED, insn, 0 };
}

static struct dt_found_origin later_of(struct dt_found_origin a, struct dt_found_origin b)
{
	struct dt_found_origin later = b.origin > a.origin ? b : a;

	later.variables = a.variables | b.variables;
	return later;
}

/* A variable that something is added to is a counter. */
static struct dt_found_origin moved(struct dt_found_origin found, bool is_moved)
{
	if (is_moved && found.variables)
		found.origin = DT_MAX(found.origin, DT_ORIGIN_COUNTER);
	return found;
}

/* One that is multiplied in each pass is none, as the index in a heap. */
static struct dt_found_origin origin_of_sum(struct dt_found_origin a, struct dt_found_origin b,
					    s64 scale)
{
	struct dt_found_origin sum = later_of(a, b);

	return b.variables && (a.variables || scale != 1) ? later_of(sum, computed_at(DT_NONE)) :
							    sum;
}

static struct dt_found_origin origin_of_load(struct search *s, u32 insn)
{
	struct dt_found_origin address = origin_of(s, s->fn->refs[insn].address.node);

	if (address.variables)
		return (struct dt_found_origin){ DT_ORIGIN_CARRIED, insn, address.variables };
	if (address.origin == DT_ORIGIN_COUNTER)
		return (struct dt_found_origin){ DT_ORIGIN_AHEAD, insn, 0 };
	/* A counter may be kept in memory, as in queue[head++]. */
	if (address.origin == DT_ORIGIN_CALLER && dt_function__updates(s->fn, insn))
		return (struct dt_found_origin){ DT_ORIGIN_COUNTER, insn, 0 };
	return address;
}

static u8 bit_of_variable(const struct search *s, u32 variable)
{
	for (u32 i = 0; i < s->nr_variables; i++) {
		if (s->variables[i] == variable)
			return (u8)(1 << i);
	}
	return 0;
}

static struct dt_found_origin leave_variable(struct search *s, struct dt_found_origin found)
{
	found.variables &= ~(1 << --s->nr_variables);
	return found;
}

static struct dt_found_origin origin_in_register(struct search *s, u32 block, u32 end, u8 reg);

/* A register with no node at the loop's start is a variable too. */
static struct dt_found_origin origin_at_header(struct search *s, u8 reg)
{
	const struct dt_block *header = &s->fn->blocks.at[s->loop - 1];
	struct dt_found_origin found = outside;

	if (bit_of_variable(s, DT_NONE - reg))
		return (struct dt_found_origin){ DT_ORIGIN_CALLER, DT_NONE,
						 bit_of_variable(s, DT_NONE - reg) };
	if (s->nr_variables == MAX_VARIABLES)
		return computed_at(header->first);
	s->variables[s->nr_variables++] = DT_NONE - reg;
	for (u32 i = 0; i < header->nr_preds; i++) {
		u32 pred = s->fn->preds[header->first_pred + i];

		found = later_of(found,
				 origin_in_register(s, pred, s->fn->blocks.at[pred].end, reg));
	}
	return leave_variable(s, found);
}

/* An operation that is not followed is taken to have its target among its operands. */
static struct dt_found_origin origin_of_op(struct search *s, u32 insn, const struct dt_op *op)
{
	u32 block = s->fn->refs[insn].block;
	struct dt_found_origin found;

	if (s->fn->program.insns.at[insn].flags & DT_READS && op->kind != DT_OP_SET)
		return origin_of_load(s, insn);
	if (op->kind != DT_OP_CLOBBER)
		return moved(origin_of_sum(origin_in_register(s, block, insn, op->sum.base),
					   origin_in_register(s, block, insn, op->sum.index),
					   op->kind == DT_OP_SELECT ? 1 : op->sum.scale),
			     op->sum.offset || op->sum.index != DT_NO_REG);
	found = origin_in_register(s, block, insn, op->reg);
	return found.variables || found.origin == DT_ORIGIN_CALLER ?
		       later_of(found, computed_at(insn)) :
		       found;
}

static struct dt_found_origin origin_in_register(struct search *s, u32 index, u32 end, u8 reg)
{
	const struct dt_function *fn = s->fn;
	const struct dt_block *block = &fn->blocks.at[index];
	struct dt_found_origin found = outside;

	if (reg >= DT_SCRATCH || !dt_nest__holds(s->nests, s->loop, index))
		return outside;
	if (--s->budget < 0)
		return computed_at(DT_NONE);
	for (u32 i = end; i-- > block->first;) {
		const struct dt_op *op = dt_function__write_of(fn, i, reg);

		if (end - i > MAX_DISTANCE || (fn->refs[i].call != DT_NONE &&
					       fn->calls.at[fn->refs[i].call].clobbers >> reg & 1))
			return computed_at(i);
		if (op && op->kind == DT_OP_LOAD && dt_function__word_moved(fn, i).node)
			return origin_of(s, dt_function__word_moved(fn, i).node);
		if (op)
			return origin_of_op(s, i, op);
	}
	if (dt_function__entry_state(fn, index)[reg].node)
		return origin_of(s, dt_function__entry_state(fn, index)[reg].node);
	if (index + 1 == s->loop)
		return origin_at_header(s, reg);
	for (u32 i = 0; i < block->nr_preds; i++) {
		u32 pred = fn->preds[block->first_pred + i];

		if (fn->blocks.at[pred].rank < block->rank)
			found = later_of(found,
					 origin_in_register(s, pred, fn->blocks.at[pred].end, reg));
	}
	return found;
}

/* Of the loop's own variable, the values that come round count. Of an inner one, the first. */
static struct dt_found_origin origin_of_merge(struct search *s, u32 index)
{
	const struct dt_function *fn = s->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	u32 loop = node->kind == DT_NODE_PHI && s->nests[node->a].loop == node->a + 1 ?
			   node->a + 1 :
			   0,
	    at;
	struct dt_found_origin found = outside;
	bool is_own = loop == s->loop, steps = false;

	if (bit_of_variable(s, index))
		return (struct dt_found_origin){ DT_ORIGIN_CALLER, DT_NONE,
						 bit_of_variable(s, index) };
	if (is_own && s->nr_variables == MAX_VARIABLES)
		return computed_at(node->where);
	if (is_own)
		s->variables[s->nr_variables++] = index;
	for (u32 i = 0; i < DT_MIN(dt_node__count_inputs(fn, node), BUDGET); i++) {
		struct dt_ref input = dt_node__input(fn, node, i, &at);

		if (!loop || dt_nest__holds(s->nests, loop, fn->refs[at].block) == is_own)
			found = later_of(found, moved(origin_of(s, input.node), input.offset));
		steps |= input.offset && bit_of_variable(s, input.node);
	}
	/* A counter may also be set to its end, or skip some elements. */
	if (steps && found.origin == DT_ORIGIN_COMPUTED)
		found.origin = DT_ORIGIN_COUNTER;
	return is_own ? leave_variable(s, found) : found;
}

static struct dt_found_origin origin_of(struct search *s, u32 index)
{
	const struct dt_function *fn = s->fn;
	const struct dt_node *node = dt_function__node(fn, index);

	if (--s->budget < 0)
		return computed_at(DT_NONE);
	if (node->kind == DT_NODE_SUM)
		return moved(origin_of_sum(origin_of(s, node->a), origin_of(s, node->b), node->imm),
			     true);
	if (node->kind == DT_NODE_NARROW)
		return moved(origin_of(s, node->a), node->imm);
	if (!dt_node__is_made_in(fn, s->nests, s->loop, node))
		return outside;
	switch (node->kind) {
	case DT_NODE_OPAQUE:
		return origin_in_register(s, fn->refs[node->where].block, node->where, (u8)node->a);
	case DT_NODE_AND:
		return origin_of(s, node->inputs[0].node);
	case DT_NODE_LOAD:
		return node->inputs[1].node ? origin_of(s, node->inputs[1].node) :
					      origin_of_load(s, node->where);
	case DT_NODE_RESULT:
		return computed_at(fn->calls.at[node->a].insn);
	default:
		return origin_of_merge(s, index);
	}
}

struct dt_found_origin dt_function__origin(const struct dt_function *fn,
					   const struct dt_nest *nests, u32 loop, u32 node)
{
	return origin_of(&(struct search){ fn, nests, loop, .budget = BUDGET }, node);
}
