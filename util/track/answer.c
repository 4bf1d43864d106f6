// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/answer.h"

#include "track/evidence.h"

struct naming {
	const struct dt_choice *choice;
	struct dt_touch touch;
	bool is_pointer; /* the code goes on to use the word as an address */
	int best;
	struct dt_text name;
};

/* Of a union's members, the one that the evidence leads through, then the one that suits best. */
static bool note_name(const struct dt_path *path, void *context)
{
	struct naming *naming = context;
	const struct dt_place *inner = &naming->choice->inner;
	int merit = (int)dt_path__fit(path, naming->touch);

	merit = merit * 2 +
		(naming->is_pointer && dt_type__is(dt_path__leaf(path)->type, DT_TYPE_POINTER));
	if (merit > 1 && dt_path__passes(path, inner->type, path->offset - inner->offset))
		merit += 100;
	if (merit > naming->best) {
		naming->best = merit;
		dt_text__cut(&naming->name, 0);
		dt_path__name(path, &naming->name);
	}
	return true;
}

static bool is_dereferenced(const struct dt_function *fn, u32 insn)
{
	const struct dt_node *node = dt_function__node(fn, dt_function__word_moved(fn, insn).node);

	return node->kind > DT_NODE_CONST &&
	       (node->facts || (node->is_needed && node->nr_pointers));
}

static struct dt_type *shown_type(const struct dt_function *fn, struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type);

	if (!fn->language->has_vague_typedefs)
		return type;
	return dt_type__is_aggregate(body) && !body->tag ? type : body;
}

static void describe(const struct dt_function *fn, u32 insn, const struct dt_choice *choice,
		     struct dt_answer *answer)
{
	struct naming naming = { choice,
				 dt_insn__touch(&fn->program.insns.at[insn]),
				 is_dereferenced(fn, insn),
				 -1,
				 { 0 } };
	struct dt_type *element = dt_type__complete(dt_type__element(choice->owner.type));

	answer->type = choice->owner.type;
	answer->offset = (u64)choice->owner.offset;
	answer->rules = choice->rules;
	answer->evidence = dt_function__chain(fn, choice);
	dt_type__walk(answer->type, choice->owner.offset, note_name, &naming);
	if (naming.name.length)
		answer->field =
			dt_arena__strndup(&fn->info->arena, naming.name.bytes, naming.name.length);
	dt_text__free(&naming.name);
	if (dt_type__is(answer->type, DT_TYPE_ARRAY) && dt_type__is_aggregate(element) &&
	    dt_type__size(element)) {
		answer->type = element;
		answer->offset %= dt_type__size(element);
	}
	answer->type = shown_type(fn, answer->type);
	answer->is_tracked =
		choice->inner.pointer->rank != DT_RANK_ACTIVE && !choice->inner.pointer->global;
}

static bool moves_canary(const struct dt_function *fn, u32 index)
{
	return fn->sites[index].is_canary || fn->sites[index].stored.node == DT_NODE_CANARY;
}

/* The GOT has no debug info, but an entry points to its variable. */
static bool describe_got_entry(const struct dt_function *fn, u32 insn, struct dt_answer *answer)
{
	const struct dt_slot *slot;
	struct dt_global global;
	s64 address;

	if (!dt_ref__constant(fn, fn->sites[insn].address, &address) ||
	    !(slot = dt_object__slot(fn->object, (u64)address)) || slot->kind != DT_RELOC_SLOT)
		return false;
	if (!get_global_var_type(fn->info, fn->unit, slot->value, &global))
		return false;
	answer->type = dt_type__pointer_to(global.type);
	return true;
}

/* Or an outgoing argument. With no variables to go by, what an address may reach could be one. */
static bool is_spill(const struct dt_function *fn, struct dt_ref address)
{
	return fn->type && dt_ref__is_frame(fn, address) &&
	       (dt_function__knows_variables(fn) || dt_slot_key(address) < fn->lowest_object);
}

static enum dt_verdict judge(const struct dt_function *fn, u32 index, struct dt_answer *answer)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_choice choice;
	enum dt_verdict verdict;

	if (!dt_insn__touches_memory(insn))
		return insn->flags & DT_STACK ? DT_STACK_OPERATION : DT_NO_MEM_OPS;
	if (moves_canary(fn, index))
		return DT_STACK_CANARY;
	verdict = dt_function__choose(fn, fn->sites[index].address, index, dt_insn__touch(insn),
				      &choice);
	if (verdict == DT_TYPED)
		describe(fn, index, &choice, answer);
	if (verdict == DT_TYPED || describe_got_entry(fn, index, answer))
		return DT_TYPED;
	if (verdict == DT_NO_VAR && is_spill(fn, fn->sites[index].address))
		return DT_STACK_OPERATION;
	if (verdict != DT_NO_VAR)
		return verdict;
	if (fn->language->is_assembly)
		return DT_ASM_CODE;
	if (fn->type)
		return DT_NO_VAR;
	return !fn->info->loader ? DT_NO_DBGINFO : fn->unit ? DT_ASM_CODE : DT_NO_CUINFO;
}

static void find_storage(const struct dt_function *fn, struct dt_ref ref, struct dt_answer *answer)
{
	s64 address;

	answer->is_private = dt_ref__is_frame(fn, ref);
	if (answer->is_private || !dt_ref__constant(fn, ref, &address))
		return;
	answer->is_private = (u64)address - DT_TLS_SPACE < DT_TLS_SPACE ||
			     dt_section__contains(fn->object->percpu, (u64)address);
	/* A module's sections are at made-up addresses. */
	if (!answer->is_private && !fn->object->is_module &&
	    dt_object__section_at(fn->object, (u64)address))
		answer->data_address = (u64)address;
}

void dt_function__answer(const struct dt_function *fn, u32 index, struct dt_answer *answer)
{
	const struct dt_insn *insn = &fn->program.insns.at[index];
	const struct dt_disasm_line *line = &fn->listing.lines.at[fn->sites[index].line];

	*answer = (struct dt_answer){
		.address = insn->address,
		.block = fn->sites[index].block,
		.size = insn->size,
		.reads = insn->flags & DT_READS,
		.writes = insn->flags & DT_WRITES,
		.is_atomic = insn->flags & DT_ATOMIC,
	};
	strncat(answer->mnemonic, line->name, sizeof(answer->mnemonic) - 1);
	answer->verdict = judge(fn, index, answer);
	if (answer->verdict == DT_TYPED)
		find_storage(fn, fn->sites[index].address, answer);
}
