// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/loader.h"

/* Pointers and arrays beyond this many do not show in a name or an identity. */
#define MAX_DECLARATORS 16

struct dt_type *dt_type__new(struct dt_debuginfo *info, enum dt_type_kind kind)
{
	struct dt_type *type = dt_arena__alloc(&info->arena, 1, sizeof(*type));

	type->info = info;
	type->kind = kind;
	type->body = kind == DT_TYPE_TYPEDEF ? NULL : type;
	return type;
}

struct dt_type *dt_type__pointer_to(struct dt_type *type)
{
	if (!type->pointer) {
		type->pointer = dt_type__new(type->info, DT_TYPE_POINTER);
		type->pointer->target = type;
		type->pointer->size = DT_POINTER_SIZE;
		type->pointer->has_size = true;
	}
	return type->pointer;
}

struct dt_type *dt_type__target(struct dt_type *type)
{
	if (!type->target) {
		struct dt_qualified target = type->info->loader->target(type);

		type->target = target.type;
		type->target_qualifiers = target.qualifiers;
	}
	return type->target;
}

struct dt_type *dt_type__find_body(struct dt_type *type)
{
	struct dt_type *body = type;

	for (int depth = 0; body->kind == DT_TYPE_TYPEDEF; depth++)
		body = depth < DT_MAX_TYPE_DEPTH ? dt_type__target(body) : type->info->void_type;
	type->body = body;
	return body;
}

struct dt_type *dt_type__element(struct dt_type *type)
{
	for (int depth = 0; dt_type__is(type, DT_TYPE_ARRAY); depth++)
		type = depth < MAX_DECLARATORS ? dt_type__target(dt_type__body(type)) :
						 type->info->void_type;
	return type;
}

/* A loader gives the sizes that its format states. */
u64 dt_type__find_size(struct dt_type *body)
{
	u64 size = 0;

	body->has_size = true;
	if (body->kind == DT_TYPE_ARRAY) {
		if (dt_type__is(dt_type__element(body), DT_TYPE_VOID) ||
		    __builtin_mul_overflow(dt_type__size(dt_type__complete(dt_type__target(body))),
					   body->count, &size))
			size = 0;
	} else if (body->kind == DT_TYPE_POINTER || body->flavour == DT_MEMBER_POINTER) {
		size = DT_POINTER_SIZE;
		if (body->flavour == DT_MEMBER_POINTER &&
		    dt_type__is(dt_type__target(body), DT_TYPE_FUNCTION))
			size *= 2;
	}
	body->size = size <= DT_MAX_TYPE_SIZE ? size : 0;
	return body->size;
}

static struct dt_type *find_in_libraries(struct dt_debuginfo *info, const char *name)
{
	const struct dt_neighbours *others = &info->neighbours;
	const struct dt_object *library;
	struct dt_type *found = NULL;

	for (size_t i = 0; !found && (library = others->library(others->context, info->object, i));
	     i++) {
		struct dt_debuginfo *theirs = others->view(others->context, library);

		found = theirs->loader ? theirs->loader->definition(theirs, name) : NULL;
	}
	return found;
}

struct dt_type *dt_type__complete(struct dt_type *type)
{
	struct dt_type *body = dt_type__body(type), *found = NULL;
	const char *name;

	if (!body->is_declaration)
		return type;
	/* A declaration has no other use for `target`. */
	if (body->target)
		return body->target == body ? type : body->target;
	name = dt_type__scoped_name(body);
	if (name)
		found = body->info->loader->definition(body->info, name);
	if (name && !found && dt_type__language(body)->defines_types_once)
		found = find_in_libraries(body->info, name);
	body->target = found ? found : body;
	return found ? found : type;
}

struct dt_member *dt_type__members(struct dt_type *type)
{
	dt_member_list members = { 0 };

	type = dt_type__body(type);
	if (type->has_members)
		return type->members;
	type->has_members = true;
	if (dt_type__is_aggregate(type))
		type->info->loader->members(type, &members);
	for (size_t i = 1; i < members.count; i++)
		type->is_reordered |= members.at[i].offset < members.at[i - 1].offset;
	dt_vec__sort_by_key(&members);
	dt_type__reveal_members(type, &members);
	type->members =
		dt_arena__copy(&type->info->arena, members.at, members.count, sizeof(*members.at));
	type->nr_members = (u32)members.count;
	dt_vec__free(&members);
	return type->members;
}

struct dt_type *dt_member__type(struct dt_type *owner, struct dt_member *member)
{
	if (!member->type)
		member->type = dt_type__complete(dt_member__declared(owner, member).type);
	return member->type;
}

u64 dt_member__size(struct dt_type *owner, struct dt_member *member)
{
	return member->bits ? (member->first_bit + member->bits + 7u) / 8 :
			      dt_type__size(dt_member__type(owner, member));
}

const struct dt_prototype *dt_type__prototype(struct dt_type *function)
{
	if (!function->prototype) {
		function->prototype =
			dt_arena__alloc(&function->info->arena, 1, sizeof(*function->prototype));
		function->info->loader->prototype(function, function->prototype);
	}
	return function->prototype;
}

void dt_type__entry_registers(struct dt_type *function, u64 entry, struct dt_type *types[DT_REGS])
{
	if (function->info->loader->entry_registers)
		function->info->loader->entry_registers(function, entry, types);
}

const char *dt_type__scoped_name(struct dt_type *type)
{
	if (!type->tag || !dt_type__language(type)->has_scopes)
		return type->tag;
	if (!type->scoped_name)
		type->scoped_name = type->info->loader->scoped_name(type);
	return type->scoped_name;
}

static const char *keyword(const struct dt_type *type)
{
	if (type->kind == DT_TYPE_STRUCT)
		return type->flavour == DT_PLAIN ? "struct " : "";
	return type->kind == DT_TYPE_UNION ? "union " : type->flavour == DT_ENUM ? "enum " : "";
}

static const char *name_at_depth(struct dt_type *type, int depth)
{
	const char *name, *suffix = type->kind == DT_TYPE_ARRAY ? "[]" : "*";

	if (type->name)
		return type->name;
	if (type->kind == DT_TYPE_FUNCTION)
		return "(function_type)";
	if (type->kind == DT_TYPE_POINTER || type->kind == DT_TYPE_ARRAY) {
		if (type->flavour == DT_REFERENCE || type->flavour == DT_RVALUE_REFERENCE)
			suffix = "&";
		name = depth < MAX_DECLARATORS ? name_at_depth(dt_type__target(type), depth + 1) :
						 "...";
		return dt_arena__format(&type->info->arena, "%s%s", name, suffix);
	}
	name = dt_type__scoped_name(type);
	if (!name)
		name = type->flavour == DT_CLASS	  ? "class " :
		       type->flavour == DT_MEMBER_POINTER ? "(member_pointer)" :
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
		name = dt_type__scoped_name(type);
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
	if (dt_type__is_aggregate(a) && a->unit == b->unit && a->unit->has_no_twins)
		return false;
	return dt_type__size(a) == dt_type__size(b) && dt_type__identity(a) == dt_type__identity(b);
}

void dt_types__add_once(dt_types *types, struct dt_type *type)
{
	dt_vec_for_each(known, types) {
		if (dt_type__body(*known) == dt_type__body(type))
			return;
	}
	dt_vec__add(types, type);
}
