// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/field/answer.h"

#include "track/field/field.h"
#include "track/guess/casts.h"
#include "track/guess/stack-objects.h"

static bool moves_canary(const struct dt_function *fn, u32 index)
{
	return fn->refs[index].is_canary || fn->refs[index].stored.node == DT_NODE_CANARY;
}

/* The GOT has no debug info, but an entry points to its variable. */
static bool describe_got_entry(const struct dt_function *fn, u32 insn, struct dt_answer *answer)
{
	const struct dt_slot *slot;
	struct dt_global global;
	s64 address;

	if (!dt_ref__constant(fn, fn->refs[insn].address, &address) ||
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

static bool stores_vtable(const struct dt_function *fn, u32 insn)
{
	const struct dt_node *node = dt_function__node(fn, fn->refs[insn].stored.node);
	const struct dt_symbol *symbol;
	s64 address;

	/* A class with a virtual base takes them from a table. */
	if (!dt_ref__constant(fn,
			      node->kind == DT_NODE_LOAD ? node->inputs[0] : fn->refs[insn].stored,
			      &address) ||
	    !(symbol = dt_symtab__find(&fn->object->data, (u64)address)))
		return false;
	return dt_starts_with(symbol->name, node->kind == DT_NODE_LOAD ? "_ZTT" : "_ZTV");
}

/* Compilers give one place in the frame to several objects in turn, and are loose about when. */
static bool is_doubtful_on_stack(const struct dt_function *fn, u32 insn,
				 const struct dt_choice *choice, const struct dt_answer *answer)
{
	const struct dt_place *inner = &choice->inner;

	if (!fn->language->has_classes || !dt_ref__is_frame(fn, fn->refs[insn].address) ||
	    (answer->field && strstr(answer->field, "_vptr")))
		return false;
	return (answer->field && stores_vtable(fn, insn)) ||
	       dt_function__may_be_opaque(
		       fn, fn->refs[insn].address, insn, choice->owner.type,
		       inner->rules & DT_BY(STACK_OBJECT) && inner->pointer->fact != DT_NONE &&
			       fn->facts.at[inner->pointer->fact].kind != DT_FROM_PLACE);
}

/* Go's linker puts it in the unit of its package, which has no types of its own. */
static bool is_go_assembly(const struct dt_function *fn)
{
	const char *file = fn->language->has_runtime_types && !fn->locals->variables.count ?
				   dt_debuginfo__position_of_code(fn->info, fn->entry).file :
				   NULL;

	return file && dt_ends_with(file, ".s");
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
	verdict = dt_function__choose(fn, fn->refs[index].address, index, dt_insn__touch(insn),
				      &choice);
	if (verdict == DT_TYPED && ((fn->is_folded && !choice.inner.pointer->global) ||
				    dt_function__may_be_cast(fn, index, &choice)))
		return DT_AMBIGUOUS;
	if (verdict == DT_TYPED)
		dt_function__describe(fn, index, &choice, answer);
	if (verdict == DT_TYPED && is_doubtful_on_stack(fn, index, &choice, answer)) {
		answer->type = NULL;
		answer->field = NULL;
		answer->offset = answer->rules = 0;
		return DT_AMBIGUOUS;
	}
	if (verdict == DT_TYPED || describe_got_entry(fn, index, answer))
		return DT_TYPED;
	if (verdict == DT_NO_VAR && fn->refs[index].is_table && fn->type) {
		answer->type = dt_debuginfo__jump_table(fn->info);
		return DT_TYPED;
	}
	if (verdict == DT_NO_VAR && is_spill(fn, fn->refs[index].address))
		return DT_STACK_OPERATION;
	if (verdict != DT_NO_VAR)
		return verdict;
	if (fn->language->is_assembly || is_go_assembly(fn))
		return DT_ASM_CODE;
	if (fn->unit && !fn->locals->variables.count && !dt_unit__has_types(fn->unit))
		return DT_NO_CUINFO;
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
	const struct dt_disasm_line *line = &fn->listing.lines.at[fn->refs[index].line];

	*answer = (struct dt_answer){
		.address = insn->address,
		.size = insn->size,
		.reads = insn->flags & DT_READS,
		.writes = insn->flags & DT_WRITES,
		.is_atomic = insn->flags & DT_ATOMIC,
		.repeats = insn->flags & DT_REPEATS,
	};
	strncat(answer->mnemonic, line->name, sizeof(answer->mnemonic) - 1);
	answer->verdict = judge(fn, index, answer);
	if (answer->verdict == DT_TYPED)
		find_storage(fn, fn->refs[index].address, answer);
}
