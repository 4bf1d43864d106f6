// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/type.h"

#include "types/unit.h"

#define POINTER_SIZE 8
#define MAX_MEMBERS 1000000
/* Pointers and arrays beyond this many do not show in a name or an identity. */
#define MAX_DECLARATORS 16

static struct dt_type *new_type(struct dt_debuginfo *info, enum dt_type_kind kind)
{
	struct dt_type *type = dt_arena__alloc(&info->arena, 1, sizeof(*type));

	type->info = info;
	type->kind = kind;
	type->body = kind == DT_TYPE_TYPEDEF ? NULL : type;
	return type;
}

static struct dt_type *void_type(struct dt_debuginfo *info)
{
	struct dt_type *type = dt_map__get(&info->types, 0);

	if (!type) {
		type = new_type(info, DT_TYPE_VOID);
		type->name = "void";
		type->target = type;
		type->has_size = type->has_members = true;
		dt_map__set(&info->types, 0, type);
	}
	return type;
}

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

static bool is_qualifier(int tag)
{
	return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
	       tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

static struct dt_type *read_type(struct dt_debuginfo *info, Dwarf_Die *die)
{
	struct dt_type *type;
	u64 encoding;

	if (kind_of(dwarf_tag(die)) == DT_TYPE_VOID)
		return void_type(info);
	type = new_type(info, kind_of(dwarf_tag(die)));
	type->die = *die;
	type->overlaps = type->kind == DT_TYPE_UNION;
	if (type->kind == DT_TYPE_STRUCT || type->kind == DT_TYPE_UNION)
		type->is_declaration = dwarf_hasattr(die, DW_AT_declaration);
	else if (type->kind == DT_TYPE_ARRAY)
		type->count = dt_die__array_count(die);
	else if (type->kind == DT_TYPE_SCALAR && dt_die__number(die, DW_AT_encoding, &encoding))
		type->is_float = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
	return type;
}

struct dt_type *dt_type__from_die(struct dt_debuginfo *info, Dwarf_Die *given)
{
	struct dt_type *type = NULL;
	Dwarf_Die die = *given;

	for (int depth = 0; !(type = dt_map__get(&info->types, (uintptr_t)die.addr)); depth++) {
		if (depth == DT_MAX_DIE_DEPTH)
			return void_type(info);
		if (is_qualifier(dwarf_tag(&die))) {
			if (!dt_die__follow_own(&die, DW_AT_type, &die))
				return void_type(info);
		} else if (!dt_die__follow_own(&die, DW_AT_signature, &die)) {
			type = read_type(info, &die);
			dt_map__set(&info->types, (uintptr_t)die.addr, type);
			break;
		}
	}
	return type;
}

struct dt_type *dt_type__of(struct dt_debuginfo *info, Dwarf_Die *die)
{
	Dwarf_Die type;

	return dt_die__follow(die, DW_AT_type, &type) ? dt_type__from_die(info, &type) :
							void_type(info);
}

struct dt_type *dt_type__pointer_to(struct dt_type *type)
{
	if (!type->pointer) {
		type->pointer = new_type(type->info, DT_TYPE_POINTER);
		type->pointer->target = type;
		type->pointer->size = POINTER_SIZE;
		type->pointer->has_size = true;
	}
	return type->pointer;
}

struct dt_type *dt_type__target(struct dt_type *type)
{
	if (!type->target)
		type->target = dt_type__of(type->info, &type->die);
	return type->target;
}

struct dt_type *dt_type__find_body(struct dt_type *type)
{
	struct dt_type *body = type;

	for (int depth = 0; body->kind == DT_TYPE_TYPEDEF; depth++)
		body = depth < DT_MAX_DIE_DEPTH ? dt_type__target(body) : void_type(type->info);
	type->body = body;
	return body;
}

struct dt_type *dt_type__element(struct dt_type *type)
{
	for (int depth = 0; dt_type__is(type, DT_TYPE_ARRAY); depth++)
		type = depth < MAX_DECLARATORS ? dt_type__target(dt_type__body(type)) :
						 void_type(type->info);
	return type;
}

u64 dt_type__find_size(struct dt_type *body)
{
	u64 size = 0;

	body->has_size = true;
	if (body->kind == DT_TYPE_ARRAY) {
		if (dt_type__is(dt_type__element(body), DT_TYPE_VOID) ||
		    __builtin_mul_overflow(dt_type__size(dt_type__complete(dt_type__target(body))),
					   body->count, &size))
			size = 0;
	} else if (!dt_die__number(&body->die, DW_AT_byte_size, &size)) {
		if (body->kind == DT_TYPE_POINTER)
			size = POINTER_SIZE;
		else if (dwarf_tag(&body->die) == DW_TAG_ptr_to_member_type)
			size = dt_type__is(dt_type__target(body), DT_TYPE_FUNCTION) ?
				       2 * POINTER_SIZE :
				       POINTER_SIZE;
	}
	body->size = size <= DT_MAX_TYPE_SIZE ? size : 0;
	return body->size;
}

static struct dt_type *find_definition(struct dt_debuginfo *info, u64 name_hash)
{
	struct dt_unit *unit = dt_debuginfo__unit_of_type(info, name_hash);
	Dwarf_Die *die = unit ? dt_unit__definition(unit, name_hash) : NULL;

	return die ? dt_type__from_die(info, die) : NULL;
}

struct dt_type *dt_type__complete(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type), *found = NULL;
	struct dt_debuginfo *info = type->info, *library;
	const char *name;

	if (!body->is_declaration)
		return type;
	/* A declaration has no other use for `target`. */
	if (body->target)
		return body->target == body ? type : body->target;
	name = dt_qualified_name(info, &body->die);
	if (name)
		found = find_definition(info, dt_hash_text(0, name));
	if (name && info->library && dt_unit__of(info, &body->die)->has_namespaces) {
		for (size_t i = 0;
		     !found && (library = info->library(info->context, info->object, i)); i++)
			found = find_definition(library, dt_hash_text(0, name));
	}
	body->target = found ? found : body;
	return found ? found : type;
}

