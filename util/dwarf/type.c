// SPDX-License-Identifier: GPL-2.0-or-later
/* Types, their members and their parameters. */
#include "dwarf/unit.h"

#define MAX_MEMBERS 1000000
#define AT_GO_KIND 0x2900
#define AT_GO_ELEM 0x2902
#define AT_GO_EMBEDDED_FIELD 0x2903
#define GO_KIND_STRUCT 25

static enum dt_type_kind kind_of(int tag)
{
	switch (tag) {
	case DW_TAG_base_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_ptr_to_member_type:
		return DT_TYPE_SCALAR;
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return DT_TYPE_POINTER;
	case DW_TAG_array_type:
		return DT_TYPE_ARRAY;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		return DT_TYPE_STRUCT;
	case DW_TAG_union_type:
		return DT_TYPE_UNION;
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		return DT_TYPE_FUNCTION;
	case DW_TAG_typedef:
		return DT_TYPE_TYPEDEF;
	default:
		return DT_TYPE_VOID;
	}
}

static enum dt_flavour flavour_of(Dwarf_Die *die)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_enumeration_type:
		return DT_ENUM;
	case DW_TAG_ptr_to_member_type:
		return DT_MEMBER_POINTER;
	case DW_TAG_reference_type:
		return DT_REFERENCE;
	case DW_TAG_rvalue_reference_type:
		return DT_RVALUE_REFERENCE;
	case DW_TAG_array_type:
		return dwarf_hasattr(die, DW_AT_GNU_vector) ? DT_VECTOR : DT_PLAIN;
	case DW_TAG_class_type:
		return DT_CLASS;
	default:
		return DT_PLAIN;
	}
}

static u8 qualifier_of(int tag)
{
	return tag == DW_TAG_const_type	   ? DT_QUALIFIER_CONST :
	       tag == DW_TAG_volatile_type ? DT_QUALIFIER_VOLATILE :
	       tag == DW_TAG_restrict_type ? DT_QUALIFIER_RESTRICT :
	       tag == DW_TAG_atomic_type   ? DT_QUALIFIER_ATOMIC :
					     0;
}

static struct dt_type *read_type(struct dt_debuginfo *info, Dwarf_Die *die)
{
	enum dt_type_kind kind = kind_of(dwarf_tag(die));
	struct dt_type *type;
	u64 encoding;

	if (kind == DT_TYPE_VOID)
		return info->void_type;
	type = dt_type__new(info, kind);
	type->unit = &dt_cu__of(info, die)->unit;
	type->handle = dt_handle__of(die);
	type->flavour = flavour_of(die);
	type->overlaps = kind == DT_TYPE_UNION;
	if (kind == DT_TYPE_ARRAY && dwarf_hasattr(die, DW_AT_data_location))
		return dt_dwarf__as_descriptor(type);
	if (kind == DT_TYPE_ARRAY)
		type->count = die_get_array_count(die, type->unit->language->first_index);
	/* Go describes a `func` value, which points to a closure, as the function itself. */
	if (dwarf_tag(die) == DW_TAG_subroutine_type && type->unit->language == &dt_language_go) {
		type->size = DT_POINTER_SIZE;
		type->has_size = true;
	}
	if (kind == DT_TYPE_ARRAY || kind == DT_TYPE_FUNCTION)
		return type;
	if (kind != DT_TYPE_POINTER)
		type->tag = dwarf_diename(die);
	if (!type->tag && type->unit->language->has_classes)
		type->tag = die_name_closure(info, die);
	if (kind != DT_TYPE_TYPEDEF && die_get_attr_udata(die, DW_AT_byte_size, &type->size)) {
		type->has_size = true;
		type->size = type->size <= DT_MAX_TYPE_SIZE ? type->size : 0;
	}
	if (kind == DT_TYPE_STRUCT || kind == DT_TYPE_UNION)
		type->is_declaration = dwarf_hasattr(die, DW_AT_declaration);
	if (kind == DT_TYPE_SCALAR && die_get_attr_udata(die, DW_AT_encoding, &encoding)) {
		type->is_float = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
		type->flavour = encoding == DW_ATE_complex_float ? DT_COMPLEX : type->flavour;
	}
	return type;
}

static struct dt_qualified read_qualified(struct dt_debuginfo *info, Dwarf_Die die)
{
	struct dt_map *types = &dt_reader__of(info)->types;
	u8 qualifiers = 0;

	for (int depth = 0; depth < MAX_DIE_DEPTH; depth++) {
		struct dt_type *type = dt_map__get(types, (uintptr_t)die.addr);
		u8 qualifier;

		if (type)
			return (struct dt_qualified){ type, qualifiers };
		qualifier = qualifier_of(dwarf_tag(&die));
		qualifiers |= qualifier;
		if (die_get_own_ref(&die, qualifier ? DW_AT_type : DW_AT_signature, &die))
			continue;
		if (qualifier)
			break;
		type = read_type(info, &die);
		dt_map__set(types, (uintptr_t)die.addr, type);
		return (struct dt_qualified){ type, qualifiers };
	}
	return (struct dt_qualified){ info->void_type, qualifiers };
}

