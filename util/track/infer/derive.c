// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/infer/derive.h"

#include "track/flow/conditions.h"
#include "track/infer/choose.h"
#include "track/infer/facts.h"
#include "track/infer/known-names.h"
#include "track/infer/meet.h"
#include "types/class.h"

#define WORD 8
/* Bits that hold a tag in a pointer to an aligned object: the low ones, and the top byte. */
#define TAG_BITS 0xff00000000000007

static struct dt_pointer pointer_to(struct dt_type *type, enum dt_rank rank, dt_rules rules)
{
	return (struct dt_pointer){ .type = type, .rules = rules, .rank = rank, .fact = DT_NONE };
}

struct loading {
	const struct dt_function *fn;
	struct dt_ref address;
	u32 insn;
	struct dt_pointers *pointees;
	enum dt_rank rank;
	dt_rules rules;
	bool has_number;
	struct dt_pointer tagged;
};

/* The outermost class on the path that starts where its vtable pointer is. */
static struct dt_type *class_of_vtable(const struct dt_member_chain *chain)
{
	unsigned int at = chain->depth - 2;

	while (at && chain->steps[at].member && chain->steps[at].member->is_base &&
	       chain->steps[at - 1].start == chain->offset)
		at--;
	return chain->steps[at].type;
}

static bool note_pointee(const struct dt_member_chain *chain, void *context)
{
	const struct dt_step *leaf = dt_member_chain__leaf(chain);
	struct dt_type *body = dt_type__body(leaf->type);
	struct loading *loading = context;
	struct dt_pointer pointee;

	if (!dt_function__allows(loading->fn, loading->insn, loading->address, chain))
		return true;
	/* A union's number may be a pointer of some other type in disguise. */
	loading->has_number |= !chain->in_hole && !(leaf->member && leaf->member->role) &&
			       body->kind == DT_TYPE_SCALAR && !body->is_float &&
			       dt_type__size(body) == WORD;
	if (loading->has_number && !loading->tagged.type && body->kind == DT_TYPE_SCALAR)
		loading->tagged.type =
			dt_function__tagged_pointee(loading->fn, chain, &loading->tagged.rules);
	if (chain->in_hole || body->kind != DT_TYPE_POINTER || leaf->start != chain->offset)
		return true;
	pointee = pointer_to(dt_member_chain__pointee(chain), loading->rank, loading->rules);
	if (leaf->member && leaf->member->name && dt_starts_with(leaf->member->name, "_vptr"))
		pointee.vtable_of = class_of_vtable(chain);
	if (dt_type__is(pointee.type, DT_TYPE_VOID))
		loading->pointees->is_void = true;
	else
		dt_pointers__add(loading->fn, loading->pointees, pointee);
	return true;
}

static bool load_from_vtable(struct loading *loading, const struct dt_pointer *table)
{
	struct dt_pointer result = pointer_to(NULL, DT_RANK_DERIVED, loading->rules);

	if (!table->vtable_of || table->stride)
		return false;
	if (table->offset >= 0) {
		result.type = dt_class__virtual_method(table->vtable_of, (u64)table->offset / WORD);
	} else {
		result.type = dt_class__virtual_base(table->vtable_of, table->offset);
		result.flags = DT_BASE_OFFSET;
	}
	if (result.type)
		dt_pointers__add(loading->fn, loading->pointees, result);
	return true;
}

void dt_function__pointees(const struct dt_function *fn, struct dt_ref address, u32 insn,
			   struct dt_pointers *pointees)
{
	struct loading loading = { .fn = fn,
				   .address = address,
				   .insn = insn,
				   .pointees = pointees,
				   .rank = DT_RANK_DERIVED,
				   .tagged = pointer_to(NULL, DT_RANK_AFTER, 0) };
	struct dt_choice choice;

	pointees->count = 0;
	pointees->is_void = pointees->is_frame = false;
	if (dt_function__choose(fn, address, insn, (struct dt_touch){ WORD, false }, &choice) !=
	    DT_TYPED)
		return;
	loading.rules = choice.rules;
	if (load_from_vtable(&loading, choice.inner.pointer))
		return;
	if (choice.is_weak)
		loading.rank = DT_RANK_AFTER;
	/* The owner may be a derived class, which has more virtual methods and bases. */
	if (choice.owner.type != choice.inner.type &&
	    dt_type__pointee_at(choice.owner.type, choice.owner.offset))
		dt_type__walk(choice.owner.type, choice.owner.offset, note_pointee, &loading);
	else
		dt_type__walk(choice.inner.type, choice.inner.offset, note_pointee, &loading);
	/* A union holds one of several pointers. */
	for (u32 i = 0;
	     pointees->count + pointees->is_void + loading.has_number > 1 && i < pointees->count;
	     i++) {
		pointees->at[i].rank = DT_RANK_ASIDE;
		pointees->at[i].rules |= DT_BY(UNION);
	}
	if (loading.tagged.type) {
		loading.tagged.rules |= loading.rules;
		loading.tagged.flags = pointees->count ? DT_TAGGED : 0;
		dt_pointers__add(fn, pointees, loading.tagged);
	}
}

