// SPDX-License-Identifier: GPL-2.0-or-later
#include "dwarf/loader.h"

#include "dwarf/contents.h"

static struct dt_type *type_or_none(struct dt_debuginfo *info, Dwarf_Die die)
{
	return die.addr ? die_as_type(info, &die) : NULL;
}

static struct dt_unit *unit_of_code(struct dt_debuginfo *info, u64 address)
{
	struct dt_cu *cu = dt_reader__unit_of_code(info, address);

	return cu ? &cu->unit : NULL;
}

/* With link-time optimisation, gcc leaves the types in other units. Go always does. */
static bool has_types(struct dt_unit *unit)
{
	Dwarf_Die die;

	if (dt_dwarf__obstacle(unit->info, unit))
		return false;
	if (unit->language->has_runtime_types ||
	    (unit->name && !strcmp(unit->name, "<artificial>")))
		return true;
	for (int end = dwarf_child(&dt_unit__cu(unit)->die, &die); !end;
	     end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_base_type || tag == DW_TAG_pointer_type ||
		    tag == DW_TAG_imported_unit)
			return true;
	}
	return false;
}

static struct dt_type *function_at(struct dt_unit *unit, u64 address)
{
	return type_or_none(unit->info, die_find_realfunc(dt_unit__cu(unit), address));
}

static struct dt_type *function_named(struct dt_unit *unit, const char *name)
{
	Dwarf_Die die = dt_cu__declaration(dt_unit__cu(unit), name);

	return die.addr && dwarf_tag(&die) == DW_TAG_subprogram ? die_as_type(unit->info, &die) :
								  NULL;
}

static struct dt_type *twin(struct dt_unit *unit, const char *name)
{
	struct dt_type *body = type_or_none(unit->info, dt_cu__body(dt_unit__cu(unit), name));

	return body ? body : function_named(unit, name);
}

static void structs(struct dt_unit *unit, dt_types *found)
{
	struct dt_cu *cu = dt_unit__cu(unit);
	const struct dt_contents *contents = dt_cu__read(cu, DT_CU_TOP);

	dt_vec_for_each(entry, &contents->structs)
		dt_vec__add(found, type_or_none(unit->info, dt_cu__die(cu, *entry)));
}

static struct dt_type *struct_named(struct dt_unit *unit, const char *name)
{
	return type_or_none(unit->info,
			    dt_cu__definition(dt_unit__cu(unit), dt_hash_text(0, name)));
}

static struct dt_type *definition(struct dt_debuginfo *info, const char *name)
{
	struct dt_cu *cu = dt_reader__unit_of_type(info, dt_hash_text(0, name));

	return cu ? struct_named(&cu->unit, name) : NULL;
}

static bool holders(struct dt_unit *unit, struct dt_type *held, size_t most, dt_holders *found)
{
	const struct dt_heir *all;
	size_t count = dt_cu__heirs(dt_unit__cu(unit), held->handle.entry, &all);

	for (size_t i = 0; i < count && count <= most; i++)
		dt_vec__add(found, (struct dt_holder){
					   type_or_none(unit->info, dt_cu__die(dt_unit__cu(unit),
									       all[i].entry)),
					   0 });
	return count <= most;
}

static void add_ranges(Dwarf_Die die, dt_ranges *ranges)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0;
	     die.addr && (at = die_get_ranges(&die, at, &base, &start, &end)) > 0;)
		dt_vec__add(ranges, (struct dt_range){ start, end });
}

static void code_at(struct dt_unit *unit, u64 address, dt_ranges *ranges)
{
	add_ranges(die_find_realfunc(dt_unit__cu(unit), address), ranges);
}

static void scope_code(const struct dt_scope *scope, dt_ranges *ranges)
{
	add_ranges(dt_handle__die(scope->handle), ranges);
}

static struct dt_qualified type_behind(struct dt_debuginfo *info, struct dt_handle handle)
{
	Dwarf_Die die = dt_handle__die(handle);

	return die_get_type(info, &die);
}

static struct dt_type *variable_type(struct dt_debuginfo *info, struct dt_handle variable)
{
	return type_behind(info, variable).type;
}

static const char *variable_name(struct dt_handle variable)
{
	Dwarf_Die die = dt_handle__die(variable);

	return dwarf_diename(&die);
}

static const char *scoped_name(struct dt_type *type)
{
	Dwarf_Die die = dt_handle__die(type->handle);

	return dt_cu__scoped_name(dt_unit__cu(type->unit), &die);
}

/* An entry's number is its offset, with these marks. One in a .dwo file has none. */
#define OF_ALT ((u64)1 << 63)
#define OF_TYPES ((u64)1 << 62) /* DWARF 4's section .debug_types */

