// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/path/call-sites.h"

#include "track/infer/derive.h"
#include "track/infer/facts.h"

#include <stdio.h>

/* A frame is made within this many instructions of the entry, or only on some paths. */
#define PROLOGUE 12

/* The C library's and the kernel's functions on runs of bytes, and the argument with the length. */
static const struct {
	const char *names;
	u8 length;
} bulk_functions[] = {
	{ "memcpy memmove memset memcmp bcmp memchr memrchr mempcpy strncmp strncpy strscpy sized_strscpy "
	  "runtime.memmove runtime.memequal",
	  2 },
	{ "bzero explicit_bzero strnlen runtime.memclrNoHeapPointers", 1 },
	{ "strlen strcmp strcpy stpcpy strcat strchr strchrnul strrchr strcasecmp strspn strcspn strstr",
	  DT_ARG_REGISTERS },
};

static struct dt_call_site outline_call(const struct dt_function *fn, const struct dt_call *call)
{
	const struct dt_insn *insn = &fn->program.insns.at[call->insn];

	return (struct dt_call_site){
		.address = insn->address,
		.entry = call->entry,
		.name = call->name ?
				dt_map__intern(&fn->info->names, &fn->info->arena, call->name) :
				NULL,
		.is_tail = insn->flow != DT_FLOW_CALL,
		.is_selected = call->is_selected,
	};
}

static void note_length(const struct dt_function *fn, const struct dt_call *call,
			struct dt_call_site *site)
{
	char name[32];
	s64 length;

	/* As in __memcpy_chk. */
	snprintf(name, sizeof(name), "%s", call->name + strspn(call->name, "_"));
	if (dt_ends_with(name, "_chk"))
		name[strlen(name) - strlen("_chk")] = 0;
	for (size_t i = 0; i < DT_COUNT(bulk_functions); i++) {
		u8 place = bulk_functions[i].length;

		if (!dt_is_one_of(name, bulk_functions[i].names))
			continue;
		site->is_bulk = true;
		if (place == DT_ARG_REGISTERS)
			return;
		((struct dt_argument *)site->arguments)[place].value_class = DT_COUNTS;
		if (dt_ref__constant(fn, call->args[place], &length) && length > 0)
			site->length = (u64)length;
	}
}

/* Where the first variable of a struct's type takes the value: the evidence is clearest there. */
static u32 first_named_at(const struct dt_function *fn, u32 node, u32 otherwise)
{
	u64 best = UINT64_MAX;

	for (u32 next = dt_function__node(fn, node)->facts; next;
	     next = fn->facts.at[next - 1].next) {
		const struct dt_fact *fact = &fn->facts.at[next - 1];

		if (fact->kind == DT_FROM_VARIABLE && !fact->rules && !fact->offset &&
		    dt_type__is_aggregate(fact->type))
			best = DT_MIN(best, (u64)dt_function__block_of(fn, fact->from)->rank << 32 |
						    fact->from);
	}
	return best == UINT64_MAX ? otherwise : (u32)best;
}

/* By what this function does with it. A tail call leaves that to the next caller. */
static struct dt_argument describe_result(struct dt_path_solver *solver, u32 insn)
{
	const struct dt_function *fn = solver->fn;
	struct dt_ref value = dt_ref__find_result(fn, fn->refs[insn].call);
	struct dt_argument result = { .object.root = { .arguments = 1 << DT_CALL_RESULT,
						       .has_offset = true } };

	if (fn->program.insns.at[insn].flow == DT_FLOW_CALL) {
		/* The callee is where the question comes from. */
		solver->depth = DT_MAX_CALLS;
		result = dt_path_solver__argument(
			solver, value,
			first_named_at(fn, value.node,
				       DT_MIN(insn + 1, (u32)fn->program.insns.count - 1)));
		solver->depth = 0;
	}
	result.value_class = DT_POINTS;
	return result;
}

const struct dt_call_site *dt_path_solver__call_at(struct dt_path_solver *solver, u64 address)
{
	const struct dt_function *fn = solver->fn;
	u32 insn = dt_function__insn_from(fn, address + 1) - 1;
	const struct dt_signature *signature;
	struct dt_argument *arguments;
	const struct dt_call *call;
	struct dt_call_site site;

	if (insn == DT_NONE || fn->refs[insn].call == DT_NONE ||
	    address - fn->program.insns.at[insn].address >= fn->program.insns.at[insn].length)
		return NULL;
	call = &fn->calls.at[fn->refs[insn].call];
	site = outline_call(fn, call);
	site.prototype = dt_function__callee(fn, call);
	signature = site.prototype ? dt_function__signature(fn, site.prototype, call) : NULL;
	site.arguments = arguments =
		dt_arena__alloc(&fn->info->arena, DT_CALL_VALUES, sizeof(*arguments));
	for (u32 i = 0; i < DT_ARG_REGISTERS; i++) {
		arguments[i] = dt_path_solver__argument(solver, call->args[i], insn);
		arguments[i].declared = signature ? signature->pointees[i] : NULL;
		if (arguments[i].declared)
			arguments[i].value_class = DT_POINTS;
	}
	for (u32 i = 0; i < DT_MAX_STACKED; i++)
		arguments[DT_FIRST_STACKED + i] =
			dt_path_solver__argument(solver, call->stacked[i], insn);
	arguments[DT_CALL_RESULT] = describe_result(solver, insn);
	if (call->name)
		note_length(fn, call, &site);
	return dt_arena__copy(&fn->info->arena, &site, 1, sizeof(site));
}

static bool makes_frame(const struct dt_function *fn)
{
	u32 entry = dt_function__insn_at(fn, fn->entry);

	for (u32 i = entry; i < DT_MIN(entry + PROLOGUE, fn->program.insns.count); i++) {
		const struct dt_op *op = dt_function__write_of(fn, i, fn->arch->fp);

		if (op)
			return op->kind == DT_OP_SET && op->sum.base == fn->arch->sp;
	}
	return false;
}

void dt_function__list_calls(const struct dt_function *fn, struct dt_calls *calls)
{
	struct dt_call_site *sites =
		dt_arena__alloc(&fn->info->arena, fn->calls.count, sizeof(*sites));

	*calls = (struct dt_calls){ .sites = sites,
				    .prototype = fn->type,
				    .is_known = true,
				    .makes_frame = makes_frame(fn) };
	dt_vec_for_each(call, &fn->calls) {
		bool is_switch = fn->program.insns.at[call->insn].flow == DT_FLOW_JUMP &&
				 dt_function__block_of(fn, call->insn)->nr_succs;

		if (!is_switch && !call->is_final && call->clobbers)
			sites[calls->count++] = outline_call(fn, call);
	}
}
