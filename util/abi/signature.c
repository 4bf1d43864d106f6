// SPDX-License-Identifier: GPL-2.0-or-later
#include "abi/signature.h"

#include "abi/passing.h"
#include "types/member-chain.h"

struct assigner {
	const struct dt_convention *convention;
	struct dt_signature *signature;
	unsigned int next;
};

static void assign(struct assigner *a, struct dt_type *pointee)
{
	if (a->next < a->convention->nr_args)
		a->signature->pointees[a->next++] = pointee;
}

/* Returns false where the rules are too fine to be sure of the arguments after this one. */
static bool assign_parameter(struct assigner *a, struct dt_type *type)
{
	struct dt_passed passed = dt_convention__pass(a->convention, type, false);

	if (passed.by_address) {
		assign(a, type);
		return true;
	}
	if (passed.starts_even && a->next % 2)
		assign(a, NULL);
	if (!passed.is_known || a->next + passed.count > a->convention->nr_args)
		return false;
	for (unsigned int i = 0; i < passed.count; i++)
		assign(a, passed.pointees[i]);
	return true;
}

static void read_prototype(struct assigner *a, struct dt_type *function)
{
	struct dt_type *result = dt_type__target(function);
	const struct dt_prototype *prototype = dt_type__prototype(function);

	if (dt_type__is_aggregate(result)) {
		result = dt_type__complete(result);
		if (dt_type__body(result)->is_declaration)
			return;
		a->signature->returns_in_memory =
			dt_convention__pass(a->convention, result, true).by_address;
	}
	if (a->signature->returns_in_memory && a->convention->result_address == DT_NO_REG)
		assign(a, result);
	else if (a->signature->returns_in_memory)
		a->signature->pointees[DT_RESULT_ADDRESS] = result;
	for (u32 i = 0; i < prototype->nr_listed; i++) {
		if (!assign_parameter(a, prototype->parameters[i].declared.type))
			break;
	}
}

/* The optimiser may drop or split a local function's parameters. Their locations say what is left.
 */
static bool read_entry_registers(struct assigner *a, struct dt_type *function, u64 entry)
{
	struct dt_type *types[DT_REGS] = { 0 };
	bool found = false;

	dt_type__entry_registers(function, entry, types);
	for (unsigned int i = 0; i < a->convention->nr_args; i++) {
		struct dt_type *type = types[a->convention->args[i]];

		a->signature->pointees[i] = type ? dt_type__pointee_at(type, 0) : NULL;
		found |= type != NULL;
	}
	return found;
}

static void read_signature(struct assigner *a, struct dt_type *function, u64 entry, bool is_clone)
{
	const struct dt_prototype *prototype = dt_type__prototype(function);
	bool is_regular = (!is_clone || dt_type__language(function)->has_dotted_names) &&
			  !prototype->is_irregular &&
			  !dt_type__language(function)->has_loose_convention;

	if (entry && (!is_regular || !prototype->is_external) &&
	    !dt_type__is_aggregate(dt_type__target(function)) &&
	    read_entry_registers(a, function, entry))
		return;
	if (is_regular)
		read_prototype(a, function);
}

const struct dt_signature *dt_signature__of(const struct dt_convention *convention,
					    struct dt_type *function, u64 entry, bool is_clone)
{
	struct dt_debuginfo *info = function->info;
	u64 key = dt_hash_mix(dt_hash_mix((uintptr_t)convention + is_clone, (uintptr_t)function),
			      entry);
	struct assigner a = { convention, dt_map__get(&info->signatures, key), 0 };

	if (!a.signature) {
		a.signature = dt_arena__alloc(&info->arena, 1, sizeof(*a.signature));
		dt_map__set(&info->signatures, key, a.signature);
		read_signature(&a, function, entry, is_clone);
	}
	return a.signature;
}
