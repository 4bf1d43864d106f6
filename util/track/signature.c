// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/signature.h"

#include "types/class.h"

#define WORD 8
#define LARGEST_IN_REGISTERS 16

struct word {
	struct dt_type *pointee;
	unsigned int paths;
	bool has_integer;
};

static bool note_word(const struct dt_path *path, void *context)
{
	const struct dt_step *leaf = dt_path__leaf(path);
	struct dt_type *body = dt_type__body(leaf->type);
	struct word *word = context;

	if (path->in_hole)
		return true;
	word->has_integer |= !body->is_float;
	if (body->kind != DT_TYPE_POINTER || leaf->start != path->offset)
		return true;
	if (!word->pointee || !dt_type__same(word->pointee, dt_type__target(body)))
		word->paths++;
	word->pointee = dt_type__target(body);
	return true;
}

struct dt_type *dt_type__pointee_at(struct dt_type *type, s64 offset)
{
	struct dt_type *body = dt_type__body(type);
	struct word word = { 0 };

	if (body->kind == DT_TYPE_POINTER || body->kind == DT_TYPE_SCALAR)
		return body->kind == DT_TYPE_POINTER && !offset ? dt_type__target(body) : NULL;
	dt_type__walk(type, offset, note_word, &word);
	return word.paths == 1 ? word.pointee : NULL;
}

static bool has_integer(struct dt_type *type, s64 offset)
{
	struct word word = { 0 };

	dt_type__walk(type, offset, note_word, &word);
	dt_type__walk(type, offset + WORD / 2, note_word, &word);
	return word.has_integer;
}

struct assigner {
	const struct dt_arch *arch;
	struct dt_signature *signature;
	unsigned int next;
};

static void assign(struct assigner *a, struct dt_type *pointee)
{
	if (a->next < a->arch->nr_args)
		a->signature->pointees[a->next++] = pointee;
}

/* Returns false where the rules are too fine to be sure of the arguments after this one. */
static bool assign_parameter(struct assigner *a, struct dt_type *type)
{
	u64 size = dt_type__size(type);

	if (dt_type__body(type)->is_float) {
		if (a->arch->floats_use_args)
			assign(a, NULL);
		return size <= WORD;
	}
	if (!dt_type__is_aggregate(type)) {
		assign(a, dt_type__pointee_at(type, 0));
		return size && size <= WORD;
	}
	if (dt_class__needs_address(type)) {
		assign(a, type);
		return true;
	}
	if (!size || size > LARGEST_IN_REGISTERS ||
	    a->next + (size + WORD - 1) / WORD > a->arch->nr_args)
		return false;
	for (u64 at = 0; at < size; at += WORD) {
		if (!has_integer(type, (s64)at))
			return false;
		assign(a, dt_type__pointee_at(type, (s64)at));
	}
	return true;
}

static void read_prototype(struct assigner *a, struct dt_type *function)
{
	struct dt_type *result = dt_type__target(function);
	Dwarf_Die prototype = function->die, die;

	/* An out-of-line copy of an inline function lists its parameters in any order. */
	for (int depth = 0;
	     depth < 4 && dt_die__follow_own(&prototype, DW_AT_abstract_origin, &die); depth++)
		prototype = die;
	if (dt_type__is_aggregate(result)) {
		result = dt_type__complete(result);
		if (dt_type__body(result)->is_declaration)
			return;
		a->signature->returns_in_memory = dt_type__size(result) > LARGEST_IN_REGISTERS ||
						  dt_class__needs_address(result);
	}
	if (a->signature->returns_in_memory && a->arch->result_address == DT_NO_REG)
		assign(a, result);
	else if (a->signature->returns_in_memory)
		a->signature->pointees[DT_COUNT(a->signature->pointees) - 1] = result;
	dt_die_for_each_child(&die, &prototype) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_GNU_formal_parameter_pack ||
		    (tag == DW_TAG_formal_parameter &&
		     !assign_parameter(a, dt_type__of(function->info, &die))))
			break;
	}
}

/* The optimiser may drop or split a local function's parameters. Its own DWARF says what is left.
 */
static bool read_entry_locations(struct assigner *a, struct dt_type *function, u64 entry)
{
	bool found = false;
	Dwarf_Die die;

	dt_die_for_each_child(&die, &function->die) {
		Dwarf_Attribute location;
		size_t count;
		Dwarf_Op *ops;

		if (dwarf_tag(&die) != DW_TAG_formal_parameter ||
		    !dwarf_attr(&die, DW_AT_location, &location) ||
		    dwarf_getlocation_addr(&location, entry, &ops, &count, 1) != 1 || count != 1)
			continue;
		for (unsigned int i = 0; i < a->arch->nr_args; i++) {
			if (a->arch->args[i] == dt_op__register(ops)) {
				a->signature->pointees[i] =
					dt_type__pointee_at(dt_type__of(function->info, &die), 0);
				found = true;
			}
		}
	}
	return found;
}

static bool follows_the_abi(struct dt_type *function)
{
	Dwarf_Die unit;
	u64 convention;

	if (dt_die__number(&function->die, DW_AT_calling_convention, &convention) &&
	    convention != DW_CC_normal)
		return false;
	return !dwarf_diecu(&function->die, &unit, NULL, NULL) ||
	       dwarf_srclang(&unit) != DW_LANG_Rust;
}

const struct dt_signature *dt_signature__of(const struct dt_arch *arch, struct dt_type *function,
					    const struct dt_call *call)
{
	bool is_clone = call->name && strchr(call->name, '.');
	struct assigner a = { arch, function->signature, 0 };
	Dwarf_Addr entry = call->entry;

	if (a.signature)
		return a.signature;
	a.signature = dt_arena__alloc(&function->info->arena, 1, sizeof(*a.signature));
	/* Callers may name a clone by the entry of the function that it came from. */
	if (!is_clone)
		function->signature = a.signature;
	if (entry &&
	    (is_clone || !dt_die__flag(&function->die, DW_AT_external) ||
	     !follows_the_abi(function)) &&
	    !dt_type__is_aggregate(dt_type__target(function)) &&
	    read_entry_locations(&a, function, entry))
		return a.signature;
	if (!is_clone && follows_the_abi(function))
		read_prototype(&a, function);
	return a.signature;
}