typedef DT_VEC(struct dt_member) member_list;

static void add_member(member_list *members, Dwarf_Die *die)
{
	u64 start, width;

	if (dwarf_hasattr(die, DW_AT_declaration) || members->count == MAX_MEMBERS ||
	    !dt_die__member_bits(die, &start, &width) || start / 8 > DT_MAX_TYPE_SIZE)
		return;
	dt_vec__add(members, (struct dt_member){
				     .offset = start / 8,
				     .name = dwarf_diename(die),
				     .die = *die,
				     .bits = (u16)width,
				     .first_bit = start % 8,
				     .is_base = dwarf_tag(die) == DW_TAG_inheritance,
			     });
}

static void read_members(struct dt_type *type, member_list *members, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	dt_die_for_each_child(&die, parent) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_member || tag == DW_TAG_inheritance) {
			add_member(members, &die);
			/* The unnamed member of a variant part says which variant is there. */
			if (depth == 1 && members->count && !dt_vec__last(members)->name)
				dt_vec__last(members)->name = "(discriminant)";
		} else if ((tag == DW_TAG_variant_part || tag == DW_TAG_variant) && depth < 2) {
			type->overlaps = true;
			read_members(type, members, &die, depth + 1);
		}
	}
}

struct dt_member *dt_type__members(struct dt_type *type)
{
	member_list members = { 0 };

	type = dt_type__body(type);
	if (type->has_members)
		return type->members;
	type->has_members = true;
	if (dt_type__is_aggregate(type))
		read_members(type, &members, &type->die, 0);
	dt_vec__sort_by_key(&members);
	type->members =
		dt_arena__copy(&type->info->arena, members.at, members.count, sizeof(*members.at));
	type->nr_members = (u32)members.count;
	dt_vec__free(&members);
	return type->members;
}