static void add_all(const struct dt_function *fn, struct dt_ref ref, u32 insn, enum dt_rank most,
		    struct dt_pointers *derived)
{
	struct dt_pointers found;

	dt_function__gather(fn, ref, insn, &found);
	derived->is_void |= found.is_void;
	for (u32 i = 0; i < found.count; i++) {
		found.at[i].rank = DT_MIN(found.at[i].rank, most);
		dt_pointers__add(fn, derived, found.at[i]);
	}
}

struct dt_type *dt_function__callee(const struct dt_function *fn, const struct dt_call *call)
{
	struct dt_type *callee = call->callee;
	struct dt_pointers targets;

	if (callee || !call->target.node)
		return callee;
	dt_function__gather(fn, call->target, call->insn, &targets);
	for (u32 i = 0; i < targets.count; i++) {
		if (!dt_type__is(targets.at[i].type, DT_TYPE_FUNCTION) ||
		    targets.at[i].rank < DT_RANK_BEFORE)
			continue;
		if (callee)
			return NULL;
		callee = dt_type__body(targets.at[i].type);
	}
	return callee;
}

static void derive_result(const struct dt_function *fn, const struct dt_node *node,
			  struct dt_pointers *derived)
{
	const struct dt_call *call = &fn->calls.at[node->a];
	struct dt_type *callee = dt_function__callee(fn, call), *pointee;

	/* These return their first argument, and compilers rely on it. */
	if (!node->imm && call->name &&
	    dt_is_one_of(call->name, fn->runtime->return_first_argument)) {
		add_all(fn, call->args[0], call->insn, DT_RANK_DERIVED, derived);
		return;
	}
	if (!callee)
		return;
	pointee = dt_type__pointee_at(dt_type__target(callee), node->imm);
	if (dt_type__is_aggregate(dt_type__target(callee)) &&
	    dt_function__signature(fn, callee, call)->returns_in_memory)
		pointee = node->imm || fn->convention->result_address != DT_NO_REG ?
				  NULL :
				  dt_type__target(callee);
	if (pointee && dt_type__is(pointee, DT_TYPE_VOID))
		derived->is_void = true;
	else if (pointee)
		dt_pointers__add(fn, derived, pointer_to(pointee, DT_RANK_DERIVED, 0));
}

/* Clearing a tag gives the same object. Any other mask gives another, such as its page. */
static void derive_masked(const struct dt_function *fn, const struct dt_node *node,
			  struct dt_pointers *derived)
{
	struct dt_pointers found;

	if (~(u64)node->imm & ~(u64)TAG_BITS)
		return;
	dt_function__gather(fn, node->inputs[0], node->where, &found);
	for (u32 i = 0; i < found.count; i++) {
		struct dt_pointer pointer = found.at[i];

		if (pointer.offset % WORD || pointer.stride || pointer.rank == DT_RANK_ASIDE ||
		    !dt_type__is_aggregate(pointer.type))
			continue;
		pointer.rank = DT_MIN(pointer.rank, DT_RANK_AFTER);
		pointer.rules |= DT_BY(TAG);
		pointer.flags &= ~DT_TAGGED;
		dt_pointers__add(fn, derived, pointer);
	}
}

bool dt_function__derive(const struct dt_function *fn, u32 index, struct dt_pointers *derived)
{
	const struct dt_node *node = dt_function__node(fn, index);

	derived->count = 0;
	derived->is_void = derived->is_frame = false;
	switch (node->kind) {
	case DT_NODE_LOAD:
		dt_function__pointees(fn, node->inputs[0], node->where, derived);
		if (node->inputs[1].node)
			add_all(fn, node->inputs[1], node->where, DT_RANK_BEFORE, derived);
		return true;
	case DT_NODE_RESULT:
		derive_result(fn, node, derived);
		return true;
	case DT_NODE_AND:
		derive_masked(fn, node, derived);
		return true;
	default:
		return dt_function__meet(fn, index, derived);
	}
}
