// SPDX-License-Identifier: GPL-2.0-or-later
#include "types/loader.h"

/* An inlined call with no more bytes of code than this is an accessor or its like. */
#define MAX_HELPER_SIZE 48

struct dt_debuginfo *dt_debuginfo__new(const struct dt_object *object,
				       const struct dt_loader *loader, void *index,
				       struct dt_neighbours neighbours)
{
	struct dt_debuginfo *info = dt_zalloc(1, sizeof(*info));
	struct dt_type *nothing;

	info->object = object;
	info->neighbours = neighbours;
	info->void_type = nothing = dt_type__new(info, DT_TYPE_VOID);
	nothing->name = "void";
	nothing->target = nothing;
	nothing->has_size = nothing->has_members = true;
	if (loader && loader->open(info, index))
		info->loader = loader;
	return info;
}

void dt_debuginfo__delete(struct dt_debuginfo *info)
{
	if (!info)
		return;
	if (info->loader)
		info->loader->close(info);
	dt_map__free(&info->globals);
	dt_map__free(&info->names);
	dt_map__free(&info->uses);
	dt_map__free(&info->signatures);
	dt_map__free(&info->summaries);
	dt_map__free(&info->results);
	dt_map__free(&info->casts);
	dt_arena__free(&info->arena);
	free(info);
}

struct dt_unit *dt_debuginfo__unit_of_code(struct dt_debuginfo *info, u64 address)
{
	return info->loader ? info->loader->unit_of_code(info, address) : NULL;
}

enum dt_obstacle dt_debuginfo__obstacle(struct dt_debuginfo *info, struct dt_unit *unit)
{
	return info->loader && info->loader->obstacle ? info->loader->obstacle(info, unit) :
							DT_OBSTACLE_NONE;
}

bool dt_unit__has_types(struct dt_unit *unit)
{
	if (unit->types == DT_TYPES_UNSOUGHT)
		unit->types =
			!unit->info->loader->has_types || unit->info->loader->has_types(unit) ?
				DT_TYPES_PRESENT :
				DT_TYPES_ABSENT;
	return unit->types == DT_TYPES_PRESENT;
}

u64 dt_debuginfo__unit_number(struct dt_debuginfo *info, u64 address)
{
	return info->loader && info->loader->unit_number ?
		       info->loader->unit_number(info, address) :
		       0;
}

struct dt_type *dt_unit__function_at(struct dt_unit *unit, u64 address)
{
	return unit->info->loader->function_at(unit, address);
}

struct dt_type *dt_unit__function_named(struct dt_unit *unit, const char *name)
{
	return unit->info->loader->function_named(unit, name);
}

struct dt_type *dt_unit__struct_named(struct dt_unit *unit, const char *name)
{
	const struct dt_loader *loader = unit->info->loader;

	/* Go's linker gathers all types in one unit. */
	return unit->language->has_runtime_types ? loader->definition(unit->info, name) :
						   loader->struct_named(unit, name);
}

struct dt_type *dt_unit__twin(struct dt_unit *unit, const char *name)
{
	return unit->info->loader->twin ? unit->info->loader->twin(unit, name) : NULL;
}

static bool is_header(struct dt_type *type)
{
	struct dt_member *members = dt_type__members(type);
	struct dt_type *last;

	if (type->nr_members < 2 || type->overlaps)
		return false;
	last = dt_type__body(dt_member__type(type, &members[type->nr_members - 1]));
	return last->kind == DT_TYPE_ARRAY && last->count <= 1 &&
	       dt_type__size(dt_type__target(last)) == 1;
}

const dt_types *dt_unit__headers(struct dt_unit *unit)
{
	struct dt_arena *arena = &unit->info->arena;
	dt_types all = { 0 }, headers = { 0 };

	if (unit->headers)
		return unit->headers;
	if (unit->info->loader->structs)
		unit->info->loader->structs(unit, &all);
	dt_vec_for_each(type, &all) {
		if (is_header(*type))
			dt_vec__add(&headers, *type);
	}
	dt_vec__free(&all);
	unit->headers = dt_arena__alloc(arena, 1, sizeof(*unit->headers));
	unit->headers->count = headers.count;
	unit->headers->at = dt_vec__move_to(&headers, arena);
	return unit->headers;
}