struct dt_type *die_as_type(struct dt_debuginfo *info, Dwarf_Die *die)
{
	return read_qualified(info, *die).type;
}

struct dt_qualified die_get_type(struct dt_debuginfo *info, Dwarf_Die *die)
{
	Dwarf_Die type;

	return die_get_ref(die, DW_AT_type, &type) ? read_qualified(info, type) :
						     (struct dt_qualified){ info->void_type, 0 };
}

static void add_member(dt_member_list *members, Dwarf_Die *die)
{
	u64 start, width;

	if (dwarf_hasattr(die, DW_AT_declaration) || members->count == MAX_MEMBERS ||
	    !die_get_member_bits(die, &start, &width) || start / 8 > DT_MAX_TYPE_SIZE)
		return;
	dt_vec__add(members, (struct dt_member){
				     .offset = start / 8,
				     .name = dwarf_diename(die),
				     .handle = dt_handle__of(die),
				     .bits = (u16)width,
				     .first_bit = start % 8,
				     .is_base = dwarf_tag(die) == DW_TAG_inheritance,
			     });
}

static void note_role(struct dt_member *member, Dwarf_Die *parent)
{
	if (dwarf_tag(parent) == DW_TAG_variant) {
		member->role = die_get_attr_udata(parent, DW_AT_discr_value, &member->case_value) ?
				       DT_VARIANT :
				       DT_DEFAULT_VARIANT;
	} else if (!member->name) {
		member->role = DT_DISCRIMINANT;
		member->name = "(discriminant)";
	}
}

static void read_members(struct dt_type *type, dt_member_list *members, Dwarf_Die *parent,
			 int depth)
{
	Dwarf_Die die;

	die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_member || tag == DW_TAG_inheritance) {
			size_t before = members->count;

			add_member(members, &die);
			if (depth && members->count > before)
				note_role(dt_vec__last(members), parent);
		} else if ((tag == DW_TAG_variant_part || tag == DW_TAG_variant) && depth < 2) {
			type->overlaps = true;
			read_members(type, members, &die, depth + 1);
		} else if (tag == DW_TAG_subprogram && !type->has_subscript) {
			const char *name = dwarf_diename(&die);

			type->has_subscript = name && !strcmp(name, "operator[]");
		}
	}
}

void dt_dwarf__members(struct dt_type *body, dt_member_list *members)
{
	Dwarf_Die die = dt_handle__die(body->handle);

	if (body->flavour == DT_DESCRIPTOR)
		dt_dwarf__descriptor_members(body, members);
	else
		read_members(body, members, &die, 0);
	dt_dwarf__mend_frame(body, members);
}

struct dt_type *dt_dwarf__argument(struct dt_type *body)
{
	Dwarf_Die own = dt_handle__die(body->handle), die;

	if (die_get_own_ref(&own, AT_GO_ELEM, &die))
		return die_as_type(body->info, &die);
	die_for_each_child(&die, &own) {
		if (dwarf_tag(&die) == DW_TAG_template_type_parameter)
			return die_get_type(body->info, &die).type;
	}
	return NULL;
}

/* Go lists a function's results among its parameters. Only the first is followed. */
struct dt_qualified dt_dwarf__target(struct dt_type *type)
{
	Dwarf_Die own = dt_handle__die(type->handle), die;

	if (type->kind == DT_TYPE_FUNCTION && dt_dwarf__coroutine_frame(type))
		return (struct dt_qualified){ type->info->void_type, 0 };
	if (type->kind != DT_TYPE_FUNCTION || type->unit->language != &dt_language_go)
		return die_get_type(type->info, &own);
	die_get_own_ref(&own, DW_AT_abstract_origin, &own);
	die_for_each_child(&die, &own) {
		if (die_get_flag(&die, DW_AT_variable_parameter))
			return die_get_type(type->info, &die);
	}
	return (struct dt_qualified){ type->info->void_type, 0 };
}

