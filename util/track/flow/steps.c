// SPDX-License-Identifier: GPL-2.0-or-later
/* What a loop adds to an address in each pass. */
#include "track/flow/surroundings.h"
#include "track/flow/values.h"

/* How many definitions are looked at for one question. */
#define BUDGET 48

enum step_kind {
	STEP_CONSTANT,
	STEP_VARIABLE, /* the same in each pass */
	STEP_NONE,
};

struct step {
	enum step_kind kind;
	s64 bytes;
};

struct search {
	const struct dt_function *fn;
	const struct dt_nest *nests;
	u32 loop;
	int budget;
};

static const struct step no_step = { STEP_NONE, 0 };

static struct step step_of(struct search *s, u32 index);

static bool stays(struct search *s, u32 index)
{
	struct step step = step_of(s, index);

	return step.kind == STEP_CONSTANT && !step.bytes;
}

/* By how much the value is larger than the loop variable. */
static struct step increment(struct search *s, struct dt_ref value, u32 variable)
{
	const struct dt_node *node = dt_function__node(s->fn, value.node);
	struct step step;

	if (value.node == variable)
		return (struct step){ STEP_CONSTANT, value.offset };
	if (--s->budget < 0)
		return no_step;
	if (node->kind == DT_NODE_NARROW) {
		step = increment(s, (struct dt_ref){ node->a, value.offset }, variable);
		return (struct step){ step.kind, dt_add(step.bytes, node->imm) };
	}
	if (node->kind == DT_NODE_SUM &&
	    ((increment(s, (struct dt_ref){ node->a, 0 }, variable).kind != STEP_NONE &&
	      stays(s, node->b)) ||
	     (node->imm == 1 && node->b == variable && stays(s, node->a))))
		return (struct step){ STEP_VARIABLE, 0 };
	return no_step;
}

/* The variable of an inner loop moves with where it starts. */
static struct step step_of_merge(struct search *s, u32 index)
{
	const struct dt_function *fn = s->fn;
	const struct dt_node *node = dt_function__node(fn, index);
	bool is_own = node->a + 1 == s->loop, has_step = false;
	struct step agreed = no_step;
	u32 at;

	if (s->nests[node->a].loop != node->a + 1)
		return no_step;
	for (u32 i = 0; i < fn->blocks.at[node->a].nr_preds; i++) {
		struct dt_ref input = dt_node__input(fn, node, i, &at);
		struct step step;

		if (dt_nest__holds(s->nests, node->a + 1, fn->refs[at].block) != is_own)
			continue;
		step = is_own ? increment(s, input, index) : step_of(s, input.node);
		if (has_step && (step.kind != agreed.kind || step.bytes != agreed.bytes))
			return no_step;
		agreed = step;
		has_step = true;
	}
	return agreed;
}

static struct step step_of(struct search *s, u32 index)
{
	const struct dt_node *node = dt_function__node(s->fn, index);
	struct step a, b;

	if (--s->budget < 0 || node->kind == DT_NODE_NONE)
		return no_step;
	if (node->kind == DT_NODE_NARROW)
		return step_of(s, node->a);
	if (node->kind == DT_NODE_SUM) {
		a = step_of(s, node->a);
		b = step_of(s, node->b);
		return (struct step){ DT_MAX(a.kind, b.kind),
				      dt_add(a.bytes, dt_mul(b.bytes, node->imm)) };
	}
	/* Code loads a member anew in each pass if a store might have changed it. An opaque node is
	 * made where it is first read. */
	if (!dt_node__is_made_in(s->fn, s->nests, s->loop, node) ||
	    (node->kind == DT_NODE_LOAD && stays(s, node->inputs[0].node)) ||
	    (node->kind == DT_NODE_OPAQUE &&
	     dt_function__origin(s->fn, s->nests, s->loop, index).origin == DT_ORIGIN_CALLER))
		return (struct step){ STEP_CONSTANT, 0 };
	return node->kind == DT_NODE_PHI ? step_of_merge(s, index) : no_step;
}

s32 dt_function__step(const struct dt_function *fn, const struct dt_nest *nests, u32 loop, u32 node)
{
	struct step step = step_of(&(struct search){ fn, nests, loop, BUDGET }, node);

	if (step.kind == STEP_VARIABLE)
		return DT_VARIABLE_STEP;
	return step.kind == STEP_CONSTANT && dt_abs(step.bytes) < DT_VARIABLE_STEP ?
		       (s32)step.bytes :
		       0;
}
