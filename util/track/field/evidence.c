// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/field/evidence.h"

#include "track/flow/values.h"

/* These keep the whole evidence to a screen or two. A chain that is longer loses its root. */
#define MAX_DEPTH 12
#define MAX_PATHS 4
#define MAX_LINKS 80
/* Dead ends that the search for a chain's root backs out of. */
#define MAX_TRIES 16

struct tracer {
	const struct dt_function *fn;
	bool is_whole;
	struct dt_link links[MAX_LINKS];
	u32 nodes[MAX_LINKS]; /* whose definition each link is, or DT_NONE */
	u32 count, tries_left;
};

static const char *instruction_text(const struct dt_function *fn, u32 insn)
{
	const struct dt_disasm_line *line = &fn->listing.lines.at[fn->refs[insn].line];
	size_t length = strcspn(line->operands, fn->arch->comment_marks);

	while (length && line->operands[length - 1] == ' ')
		length--;
	return dt_arena__format(&fn->info->arena, "%s%s%.*s", line->name, length ? " " : "",
				(int)length, line->operands);
}

static const char *callee_name(const struct dt_function *fn, u32 insn)
{
	const char *name = fn->calls.at[fn->refs[insn].call].name;

	return name ? dt_map__intern(&fn->info->names, &fn->info->arena, name) : NULL;
}

static void describe_fact(const struct dt_function *fn, const struct dt_pointer *pointer,
			  struct dt_link *link)
{
	const struct dt_fact *fact = &fn->facts.at[pointer->fact];

	link->source = fact->kind;
	link->address = fn->program.insns.at[fact->from].address;
	if (fact->variable != DT_NONE)
		link->name = dt_locals__name(fn->locals, fact->variable);
	else if (fact->kind == DT_FROM_PASSING || fact->kind == DT_FROM_CALLEE)
		link->name = callee_name(fn, fact->from);
	else if (fact->kind == DT_FROM_PARAMETER || fact->kind == DT_FROM_CALLERS)
		link->reg = (u8)dt_function__node(fn, pointer->node)->a;
}

static void describe_definition(const struct tracer *t, const struct dt_node *node,
				struct dt_link *link)
{
	static const u8 sources[] = {
		[DT_NODE_NONE] = DT_FROM_NUMBER,       [DT_NODE_ZERO] = DT_FROM_NUMBER,
		[DT_NODE_CPU] = DT_FROM_CPU,	       [DT_NODE_THREAD] = DT_FROM_THREAD,
		[DT_NODE_CURRENT] = DT_FROM_THREAD,    [DT_NODE_CANARY] = DT_FROM_NUMBER,
		[DT_NODE_CFA] = DT_FROM_FRAME,	       [DT_NODE_CONST] = DT_FROM_NUMBER,
		[DT_NODE_ADDRESS] = DT_FROM_NUMBER,    [DT_NODE_FRAME] = DT_FROM_FRAME,
		[DT_NODE_OPAQUE] = DT_FROM_UNFOLLOWED, [DT_NODE_SUM] = DT_FROM_SUM,
		[DT_NODE_NARROW] = DT_FROM_NUMBER,     [DT_NODE_AND] = DT_FROM_MASK,
		[DT_NODE_SELECT] = DT_FROM_SELECT,     [DT_NODE_LOAD] = DT_FROM_LOAD,
		[DT_NODE_RESULT] = DT_FROM_RESULT,     [DT_NODE_PHI] = DT_FROM_MERGE,
	};

	link->source = sources[node->kind];
	if (node->kind == DT_NODE_OPAQUE && node->where == DT_NONE) {
		link->source = DT_FROM_ENTRY;
		link->reg = (u8)node->a;
	} else if (node->kind == DT_NODE_OPAQUE || node->kind >= DT_NODE_AND) {
		link->address = t->fn->program.insns.at[node->where].address;
		link->instruction = t->is_whole ? instruction_text(t->fn, node->where) : NULL;
		link->name = node->kind == DT_NODE_RESULT ? callee_name(t->fn, node->where) : NULL;
	}
}

static bool was_traced(const struct tracer *t, u32 node)
{
	for (u32 i = 0; i < t->count; i++) {
		if (t->nodes[i] == node)
			return true;
	}
	return false;
}

static void trace_access(struct tracer *t, struct dt_ref address, u32 insn, struct dt_touch touch,
			 u8 depth);
static void trace_value(struct tracer *t, struct dt_ref value, u32 insn, u8 depth);

static bool ends_at_root(const struct tracer *t)
{
	return t->links[t->count - 1].source < DT_FROM_LOAD && t->links[t->count - 1].type;
}

/* A chain takes the first way in that leads to a root, and not round a loop. */
static void trace_merge(struct tracer *t, u32 index, u8 depth)
{
	const struct dt_node *node = dt_function__node(t->fn, index);
	u32 before = t->count, at;

	for (u32 i = 0; i < dt_node__count_inputs(t->fn, node) && i < MAX_PATHS; i++) {
		struct dt_ref input = dt_node__input(t->fn, node, i, &at);

		if (input.node != index)
			trace_value(t, input, at, depth);
		if (t->is_whole)
			continue;
		if (ends_at_root(t) || !t->tries_left)
			return;
		t->tries_left--;
		t->count = before;
	}
}

