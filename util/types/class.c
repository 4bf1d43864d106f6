// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/class.h"

#define MAX_BASES 32
#define MAX_CLASSES 512

/* The base that shares the class's vtable pointer, or NULL. */
static struct dt_type *primary_base(struct dt_type *body)
{
	struct dt_member *members = dt_type__members(body);

	for (u32 i = 0; i < body->nr_members && !members[i].offset; i++) {
		if (members[i].is_base && dt_member__size(body, &members[i]) >= 8)
			return dt_member__type(body, &members[i]);
	}
	return NULL;
}

/* Searches the class and its primary bases for a child that `matches`. */
static bool find_child(struct dt_type **type, bool (*matches)(Dwarf_Die *die, u64 key), u64 key,
		       Dwarf_Die *found)
{
	for (int depth = 0; *type && depth < MAX_BASES; depth++) {
		*type = dt_type__body(*type);
		if (!dt_type__is_aggregate(*type))
			break;
		dt_die_for_each_child(found, &(*type)->die) {
			if (matches(found, key))
				return true;
		}
		*type = primary_base(*type);
	}
	return false;
}

static bool is_method_in_slot(Dwarf_Die *die, u64 slot)
{
	const char *name;
	Dwarf_Op *ops;

	if (!dwarf_hasattr(die, DW_AT_vtable_elem_location) ||
	    dt_die__expression(die, DW_AT_vtable_elem_location, &ops) != 1 || ops->number != slot)
		return false;
	name = dwarf_diename(die);
	return name && name[0] != '~'; /* clang gives every destructor slot 0 */
}

struct dt_type *dt_class__virtual_method(struct dt_type *type, u64 slot)
{
	Dwarf_Die die;

	return find_child(&type, is_method_in_slot, slot, &die) ?
		       dt_type__from_die(type->info, &die) :
		       NULL;
}

/* A virtual base is at: dup, deref, <distance>, minus, deref, plus */
static bool is_base_at(Dwarf_Die *die, u64 distance)
{
	Dwarf_Op *ops;

	if (dwarf_tag(die) != DW_TAG_inheritance ||
	    dt_die__expression(die, DW_AT_data_member_location, &ops) != 6)
		return false;
	if (ops[2].atom >= DW_OP_lit0 && ops[2].atom <= DW_OP_lit31)
		return ops[2].atom == DW_OP_lit0 + distance;
	return ops[2].number == distance;
}

struct dt_type *dt_class__virtual_base(struct dt_type *type, s64 vtable_offset)
{
	Dwarf_Die die;

	return find_child(&type, is_base_at, -(u64)vtable_offset, &die) ?
		       dt_type__of(type->info, &die) :
		       NULL;
}

static bool is_copy_constructor(struct dt_type *body, Dwarf_Die *method, const char *name)
{
	const char *class_name = dwarf_diename(&body->die);
	Dwarf_Die parameter;

	if (!class_name || strcspn(class_name, "<") != strlen(name) ||
	    !dt_starts_with(class_name, name))
		return false;
	dt_die_for_each_child(&parameter, method) {
		struct dt_type *type = dt_type__body(dt_type__of(body->info, &parameter));

		if (dwarf_tag(&parameter) == DW_TAG_formal_parameter &&
		    !dt_die__flag(&parameter, DW_AT_artificial))
			return type->kind == DT_TYPE_POINTER &&
			       dwarf_tag(&type->die) != DW_TAG_pointer_type &&
			       dt_type__same(dt_type__target(type), body);
	}
	return false;
}

static bool is_special_method(struct dt_type *body, Dwarf_Die *method)
{
	const char *name = dwarf_diename(method);
	u64 defaulted = 0;

	if (dwarf_hasattr(method, DW_AT_virtuality))
		return true;
	dt_die__number(method, DW_AT_defaulted, &defaulted);
	if (!name || defaulted == DW_DEFAULTED_in_class ||
	    dwarf_hasattr(method, DW_AT_artificial) || dwarf_hasattr(method, DW_AT_deleted))
		return false;
	return name[0] == '~' || is_copy_constructor(body, method, name);
}

static bool needs_address(struct dt_type *type, unsigned int *classes_left)
{
	struct dt_type *body = dt_type__body(dt_type__element(type));
	struct dt_member *members = dt_type__members(body);
	u64 convention;
	Dwarf_Die die;

	if (!dt_type__is_aggregate(body) || !*classes_left || !dt_die__has_namespaces(&body->die))
		return false;
	--*classes_left;
	if (dt_die__number(&body->die, DW_AT_calling_convention, &convention))
		return convention == DW_CC_pass_by_reference;
	dt_die_for_each_child(&die, &body->die) {
		if (dwarf_tag(&die) == DW_TAG_subprogram && is_special_method(body, &die))
			return true;
	}
	for (u32 i = 0; i < body->nr_members; i++) {
		if (needs_address(dt_member__type(body, &members[i]), classes_left))
			return true;
	}
	return false;
}

bool dt_class__needs_address(struct dt_type *type)
{
	unsigned int classes_left = MAX_CLASSES;

	return needs_address(type, &classes_left);
}