void dt_dwarf__prototype(struct dt_type *function, struct dt_prototype *prototype)
{
	Dwarf_Die own = dt_handle__die(function->handle), list = own, die;
	DT_VEC(struct dt_parameter) parameters = { 0 };
	struct dt_type *frame = dt_dwarf__coroutine_frame(function);
	bool is_after_pack = false;
	u64 convention;

	prototype->is_external = die_get_flag(&own, DW_AT_external);
	prototype->never_returns = die_get_flag(&own, DW_AT_noreturn);
	prototype->is_old_style =
		dwarf_tag(&own) == DW_TAG_subroutine_type && !die_get_flag(&own, DW_AT_prototyped);
	prototype->is_irregular = die_get_attr_udata(&own, DW_AT_calling_convention, &convention) &&
				  convention != DW_CC_normal;
	/* An out-of-line copy of an inline function lists its parameters in any order. */
	for (int depth = 0; depth < 4 && die_get_own_ref(&list, DW_AT_abstract_origin, &die);
	     depth++)
		list = die;
	die_for_each_child(&die, &list) {
		int tag = dwarf_tag(&die);

		is_after_pack |= tag == DW_TAG_GNU_formal_parameter_pack;
		prototype->is_variadic |= tag == DW_TAG_unspecified_parameters;
		if (tag != DW_TAG_formal_parameter ||
		    (function->unit->language == &dt_language_go &&
		     die_get_flag(&die, DW_AT_variable_parameter)))
			continue;
		dt_vec__add(&parameters,
			    (struct dt_parameter){ NULL, die_get_type(function->info, &die),
						   dwarf_hasattr(&die, DW_AT_artificial) });
		prototype->nr_listed += !is_after_pack;
	}
	if (frame) {
		dt_vec__add(&parameters,
			    (struct dt_parameter){ .declared.type = dt_type__pointer_to(frame) });
		prototype->nr_listed = 1;
	}
	prototype->count = (u32)parameters.count;
	prototype->parameters = dt_vec__move_to(&parameters, &function->info->arena);
}

static void read_bounds(Dwarf_Die *array, struct dt_arena *arena, struct dt_source_form *form)
{
	DT_VEC(u64) bounds = { 0 };
	Dwarf_Die range;
	u64 count;

	die_for_each_child(&range, array) {
		if (die_get_attr_udata(&range, DW_AT_upper_bound, &count))
			count++;
		else if (!die_get_attr_udata(&range, DW_AT_count, &count))
			count = DT_NO_BOUND;
		dt_vec__add(&bounds, count);
	}
	form->nr_bounds = (u32)bounds.count;
	form->bounds = dt_vec__move_to(&bounds, arena);
}

static void read_enumerators(Dwarf_Die *type, struct dt_arena *arena, struct dt_source_form *form)
{
	DT_VEC(struct dt_enumerator) all = { 0 };
	Dwarf_Attribute attribute;
	Dwarf_Die die;
	u64 value;

	die_for_each_child(&die, type) {
		if (!dwarf_diename(&die) || !die_get_attr_udata(&die, DW_AT_const_value, &value))
			continue;
		dwarf_attr(&die, DW_AT_const_value, &attribute);
		dt_vec__add(&all,
			    (struct dt_enumerator){ dwarf_diename(&die), value,
						    dwarf_whatform(&attribute) == DW_FORM_sdata });
	}
	form->nr_enumerators = (u32)all.count;
	form->enumerators = dt_vec__move_to(&all, arena);
}

static enum dt_access access_of(Dwarf_Die *die)
{
	u64 access = 0;

	die_get_attr_udata(die, DW_AT_accessibility, &access);
	return access == DW_ACCESS_public    ? DT_ACCESS_PUBLIC :
	       access == DW_ACCESS_protected ? DT_ACCESS_PROTECTED :
	       access == DW_ACCESS_private   ? DT_ACCESS_PRIVATE :
					       DT_ACCESS_DEFAULT;
}

void dt_dwarf__source_form(struct dt_type *type, struct dt_source_form *form)
{
	Dwarf_Die die = dt_handle__die(type->handle), owner;
	u64 go_kind;

	die_get_attr_udata(&die, DW_AT_alignment, &form->alignment);
	form->name = type->tag ? NULL : dwarf_diename(&die);
	form->access = access_of(&die);
	form->is_built_in =
		type->kind == DT_TYPE_STRUCT && type->unit->language == &dt_language_go &&
		die_get_attr_udata(&die, AT_GO_KIND, &go_kind) && go_kind != GO_KIND_STRUCT;
	if (type->kind == DT_TYPE_ARRAY)
		read_bounds(&die, &type->info->arena, form);
	else if (type->flavour == DT_ENUM)
		read_enumerators(&die, &type->info->arena, form);
	else if (type->flavour == DT_MEMBER_POINTER &&
		 die_get_own_ref(&die, DW_AT_containing_type, &owner))
		form->owner = die_as_type(type->info, &owner);
}

void dt_dwarf__member_form(struct dt_debuginfo *info, struct dt_handle member,
			   struct dt_member_form *form)
{
	Dwarf_Die die = dt_handle__die(member);

	(void)info;
	die_get_attr_udata(&die, DW_AT_alignment, &form->alignment);
	form->access = access_of(&die);
	form->is_artificial = die_get_flag(&die, DW_AT_artificial);
	form->is_embedded = die_get_flag(&die, AT_GO_EMBEDDED_FIELD);
}
