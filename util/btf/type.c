// SPDX-License-Identifier: GPL-2.0-or-later
/* Types, their members and their parameters. The dt_btf has checked all references. */
#include "btf/reader.h"

static const struct btf_type *entry_of(const struct dt_type *type)
{
	return type->handle.entry;
}

static const struct dt_btf *btf_of(const struct dt_type *type)
{
	return type->handle.unit;
}

static const char *name_at(const struct dt_btf *btf, u32 offset)
{
	const char *name = btf__name_by_offset(btf->types, offset);

	return *name ? name : NULL;
}

static enum dt_type_kind kind_of(const struct btf_type *entry)
{
	switch (btf_kind(entry)) {
	case BTF_KIND_INT:
	case BTF_KIND_FLOAT:
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return DT_TYPE_SCALAR;
	case BTF_KIND_PTR:
		return DT_TYPE_POINTER;
	case BTF_KIND_ARRAY:
		return DT_TYPE_ARRAY;
	case BTF_KIND_FWD:
		return btf_kflag(entry) ? DT_TYPE_UNION : DT_TYPE_STRUCT;
	case BTF_KIND_STRUCT:
		return DT_TYPE_STRUCT;
	case BTF_KIND_UNION:
		return DT_TYPE_UNION;
	case BTF_KIND_FUNC_PROTO:
		return DT_TYPE_FUNCTION;
	case BTF_KIND_TYPEDEF:
		return DT_TYPE_TYPEDEF;
	default:
		return DT_TYPE_VOID;
	}
}

static struct dt_type *read_type(struct dt_debuginfo *info, const struct dt_btf *btf, u32 id)
{
	const struct btf_type *entry = btf__type_by_id(btf->types, id);
	struct dt_type *type;

	if (kind_of(entry) == DT_TYPE_VOID)
		return info->void_type;
	type = dt_type__new(info, kind_of(entry));
	type->unit = &dt_btf_reader__of(info)->unit;
	type->handle = (struct dt_handle){ entry, (void *)btf };
	type->tag = name_at(btf, entry->name_off);
	type->flavour = btf_is_any_enum(entry) ? DT_ENUM : DT_PLAIN;
	type->is_float = btf_is_float(entry);
	type->overlaps = type->kind == DT_TYPE_UNION;
	type->is_declaration = btf_is_fwd(entry) ||
			       (btf->outline && id < btf->first_id && btf_is_composite(entry));
	if (type->kind == DT_TYPE_ARRAY)
		type->count = btf_array(entry)->nelems;
	if (type->kind == DT_TYPE_SCALAR || (btf_is_composite(entry) && !type->is_declaration)) {
		type->size = entry->size;
		type->has_size = true;
	}
	return type;
}

struct dt_qualified dt_btf__type(struct dt_debuginfo *info, const struct dt_btf *btf, u32 id)
{
	struct dt_map *types = &dt_btf_reader__of(info)->types;
	struct dt_qualified result = { 0 };
	const struct btf_type *entry = btf__type_by_id(btf->types, id);

	for (int depth = 0; btf_is_mod(entry) && depth < DT_MAX_TYPE_DEPTH; depth++) {
		result.qualifiers |= btf_is_const(entry)    ? DT_QUALIFIER_CONST :
				     btf_is_volatile(entry) ? DT_QUALIFIER_VOLATILE :
				     btf_is_restrict(entry) ? DT_QUALIFIER_RESTRICT :
							      0;
		id = entry->type;
		entry = btf__type_by_id(btf->types, id);
	}
	result.type = dt_map__get(types, (uintptr_t)entry);
	if (!result.type) {
		result.type = read_type(info, btf, id);
		dt_map__set(types, (uintptr_t)entry, result.type);
	}
	return result;
}

struct dt_qualified dt_btf__target(struct dt_type *type)
{
	const struct btf_type *entry = entry_of(type);

	if (type->kind == DT_TYPE_SCALAR || type->kind == DT_TYPE_STRUCT ||
	    type->kind == DT_TYPE_UNION)
		return (struct dt_qualified){ type->info->void_type, 0 };
	return dt_btf__type(type->info, btf_of(type),
			    btf_is_array(entry) ? btf_array(entry)->type : entry->type);
}

void dt_btf__members(struct dt_type *body, dt_member_list *members)
{
	const struct btf_type *entry = entry_of(body);

	for (u32 i = 0; !body->is_declaration && i < btf_vlen(entry); i++) {
		const struct btf_member *member = &btf_members(entry)[i];
		const struct btf_type *type = btf__type_by_id(btf_of(body)->types, member->type);
		u32 start = btf_member_bit_offset(entry, i),
		    bits = btf_member_bitfield_size(entry, i);

		/* The older way to write a bit-field gives it an integer type of its own. */
		if (!btf_kflag(entry) && btf_is_int(type) && btf_int_bits(type) < type->size * 8) {
			start += btf_int_offset(type);
			bits = btf_int_bits(type);
		}
		dt_vec__add(members, (struct dt_member){
					     .offset = start / 8,
					     .name = name_at(btf_of(body), member->name_off),
					     .handle = { member, body->handle.unit },
					     .bits = (u16)bits,
					     .first_bit = start % 8,
				     });
	}
}

struct dt_qualified dt_btf__member_type(struct dt_debuginfo *info, struct dt_handle member)
{
	return dt_btf__type(info, member.unit, ((const struct btf_member *)member.entry)->type);
}

void dt_btf__prototype(struct dt_type *function, struct dt_prototype *prototype)
{
	const struct btf_type *entry = entry_of(function);
	const struct btf_param *parameters = btf_params(entry);
	u32 count = btf_vlen(entry);

	prototype->is_external = true;
	prototype->is_variadic = count && !parameters[count - 1].type;
	prototype->count = prototype->nr_listed = count - prototype->is_variadic;
	prototype->is_old_style = prototype->is_variadic && !prototype->count;
	prototype->parameters =
		dt_arena__alloc(&function->info->arena, count, sizeof(*prototype->parameters));
	for (u32 i = 0; i < prototype->count; i++)
		prototype->parameters[i] = (struct dt_parameter){
			.name = name_at(btf_of(function), parameters[i].name_off),
			.declared =
				dt_btf__type(function->info, btf_of(function), parameters[i].type),
		};
}

static struct dt_enumerator read_enumerator(struct dt_type *type, u32 nth)
{
	const struct btf_type *entry = entry_of(type);
	bool is_signed = btf_kflag(entry);
	const char *name =
		name_at(btf_of(type), btf_is_enum(entry) ? btf_enum(entry)[nth].name_off :
							   btf_enum64(entry)[nth].name_off);
	u64 value = !btf_is_enum(entry) ? btf_enum64_value(&btf_enum64(entry)[nth]) :
		    is_signed		? (u64)btf_enum(entry)[nth].val :
					  (u32)btf_enum(entry)[nth].val;

	return (struct dt_enumerator){ name ? name : "", value, is_signed };
}

void dt_btf__source_form(struct dt_type *type, struct dt_source_form *form)
{
	struct dt_arena *arena = &type->info->arena;

	if (type->kind == DT_TYPE_ARRAY) {
		form->nr_bounds = 1;
		form->bounds = dt_arena__copy(arena, &type->count, 1, sizeof(type->count));
	} else if (type->flavour == DT_ENUM) {
		form->nr_enumerators = btf_vlen(entry_of(type));
		form->enumerators =
			dt_arena__alloc(arena, form->nr_enumerators, sizeof(*form->enumerators));
		for (u32 i = 0; i < form->nr_enumerators; i++)
			form->enumerators[i] = read_enumerator(type, i);
	}
}