void dt_unit__structs_that_start_with(struct dt_unit *unit, const char *member, dt_types *structs)
{
	if (unit->info->loader->structs_that_start_with)
		unit->info->loader->structs_that_start_with(unit, member, structs);
}

bool dt_type__is_declared_with(struct dt_type *body)
{
	return body->info->loader->is_declared_with(body);
}

struct dt_type *dt_debuginfo__described_at(struct dt_debuginfo *info, u64 address)
{
	return info->loader->described_at ? info->loader->described_at(info, address) : NULL;
}

bool dt_unit__holders(struct dt_unit *unit, struct dt_type *held, size_t most, dt_holders *holders)
{
	return unit->info->loader->holders(unit, dt_type__body(held), most, holders);
}

void dt_unit__code_at(struct dt_unit *unit, u64 address, dt_ranges *ranges)
{
	unit->info->loader->code_at(unit, address, ranges);
}

bool get_global_var_type(struct dt_debuginfo *info, struct dt_unit *unit, u64 address,
			 struct dt_global *global)
{
	u64 key = dt_hash_mix(dt_hash_mix(0, (uintptr_t)unit), address);
	struct dt_global *known = dt_map__get(&info->globals, key);

	if (!info->loader)
		return false;
	if (!known) {
		known = dt_arena__alloc(&info->arena, 1, sizeof(*known));
		if (!info->loader->global_at(info, unit, address, known))
			known->type = NULL;
		dt_map__set(&info->globals, key, known);
	}
	*global = *known;
	return global->type != NULL;
}

struct dt_position dt_debuginfo__position_of_code(struct dt_debuginfo *info, u64 address)
{
	if (!info->loader || !info->loader->position_of_code)
		return (struct dt_position){ 0 };
	return info->loader->position_of_code(info, address);
}

void dt_debuginfo__inlined_calls(struct dt_debuginfo *info, u64 address, dt_inlined_calls *calls)
{
	if (info->loader && info->loader->inlined_calls)
		info->loader->inlined_calls(info, address, calls);
}

bool dt_is_library_source(const char *file)
{
	return !file || dt_starts_with(file, "/rustc/") || strstr(file, "/usr/include/") ||
	       strstr(file, "/include/c++/") || strstr(file, "/lib/gcc/") ||
	       strstr(file, "include/asm") || strstr(file, "include/linux/") ||
	       (dt_ends_with(file, ".go") &&
		(strstr(file, "/src/sync/") || strstr(file, "/src/runtime/") ||
		 strstr(file, "/src/internal/runtime/")));
}

struct dt_position dt_debuginfo__own_position_of_code(struct dt_debuginfo *info, u64 address,
						      u64 latch)
{
	struct dt_position position = dt_debuginfo__position_of_code(info, address);
	DT_SCOPED dt_inlined_calls calls = { 0 }, around_latch = { 0 };

	dt_debuginfo__inlined_calls(info, address, &calls);
	if (calls.count && latch)
		dt_debuginfo__inlined_calls(info, latch, &around_latch);
	for (size_t i = calls.count; i--;) {
		bool has_loop =
			i < around_latch.count && around_latch.at[i].start == calls.at[i].start;

		/* clang gives no line to what it has merged from several. */
		if (position.file && !dt_is_library_source(position.file) &&
		    (has_loop || calls.at[i].size > MAX_HELPER_SIZE))
			break;
		position = calls.at[i].position.file ? calls.at[i].position : position;
	}
	return position;
}

struct dt_type *dt_debuginfo__jump_table(struct dt_debuginfo *info)
{
	if (!info->jump_table) {
		info->jump_table = dt_type__new(info, DT_TYPE_SCALAR);
		info->jump_table->tag = "jump table";
		info->jump_table->size = DT_POINTER_SIZE;
		info->jump_table->has_size = true;
	}
	return info->jump_table;
}