static u64 number_of(struct dt_debuginfo *info, struct dt_handle handle)
{
	const struct dt_reader *reader = dt_reader__of(info);
	Dwarf_Die die = dt_handle__die(handle);
	Dwarf *dwarf = dwarf_cu_getdwarf(die.cu);
	Dwarf_Half version;
	u8 kind;

	if (!dwarf || (dwarf != reader->dwarf && dwarf != reader->alt) ||
	    dwarf_cu_info(die.cu, &version, &kind, NULL, NULL, NULL, NULL, NULL))
		return 0;
	return dwarf_dieoffset(&die) | (dwarf == reader->alt ? OF_ALT : 0) |
	       (version < 5 && kind == DW_UT_type ? OF_TYPES : 0);
}

static struct dt_handle handle_of(struct dt_debuginfo *info, u64 number)
{
	Dwarf *dwarf = number & OF_ALT ? dt_reader__of(info)->alt : dt_reader__of(info)->dwarf;
	Dwarf_Die die = DIE_NONE;

	(number & OF_TYPES ? dwarf_offdie_types :
			     dwarf_offdie)(dwarf, number & ~(OF_ALT | OF_TYPES), &die);
	return dt_handle__of(&die);
}

static struct dt_type *type_at(struct dt_debuginfo *info, struct dt_handle handle)
{
	Dwarf_Die die = dt_handle__die(handle);

	return die.addr ? die_as_type(info, &die) : info->void_type;
}

static void structs_that_start_with(struct dt_unit *unit, const char *member, dt_types *structs)
{
	struct dt_cu *cu = dt_unit__cu(unit);
	u64 hash = dt_hash_text(0, member);

	dt_vec_for_each(head, &dt_cu__read(cu, DT_CU_HEADS)->heads) {
		Dwarf_Die die = dt_cu__die(cu, head->entry);

		if (head->first == hash)
			dt_vec__add(structs, die_as_type(unit->info, &die));
	}
}

static u64 key_of_use(const struct dt_cu *cu, const void *type)
{
	return dt_hash_mix(dt_hash_mix(0, (uintptr_t)cu), (uintptr_t)type);
}

/* Notes the type that is under all pointers and typedefs, unless the entry is a part of it. */
static void add_use(struct dt_cu *cu, Dwarf_Die die, const void **parents, int nr_parents)
{
	Dwarf_Die next;

	for (int depth = 0; depth < MAX_DIE_DEPTH && die_get_own_ref(&die, DW_AT_type, &next);
	     depth++)
		die = next;
	for (int i = 0; i < nr_parents; i++) {
		if (parents[i] == die.addr)
			return;
	}
	if (dwarf_haschildren(&die) > 0)
		dt_map__set(&cu->unit.info->uses, key_of_use(cu, die.addr), cu);
}

static void add_uses(struct dt_cu *cu, Dwarf_Die *parent, const void **parents, int depth)
{
	Dwarf_Die die;

	parents[depth] = parent->addr;
	die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter ||
		    tag == DW_TAG_member || tag == DW_TAG_subprogram)
			add_use(cu, die, parents, depth + 1);
		/* What was inlined is declared where it is defined. */
		if (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type &&
		    depth < MAX_DIE_DEPTH)
			add_uses(cu, &die, parents, depth + 1);
	}
}

static bool is_declared_with(struct dt_type *body)
{
	struct dt_cu *cu = dt_unit__cu(body->unit);
	const void *parents[MAX_DIE_DEPTH + 1];

	if (!cu->has_sought_uses)
		add_uses(cu, &cu->die, parents, 0);
	cu->has_sought_uses = true;
	return dt_map__get(&body->info->uses, key_of_use(cu, body->handle.entry));
}

const struct dt_loader dt_dwarf_loader = {
	.new_index = dt_index__new,
	.delete_index = dt_index__delete,
	.open = dt_reader__open,
	.close = dt_reader__close,
	.unit_of_code = unit_of_code,
	.has_types = has_types,
	.obstacle = dt_dwarf__obstacle,
	.unit_number = dt_reader__unit_number,
	.function_at = function_at,
	.function_named = function_named,
	.struct_named = struct_named,
	.holders = holders,
	.code_at = code_at,
	.global_at = dt_dwarf__global_at,
	.target = dt_dwarf__target,
	.argument = dt_dwarf__argument,
	.described_at = dt_dwarf__described_at,
	.structs = structs,
	.structs_that_start_with = structs_that_start_with,
	.is_declared_with = is_declared_with,
	.twin = twin,
	.members = dt_dwarf__members,
	.member_type = type_behind,
	.definition = definition,
	.prototype = dt_dwarf__prototype,
	.source_form = dt_dwarf__source_form,
	.scoped_name = scoped_name,
	.class = dt_dwarf__class,
	.member_form = dt_dwarf__member_form,
	.position = dt_dwarf__position,
	.position_of_code = cu_find_lineinfo,
	.inlined_calls = dt_dwarf__inlined_calls,
	.entry_registers = dt_dwarf__entry_registers,
	.locals = die_collect_vars,
	.scope_code = scope_code,
	.variable_name = variable_name,
	.variable_type = variable_type,
	.number_of = number_of,
	.handle_of = handle_of,
	.type_at = type_at,
};
