// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/guess/dynamic-types.h"

#include "track/flow/conditions.h"
#include "track/infer/facts.h"

static void type_result(struct dt_function *fn, u32 index, const struct dt_typed_call *known)
{
	const struct dt_call *call = &fn->calls.at[index];
	struct dt_type *type;
	s64 address;

	if (!dt_ref__constant(fn, call->args[known->argument], &address) ||
	    !(type = dt_debuginfo__described_at(fn->info, (u64)address)))
		return;
	/* A named map is a typedef of the plain one. */
	for (int depth = 0; known->gives_element && type->kind == DT_TYPE_TYPEDEF &&
			    !dt_type__argument(type) && depth < DT_MAX_TYPE_DEPTH;
	     depth++)
		type = dt_type__target(type);
	dt_function__add_fact(fn, dt_ref__result(fn, index, 0),
			      dt_fact__at(call->insn, DT_FROM_CALLEE,
					  known->gives_element ? dt_type__argument(type) : type,
					  0));
}

/* What an interface's second word points to, if its first is this record or table of methods. */
static struct dt_type *data_type(const struct dt_function *fn, u64 first)
{
	struct dt_type *type;

	if (!dt_object__section_at(fn->object, first))
		return NULL;
	type = dt_debuginfo__described_at(fn->info, first);
	if (!type && dt_object__read_pointer(fn->object, first + DT_POINTER_SIZE, &first))
		type = dt_debuginfo__described_at(fn->info, first);
	/* A value that is just a pointer is kept in the word itself. */
	return type && dt_type__size(type) == DT_POINTER_SIZE && dt_type__pointee_at(type, 0) ?
		       dt_type__pointee_at(type, 0) :
		       type;
}

static void type_data(struct dt_function *fn, const struct dt_origin *first, struct dt_fact fact)
{
	const struct dt_convention *convention = fn->convention;
	struct dt_ref address = fn->refs[first->insn].address;

	for (u32 i = 0; first->kind == DT_ORIGIN_ENTRY && i + 1 < convention->nr_args; i++) {
		if (convention->args[i] == first->reg)
			dt_function__add_fact(fn, dt_ref__entry(fn, convention->args[i + 1]), fact);
	}
	if (first->kind == DT_ORIGIN_CALL && first->reg == convention->results[0])
		dt_function__add_fact(
			fn, dt_ref__result(fn, fn->refs[first->insn].call, DT_POINTER_SIZE), fact);
	for (u32 i = 0; first->kind == DT_ORIGIN_LOAD && i < fn->nodes.count; i++) {
		const struct dt_node *node = dt_function__node(fn, i);

		if (node->kind == DT_NODE_LOAD && node->inputs[0].node == address.node &&
		    node->inputs[0].offset == (s64)address.offset + DT_POINTER_SIZE)
			dt_function__add_fact(fn, (struct dt_ref){ i, 0 }, fact);
	}
}

void dt_function__add_dynamic_types(struct dt_function *fn)
{
	struct dt_branch_condition condition;
	struct dt_type *type;

	for (u32 i = 0; i < fn->calls.count; i++) {
		for (const struct dt_typed_call *known = fn->runtime->typed_calls;
		     fn->calls.at[i].name && known->prefix; known++) {
			if (dt_starts_with(fn->calls.at[i].name, known->prefix))
				type_result(fn, i, known);
		}
	}
	dt_vec_for_each(block, &fn->blocks) {
		if (block->rank != DT_NONE && dt_function__condition(fn, block, &condition) &&
		    condition.is_equal && (type = data_type(fn, condition.value)))
			type_data(fn, &condition.word,
				  dt_fact__at(block->first, DT_FROM_TESTING, type, 0));
	}
}