/* Adds the link as a node's definition, and with `goes_on` what the node was made from. */
static void trace_node(struct tracer *t, u32 index, struct dt_link link, bool goes_on)
{
	const struct dt_node *node = dt_function__node(t->fn, index);
	u8 depth = link.depth + 1;

	if (t->count == MAX_LINKS)
		return;
	goes_on &= depth < MAX_DEPTH && !(dt_node__is_merge(node) && was_traced(t, index));
	describe_definition(t, node, &link);
	t->nodes[t->count] = goes_on ? index : DT_NONE;
	t->links[t->count++] = link;
	if (!goes_on)
		return;
	if (node->kind == DT_NODE_LOAD)
		trace_access(t, node->inputs[0], node->where,
			     (struct dt_touch){ DT_POINTER_SIZE, false }, depth);
	else if (node->kind == DT_NODE_AND)
		trace_value(t, node->inputs[0], node->where, depth);
	else if (dt_node__is_merge(node))
		trace_merge(t, index, depth);
	for (int i = 0; t->is_whole && node->kind == DT_NODE_SUM && i < 2; i++)
		trace_node(t, i ? node->b : node->a, (struct dt_link){ .depth = depth }, true);
}

static void trace_pointer(struct tracer *t, const struct dt_pointer *pointer, dt_rules rules,
			  enum dt_role role, u8 depth, bool goes_on)
{
	struct dt_link link = {
		.type = pointer->type,
		.offset = pointer->offset,
		.stride = pointer->stride,
		.rules = rules,
		.name = pointer->global,
		.source = DT_FROM_GLOBAL,
		.role = role,
		.depth = depth,
		.is_one_of_several = pointer->rank == DT_RANK_ASIDE,
	};

	if (pointer->fact == DT_NONE && !pointer->global) {
		trace_node(t, pointer->node, link, goes_on);
	} else if (t->count < MAX_LINKS) {
		if (pointer->fact != DT_NONE)
			describe_fact(t->fn, pointer, &link);
		t->nodes[t->count] = DT_NONE;
		t->links[t->count++] = link;
	}
}

static void trace_untyped(struct tracer *t, struct dt_ref value, u8 depth)
{
	bool is_void = dt_function__node(t->fn, value.node)->is_void;

	trace_node(
		t, value.node,
		(struct dt_link){ .type = is_void ? t->fn->info->void_type : NULL, .depth = depth },
		t->is_whole);
}

static void trace_value(struct tracer *t, struct dt_ref value, u32 insn, u8 depth)
{
	struct dt_pointers found;

	dt_function__gather(t->fn, value, insn, &found);
	for (u32 i = 0; i < found.count && (!i || t->is_whole); i++)
		trace_pointer(t, &found.at[i], found.at[i].rules, i ? DT_ALTERNATIVE : DT_TAKEN,
			      depth, !i);
	if (!found.count)
		trace_untyped(t, value, depth);
}

static void trace_choice(struct tracer *t, const struct dt_choice *choice, u8 depth)
{
	const struct dt_place *inner = &choice->inner, *owner = &choice->owner;

	if (!t->is_whole) {
		trace_pointer(t, owner->pointer, choice->rules, DT_TAKEN, depth, true);
		return;
	}
	trace_pointer(t, inner->pointer, inner->rules, DT_TAKEN, depth, true);
	if (owner->pointer != inner->pointer)
		trace_pointer(t, owner->pointer, owner->rules, DT_OWNER, depth, true);
}

static void trace_access(struct tracer *t, struct dt_ref address, u32 insn, struct dt_touch touch,
			 u8 depth)
{
	struct dt_choice choice;
	bool is_typed = dt_function__choose(t->fn, address, insn, touch, &choice) == DT_TYPED;

	if (is_typed)
		trace_choice(t, &choice, depth);
	for (const struct dt_pointer *other = choice.pointers.at;
	     t->is_whole && other < choice.pointers.at + choice.pointers.count; other++) {
		if (!is_typed ||
		    (!depth && other != choice.inner.pointer && other != choice.owner.pointer))
			trace_pointer(t, other, other->rules, DT_REJECTED, depth, !is_typed);
	}
	if (!choice.pointers.count)
		trace_untyped(t, address, depth);
}

static void start(struct tracer *t, const struct dt_function *fn, bool is_whole)
{
	t->fn = fn;
	t->is_whole = is_whole;
	t->count = 0;
	t->tries_left = MAX_TRIES;
}

static struct dt_evidence finish(const struct tracer *t)
{
	return (struct dt_evidence){
		.links = dt_arena__copy(&t->fn->info->arena, t->links, t->count, sizeof(*t->links)),
		.count = t->count,
	};
}

struct dt_evidence dt_function__chain(const struct dt_function *fn, const struct dt_choice *choice)
{
	struct tracer t;

	start(&t, fn, false);
	trace_choice(&t, choice, 0);
	return finish(&t);
}

struct dt_evidence dt_function__whole_evidence(const struct dt_function *fn, u32 index)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_evidence evidence;
	struct tracer t;

	start(&t, fn, true);
	if (dt_insn__touches_memory(insn) && !fn->refs[index].is_canary)
		trace_access(&t, fn->refs[index].address, index, dt_insn__touch(insn), 0);
	evidence = finish(&t);
	evidence.instruction = instruction_text(fn, index);
	return evidence;
}
