// SPDX-License-Identifier: GPL-2.0-or-later
/* A C++ class's virtual methods and bases, and how it is passed. */
#include "dwarf/reader.h"

static bool read_virtual_method(struct dt_debuginfo *info, Dwarf_Die *die,
				struct dt_vtable_entry *entry)
{
	const char *name;
	Dwarf_Op *ops;

	if (!dwarf_hasattr(die, DW_AT_vtable_elem_location) ||
	    die_get_expression(die, DW_AT_vtable_elem_location, &ops) != 1)
		return false;
	name = dwarf_diename(die);
	*entry = (struct dt_vtable_entry){ dt_mul((s64)ops->number, DT_POINTER_SIZE),
					   die_as_type(info, die) };
	return name && name[0] != '~'; /* clang gives every destructor slot 0 */
}

/* A virtual base is at: dup, deref, <distance>, minus, deref, plus */
static bool read_virtual_base(struct dt_debuginfo *info, Dwarf_Die *die,
			      struct dt_vtable_entry *entry)
{
	Dwarf_Op *ops;

	if (die_get_expression(die, DW_AT_data_member_location, &ops) != 6)
		return false;
	entry->offset = dt_sub(0, ops[2].atom >= DW_OP_lit0 && ops[2].atom <= DW_OP_lit31 ?
					  ops[2].atom - DW_OP_lit0 :
					  (s64)ops[2].number);
	entry->type = die_get_type(info, die).type;
	return true;
}

static bool is_copy_constructor(struct dt_type *body, Dwarf_Die *method, const char *name)
{
	const char *class_name = body->tag;
	Dwarf_Die parameter;

	if (!class_name || strcspn(class_name, "<") != strlen(name) ||
	    !dt_starts_with(class_name, name))
		return false;
	die_for_each_child(&parameter, method) {
		struct dt_type *type = dt_type__body(die_get_type(body->info, &parameter).type);

		if (dwarf_tag(&parameter) == DW_TAG_formal_parameter &&
		    !die_get_flag(&parameter, DW_AT_artificial))
			return type->kind == DT_TYPE_POINTER && type->flavour != DT_PLAIN &&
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
	die_get_attr_udata(method, DW_AT_defaulted, &defaulted);
	if (!name || defaulted == DW_DEFAULTED_in_class ||
	    dwarf_hasattr(method, DW_AT_artificial) || dwarf_hasattr(method, DW_AT_deleted))
		return false;
	return name[0] == '~' || is_copy_constructor(body, method, name);
}

void dt_dwarf__class(struct dt_type *body, struct dt_class *class)
{
	Dwarf_Die own = dt_handle__die(body->handle), die;
	DT_VEC(struct dt_vtable_entry) entries = { 0 };
	struct dt_vtable_entry entry;
	u64 convention;

	if (die_get_attr_udata(&own, DW_AT_calling_convention, &convention))
		class->passing = convention == DW_CC_pass_by_reference ? DT_PASSED_BY_ADDRESS :
									 DT_PASSED_BY_VALUE;
	die_for_each_child(&die, &own) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_subprogram && !class->passing && is_special_method(body, &die))
			class->passing = DT_PASSED_BY_ADDRESS;
		if ((tag == DW_TAG_subprogram && read_virtual_method(body->info, &die, &entry)) ||
		    (tag == DW_TAG_inheritance && read_virtual_base(body->info, &die, &entry)))
			dt_vec__add(&entries, entry);
	}
	class->nr_entries = (u32)entries.count;
	class->entries = dt_vec__move_to(&entries, &body->info->arena);
}
