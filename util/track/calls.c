// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds out what each call calls. */
#include "track/function.h"

#include "types/unit.h"

/* powerpc's local calls skip the start of a function. */
#define LOCAL_ENTRY 8

/* Compilers call these without a declaration in DWARF. */
#define NEVER_RETURN                                                                                \
	"__stack_chk_fail abort exit _exit __assert_fail _Unwind_Resume __cxa_throw __cxa_rethrow " \
	"__cxa_bad_cast __cxa_bad_typeid __cxa_throw_bad_array_new_length _ZSt9terminatev "         \
	"__clang_call_terminate __chk_fail __fortify_fail"

/* Where the target's code is in this object, or 0; and its symbol's name. */
static u64 identify_target(struct dt_function *fn, const struct dt_insn *insn, const char **name)
{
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
		if (insn->target - symbol->start > LOCAL_ENTRY)
			return 0;
		*name = symbol->name;
		return symbol->start;
	} else if ((symbol = dt_symtab__find(&object->data, insn->target))) {
		*name = symbol->name; /* a module's import */
	}
	if (!slot || !slot->symbol)
		return 0;
	*name = slot->symbol;
	return dt_object__section_at(object, slot->value) ? slot->value : 0;
}

static Dwarf_Die *find_callee(struct dt_function *fn, const struct dt_insn *insn,
			      const struct dt_call *call)
{
	Dwarf_Die *die = call->entry ? dt_unit__function(fn->unit, call->entry) : NULL;
	Dwarf_Die *origin = dt_map__get(&fn->call_origins, insn->address + insn->length);
	struct dt_unit *other;

	/* The linker may have folded identical functions of different types into one. */
	if (origin && !(die && call->name && strchr(call->name, '.')))
		return origin;
	if (!die && call->name)
		die = dt_unit__declaration(fn->unit, call->name);
	if (!die && call->entry && (other = dt_debuginfo__unit_of_code(fn->info, call->entry)))
		die = dt_unit__function(other, call->entry);
	return die;
}

static bool is_paravirt(const struct dt_function *fn, const struct dt_insn *insn)
{
	return dt_insn__touches_memory(insn) && insn->memory.base == DT_NO_REG &&
	       (dt_object__is_landmark(fn->object, DT_PV_OPS, (u64)insn->memory.offset) ||
		dt_object__is_landmark(fn->object, DT_PV_LOCK_OPS, (u64)insn->memory.offset));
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
		fn->sites[call->insn].reads |= (u64)1 << insn->via;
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

static void add_call(struct dt_function *fn, u32 index)
{
	struct dt_insn *insn = &fn->program.insns.at[index];
	struct dt_call call = { .insn = index, .clobbers = fn->arch->caller_saved };
	Dwarf_Die *callee = NULL;

	call.entry = identify_target(fn, insn, &call.name);
	apply_thunk(fn, insn, &call);
	if (insn->flow == DT_FLOW_RETURN)
		return;
	if (is_paravirt(fn, insn)) {
		/* At boot it became a direct call or a native instruction, such as sti. */
		insn->flags = (insn->flags & ~DT_READS) | DT_UNMASKS;
		call.clobbers = (u64)1 << fn->arch->results[0];
	}
	if (fn->unit && (call.name || insn->flags & DT_INDIRECT))
		callee = find_callee(fn, insn, &call);
	if (callee && dwarf_tag(callee) == DW_TAG_subprogram)
		call.callee = dt_type__from_die(fn->info, callee);
	call.is_final = (call.callee && dt_die__flag(callee, DW_AT_noreturn)) ||
			(call.name && dt_is_one_of(call.name, NEVER_RETURN));

	fn->sites[index].call = (u32)fn->calls.count;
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
