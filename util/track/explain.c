// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts the evidence for an answer into words, from the instruction back to a variable. */
#include "track/answer.h"

#include "track/values.h"

#define MAX_LINKS 12
#define MAX_PATHS_SHOWN 4
#define MAX_LINES 80

struct story {
	struct dt_function *fn;
	struct dt_text *text;
	unsigned int lines;
	struct dt_map told; /* merges */
};

static bool start_line(struct story *s, unsigned int depth)
{
	if (s->lines++ >= MAX_LINES)
		return false;
	dt_text__pad(s->text, s->text->length + 2 * (size_t)depth);
	return true;
}

static void add_place(struct story *s, u32 insn)
{
	u64 address = s->fn->program.insns.at[insn].address;
	const struct dt_symbol *symbol = dt_symtab__find(&s->fn->object->functions, address);

	dt_text__add_printable(s->text, symbol ? symbol->name : "");
	dt_text__printf(s->text, "+0x%" PRIx64, address - (symbol ? symbol->start : 0));
}

static void add_insn(struct story *s, u32 insn)
{
	const struct dt_disasm_line *line = &s->fn->listing.lines.at[s->fn->sites[insn].line];
	size_t length = strcspn(line->operands, s->fn->arch->machine == EM_X86_64 ? "#<" : "/<");

	while (length && line->operands[length - 1] == ' ')
		length--;
	add_place(s, insn);
	dt_text__add(s->text, ": ");
	dt_text__add_printable(s->text,
			       dt_arena__format(&s->fn->arena, "%s%s%.*s", line->name,
						length ? " " : "", (int)length, line->operands));
}

static void add_target(struct story *s, const struct dt_pointer *pointer)
{
	dt_text__add_printable(s->text, dt_type__name(pointer->type));
	dt_text__printf(s->text, " %c%#" PRIx64, pointer->offset < 0 ? '-' : '+',
			dt_abs(pointer->offset));
	if (pointer->stride)
		dt_text__printf(s->text, " + n * %u", pointer->stride);
}

static void add_fact(struct story *s, const struct dt_fact *fact)
{
	static const char *const phrases[] = {
		[DT_FACT_VARIABLE] = "from variable",
		[DT_FACT_OBJECT] = "the place of variable",
		[DT_FACT_SPILL] = "the spill of variable",
		[DT_FACT_ARGUMENT] = "as it is passed",
		[DT_FACT_STORE] = "as it is stored",
		[DT_FACT_RETURN] = "as it is returned",
		[DT_FACT_FLOW] = "as it flows into a variable",
	};
	const char *name =
		fact->variable == DT_NONE ? NULL : dt_locals__name(s->fn->locals, fact->variable);

	dt_text__add(s->text, phrases[fact->kind]);
	if (name) {
		dt_text__add(s->text, " '");
		dt_text__add_printable(s->text, name);
		dt_text__add(s->text, "'");
	}
	dt_text__add(s->text, " at ");
	add_place(s, fact->from);
}

static void tell_access(struct story *s, struct dt_ref address, u32 insn, struct dt_touch touch,
			unsigned int depth);
static void tell_value(struct story *s, struct dt_ref value, u32 insn, unsigned int depth);

static void tell_merge(struct story *s, u32 index, unsigned int depth)
{
	const struct dt_node *node = dt_function__node(s->fn, index);
	u32 at;

	if (dt_map__get(&s->told, index))
		return;
	dt_map__set(&s->told, index, s);
	for (u32 i = 0; i < dt_node__count_inputs(s->fn, node) && i < MAX_PATHS_SHOWN; i++) {
		struct dt_ref input = dt_node__input(s->fn, node, i, &at);

		if (input.node != index)
			tell_value(s, input, at, depth);
	}
}

