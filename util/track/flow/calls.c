// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds out what each call calls. */
#include "track/flow/function.h"

/* powerpc's local calls skip the start of a function. */
#define LOCAL_ENTRY 8

/* Where the target's code is in this object, or 0; and its symbol's name. */
static u64 identify_target(struct dt_function *fn, const struct dt_insn *insn, struct dt_call *call)
{
	const char **name = &call->name;
	const struct dt_object *object = fn->object;
	const struct dt_symbol *symbol = dt_symtab__find(&object->functions, insn->target);
	const struct dt_slot *slot = NULL;
	struct dt_cursor bytes;

	if (insn->flags & DT_INDIRECT) {
		if (dt_insn__touches_memory(insn) && insn->memory.special == DT_SPECIAL_IMAGE)
			slot = dt_object__slot(object, (u64)insn->memory.offset);
		if (!slot || slot->kind != DT_RELOC_SLOT)
			return 0;
	} else if (symbol && dt_ends_with(symbol->name, "@plt")) {
		u8 entry[16] = { 0 };

		bytes = dt_object__bytes(object, symbol->start);
		memcpy(entry, bytes.at, DT_MIN(sizeof(entry), dt_cursor__left(&bytes)));
		slot = dt_object__slot(object, fn->arch->plt_slot(entry, symbol->start));
		*name = dt_arena__strndup(&fn->arena, symbol->name, strcspn(symbol->name, "@"));
	} else if (symbol) {
		bool is_entry = insn->target - symbol->start <= LOCAL_ENTRY;

		/* A runtime's helper may be entered in its middle. */
		if (is_entry || fn->runtime->helpers)
			*name = symbol->name;
		return is_entry ? symbol->start : 0;
	} else if ((symbol = dt_symtab__find(&object->data, insn->target))) {
		*name = symbol->name; /* a module's import */
	}
	call->is_selected = slot && slot->kind == DT_RELOC_IFUNC;
	if (!slot || !slot->symbol)
		return 0;
	*name = slot->symbol;
	return dt_object__section_at(object, slot->value) ? slot->value : 0;
}

static struct dt_type *find_callee(struct dt_function *fn, const struct dt_insn *insn,
				   const struct dt_call *call)
{
	struct dt_type *callee = call->entry ? dt_unit__function_at(fn->unit, call->entry) : NULL;
	struct dt_type *meant = dt_map__get(&fn->locals->callees, insn->address + insn->length);
	struct dt_unit *other;

	/* The linker may have folded identical functions of different types into one. */
	if (meant && !(callee && dt_is_clone(call->name)))
		return meant;
	if (!callee && call->name)
		callee = dt_unit__function_named(fn->unit, call->name);
	if (!callee && call->entry && (other = dt_debuginfo__unit_of_code(fn->info, call->entry)))
		callee = dt_unit__function_at(other, call->entry);
	return callee;
}

static void apply_patch(const struct dt_function *fn, struct dt_insn *insn, struct dt_call *call)
{
	enum dt_patch patch =
		dt_insn__touches_memory(insn) && insn->memory.base == DT_NO_REG &&
				fn->runtime->patch_at ?
			fn->runtime->patch_at(fn->object, fn->unit, (u64)insn->memory.offset) :
			DT_PATCH_NONE;

	if (!patch)
		return;
	call->clobbers = (u64)1 << fn->convention->results[0];
	insn->flags = (insn->flags & ~DT_READS) | DT_PATCHED |
		      (patch == DT_PATCH_UNMASKS ? DT_UNMASKS : 0);
	if (patch == DT_PATCH_COMPUTES || patch == DT_PATCH_UNLOCKS)
		insn->flags &= ~DT_STACK;
	if (patch == DT_PATCH_UNLOCKS) {
		insn->flags |= DT_WRITES;
		insn->memory = dt_sum__of(fn->convention->args[0], 0);
		insn->size = 1;
		fn->refs[call->insn].reads |= (u64)1 << insn->memory.base;
	}
}

/* Turns a call or jump to a thunk into what it stands for. */
static void apply_thunk(struct dt_function *fn, struct dt_insn *insn, struct dt_call *call)
{
	switch (call->name && fn->arch->thunk ? fn->arch->thunk(call->name, &insn->via) :
						DT_THUNK_NONE) {
	case DT_THUNK_RETURN:
		if (insn->flow == DT_FLOW_JUMP) {
			insn->flow = DT_FLOW_RETURN;
			insn->flags |= DT_STACK;
		}
		break;
	case DT_THUNK_INDIRECT:
		insn->flags |= DT_INDIRECT;
		fn->refs[call->insn].reads |= (u64)1 << insn->via;
		break;
	case DT_THUNK_TRANSPARENT:
		call->clobbers = 0;
		break;
	case DT_THUNK_NONE:
		return;
	}
	call->name = NULL;
	call->entry = 0;
}

/*
 * gcc keeps values across a call in registers that it knows the callee to leave alone. Code that
 * reads such a register after a call can only mean that, unless the register may hold a result.
 */
static u64 local_clobbers(const struct dt_function *fn, const struct dt_call *call)
{
	const struct dt_convention *convention = fn->convention;
	struct dt_type *result = call->callee ? dt_type__target(call->callee) : NULL;
	u64 clobbers = convention->caller_saved & ~convention->may_be_kept;

	if (!result || dt_type__prototype(call->callee)->is_irregular ||
	    dt_type__is_aggregate(result) || dt_type__size(result) > DT_POINTER_SIZE)
		clobbers |= (u64)1 << convention->results[1];
	return fn->language->has_loose_convention ? convention->caller_saved : clobbers;
}

static void apply_helper(const struct dt_function *fn, struct dt_call *call)
{
	for (const struct dt_helper *helper = fn->runtime->helpers; helper && helper->prefix;
	     helper++) {
		if (!dt_starts_with(call->name, helper->prefix))
			continue;
		call->clobbers = fn->convention->helper_clobbers[helper->kind];
		call->callee = NULL;
	}
}

static void add_call(struct dt_function *fn, u32 index)
{
	struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_call call = { .insn = index, .clobbers = fn->convention->caller_saved };

	call.entry = identify_target(fn, insn, &call);
	apply_thunk(fn, insn, &call);
	if (insn->flow == DT_FLOW_RETURN)
		return;
	apply_patch(fn, insn, &call);
	if (fn->unit && (call.name || insn->flags & DT_INDIRECT))
		call.callee = find_callee(fn, insn, &call);
	if (call.entry && call.clobbers == fn->convention->caller_saved &&
	    !(insn->flags & DT_INDIRECT))
		call.clobbers = local_clobbers(fn, &call);
	if (call.name)
		apply_helper(fn, &call);
	call.is_final = (call.name && fn->runtime->is_final && fn->runtime->is_final(call.name)) ||
			(call.callee && dt_type__prototype(call.callee)->never_returns) ||
			(call.name && dt_is_one_of(call.name, fn->runtime->never_return));

	fn->refs[index].call = (u32)fn->calls.count;
	dt_vec__add(&fn->calls, call);
}

void dt_function__find_calls(struct dt_function *fn)
{
	for (u32 i = 0; i < fn->program.insns.count; i++) {
		const struct dt_insn *insn = &fn->program.insns.at[i];
		bool may_leave = insn->flow == DT_FLOW_JUMP &&
				 (insn->flags & DT_INDIRECT ||
				  dt_function__insn_at(fn, insn->target) == DT_NONE);

		if (insn->flow == DT_FLOW_CALL || may_leave)
			add_call(fn, i);
	}
}