struct dt_type *dt_member__type(struct dt_type *owner, struct dt_member *member)
{
	if (!member->type)
		member->type =
			dt_type__complete(dt_type__of(dt_type__body(owner)->info, &member->die));
	return member->type;
}

u64 dt_member__size(struct dt_type *owner, struct dt_member *member)
{
	return member->bits ? (member->first_bit + member->bits + 7u) / 8 :
			      dt_type__size(dt_member__type(owner, member));
}

static const char *keyword(struct dt_type *type)
{
	switch (dwarf_tag(&type->die)) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_union_type:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

static const char *name_at_depth(struct dt_type *type, int depth)
{
	const char *name, *suffix = type->kind == DT_TYPE_ARRAY ? "[]" : "*";
	int tag = type->die.addr ? dwarf_tag(&type->die) : 0;

	if (type->name)
		return type->name;
	if (type->kind == DT_TYPE_FUNCTION)
		return "(function_type)";
	if (type->kind == DT_TYPE_POINTER || type->kind == DT_TYPE_ARRAY) {
		if (tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type)
			suffix = "&";
		name = depth < MAX_DECLARATORS ? name_at_depth(dt_type__target(type), depth + 1) :
						 "...";
		return dt_arena__format(&type->info->arena, "%s%s", name, suffix);
	}
	name = dt_qualified_name(type->info, &type->die);
	if (!name)
		name = tag == DW_TAG_class_type		? "class " :
		       tag == DW_TAG_ptr_to_member_type ? "(member_pointer)" :
							  "";
	return dt_arena__format(&type->info->arena, "%s%s", keyword(type), name);
}

const char *dt_type__name(struct dt_type *type)
{
	if (!type->name)
		type->name = name_at_depth(type, 0);
	return type->name;
}

static u64 hash_members(struct dt_type *type, u64 hash)
{
	struct dt_member *members = dt_type__members(type);

	for (u32 i = 0; i < type->nr_members; i++) {
		/* Compilers differ in how they spell the vtable pointer's name. */
		if (members[i].name && !dt_starts_with(members[i].name, "_vptr"))
			hash = dt_hash_text(hash, members[i].name);
		hash = dt_hash_mix(hash, members[i].offset);
	}
	return hash;
}

/* Behind a pointer only the name counts, since one unit may know the layout and another not. */
static u64 hash_name(struct dt_type *type)
{
	u64 hash = 0;

	for (int depth = 0; depth < MAX_DECLARATORS; depth++) {
		const char *name;

		type = dt_type__body(type);
		hash = dt_hash_mix(hash, type->kind);
		if (type->kind == DT_TYPE_POINTER || type->kind == DT_TYPE_ARRAY) {
			type = dt_type__target(type);
			continue;
		}
		if (type->kind == DT_TYPE_VOID || type->kind == DT_TYPE_FUNCTION)
			break;
		name = dt_qualified_name(type->info, &type->die);
		return name ? dt_hash_text(hash, name) : hash_members(type, hash);
	}
	return hash;
}

u64 dt_type__identity(struct dt_type *type)
{
	type = dt_type__body(type);
	if (!type->identity)
		type->identity =
			hash_members(type, dt_hash_mix(hash_name(type), dt_type__size(type))) | 1;
	return type->identity;
}

/* A scalar's typedef is all that tells it from others, so there the name counts. */
u64 dt_type__merge_key(struct dt_type *type)
{
	return dt_type__is_aggregate(type) ? dt_type__identity(type) :
					     dt_hash_text(dt_type__size(type), dt_type__name(type));
}

bool dt_type__same(struct dt_type *a, struct dt_type *b)
{
	a = dt_type__body(a);
	b = dt_type__body(b);
	if (a == b || a->kind != b->kind || a->kind == DT_TYPE_FUNCTION)
		return a == b;
	/* Within a unit, a struct has one entry. */
	if (dt_type__is_aggregate(a) && a->die.cu == b->die.cu)
		return false;
	return dt_type__size(a) == dt_type__size(b) && dt_type__identity(a) == dt_type__identity(b);
}