/* Ends the line with where a node comes from, and goes on with that. */
static void tell_definition(struct story *s, u32 index, unsigned int depth)
{
	const struct dt_node *node = dt_function__node(s->fn, index);
	static const char *const phrases[] = {
		[DT_NODE_OPAQUE] = "a value that was not followed, before ",
		[DT_NODE_AND] = "masked by ",
		[DT_NODE_SELECT] = "chosen by ",
		[DT_NODE_LOAD] = "loaded by ",
		[DT_NODE_RESULT] = "returned to ",
		[DT_NODE_PHI] = "where paths meet at ",
	};

	if (node->kind == DT_NODE_OPAQUE && node->where == DT_NONE) {
		dt_text__printf(s->text, "what %s held on entry\n",
				s->fn->arch->reg_names[node->a]);
		return;
	}
	if (!phrases[node->kind]) {
		dt_text__add(s->text, dt_ref__is_frame(s->fn, (struct dt_ref){ index, 0 }) ?
					      "the stack frame\n" :
				      node->kind == DT_NODE_SUM	   ? "a sum of\n" :
				      node->kind == DT_NODE_CPU	   ? "a per-CPU offset\n" :
				      node->kind == DT_NODE_THREAD ? "the thread pointer\n" :
								     "a number\n");
	} else {
		dt_text__add(s->text, phrases[node->kind]);
		add_insn(s, node->where);
		dt_text__add(s->text, "\n");
	}
	if (++depth > MAX_LINKS)
		return;
	if (node->kind == DT_NODE_LOAD)
		tell_access(s, node->inputs[0], node->where, (struct dt_touch){ 8, false }, depth);
	else if (node->kind == DT_NODE_AND)
		tell_value(s, node->inputs[0], node->where, depth);
	else if (node->kind == DT_NODE_PHI || node->kind == DT_NODE_SELECT)
		tell_merge(s, index, depth);
	for (int i = 0; node->kind == DT_NODE_SUM && i < 2 && start_line(s, depth); i++)
		tell_definition(s, i ? node->b : node->a, depth);
}

static void tell_pointer(struct story *s, const struct dt_pointer *pointer, const char *remark,
			 bool goes_on, unsigned int depth)
{
	if (!start_line(s, depth))
		return;
	dt_text__add(s->text, remark);
	add_target(s, pointer);
	dt_text__add(s->text, pointer->flags & DT_CONTAINER  ? " (around a member), " :
			      pointer->rank == DT_RANK_ASIDE ? " (perhaps), " :
							       ", ");
	if (pointer->fact != DT_NONE) {
		add_fact(s, &s->fn->facts.at[pointer->fact]);
	} else if (pointer->global) {
		dt_text__add(s->text, "the global '");
		dt_text__add_printable(s->text, pointer->global);
		dt_text__add(s->text, "'");
	} else {
		tell_definition(s, pointer->node, goes_on ? depth : MAX_LINKS);
		return;
	}
	dt_text__add(s->text, "\n");
}

static void tell_unknown(struct story *s, struct dt_ref value, unsigned int depth)
{
	if (!start_line(s, depth))
		return;
	dt_text__add(s->text, dt_function__node(s->fn, value.node)->is_void ? "a void pointer: " :
									      "no type: ");
	tell_definition(s, value.node, depth);
}

static void tell_value(struct story *s, struct dt_ref value, u32 insn, unsigned int depth)
{
	struct dt_pointers found;

	dt_function__gather(s->fn, value, insn, &found);
	for (u32 i = 0; i < found.count; i++)
		tell_pointer(s, &found.at[i], i ? "or " : "", !i, depth);
	if (!found.count)
		tell_unknown(s, value, depth);
}

static void tell_access(struct story *s, struct dt_ref address, u32 insn, struct dt_touch touch,
			unsigned int depth)
{
	struct dt_choice choice;
	bool is_typed = dt_function__choose(s->fn, address, insn, touch, &choice) == DT_TYPED;

	if (is_typed)
		tell_pointer(s, choice.inner.pointer, "", true, depth);
	if (is_typed && choice.owner.pointer != choice.inner.pointer)
		tell_pointer(s, choice.owner.pointer, "inside ", true, depth);
	for (const struct dt_pointer *other = choice.pointers.at;
	     other < choice.pointers.at + choice.pointers.count; other++) {
		if (!is_typed ||
		    (depth == 1 && other != choice.inner.pointer && other != choice.owner.pointer))
			tell_pointer(s, other, "not taken: ", !is_typed, depth);
	}
	if (!choice.pointers.count)
		tell_unknown(s, address, depth);
}

void dt_function__explain(struct dt_function *fn, u32 index, struct dt_text *text)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct story s = { .fn = fn, .text = text };

	add_insn(&s, index);
	dt_text__add(text, "\n");
	if (dt_insn__touches_memory(insn) && !fn->sites[index].is_canary)
		tell_access(&s, fn->sites[index].address, index, dt_insn__touch(insn), 1);
	dt_map__free(&s.told);
}
