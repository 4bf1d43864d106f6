// SPDX-License-Identifier: GPL-2.0-or-later
#include "btf/loader.h"

#include "btf/reader.h"

static bool open_reader(struct dt_debuginfo *info, void *no_index)
{
	struct dt_btf_reader *reader = dt_arena__alloc(&info->arena, 1, sizeof(*reader));
	struct dt_type *unknown = dt_type__new(info, DT_TYPE_FUNCTION);

	(void)no_index;
	info->state = reader;
	reader->unit = (struct dt_unit){ .info = info, .language = &dt_language_c };
	reader->unknown_function = unknown;
	unknown->target = info->void_type;
	unknown->prototype = dt_arena__alloc(&info->arena, 1, sizeof(*unknown->prototype));
	unknown->prototype->is_irregular = true;
	return true;
}

static void close_reader(struct dt_debuginfo *info)
{
	dt_map__free(&dt_btf_reader__of(info)->types);
	dt_vec__free(&dt_btf_reader__of(info)->heirs);
}

static struct dt_unit *unit_of_code(struct dt_debuginfo *info, u64 address)
{
	(void)address;
	return &dt_btf_reader__of(info)->unit;
}

static struct dt_type *definition(struct dt_debuginfo *info, const char *name)
{
	for (const struct dt_btf *btf = info->object->btf; btf; btf = btf->kernel) {
		const struct dt_named *entries;
		size_t count = dt_name_index__find(&btf->structs, name, &entries);
		struct dt_type *first = count ? dt_btf__type(info, btf, entries->index).type : NULL;

		for (size_t i = 1; i < count; i++) {
			if (!dt_type__same(first, dt_btf__type(info, btf, entries[i].index).type))
				return NULL;
		}
		if (first)
			return first;
	}
	return NULL;
}

static struct dt_type *struct_named(struct dt_unit *unit, const char *name)
{
	return definition(unit->info, name);
}

static void read_heirs(struct dt_btf_reader *reader, const struct dt_btf *btf)
{
	reader->has_heirs = true;
	for (u32 id = 1; id < btf->end_id; id++) {
		const struct btf_type *entry = btf__type_by_id(btf->types, id), *first;
		int first_id;

		if (!btf_is_struct(entry) || !btf_vlen(entry))
			continue;
		first_id = btf__resolve_type(btf->types, btf_members(entry)->type);
		first = first_id > 0 ? btf__type_by_id(btf->types, (u32)first_id) : NULL;
		if (first && btf_is_composite(first))
			dt_vec__add(&reader->heirs, (struct dt_btf_heir){ (uintptr_t)first, id });
	}
	dt_vec__sort_by_key(&reader->heirs);
}

static void heirs(struct dt_unit *unit, struct dt_type *first, dt_types *found)
{
	struct dt_btf_reader *reader = dt_btf_reader__of(unit->info);
	const struct dt_btf *btf = unit->info->object->btf;
	u64 key = (uintptr_t)first->handle.entry;

	if (!reader->has_heirs)
		read_heirs(reader, btf);
	for (size_t at = dt_vec__count_up_to(&reader->heirs, key - 1);
	     at < reader->heirs.count && reader->heirs.at[at].first == key; at++)
		dt_vec__add(found, dt_btf__type(unit->info, btf, reader->heirs.at[at].id).type);
}

const struct dt_loader dt_btf_loader = {
	.open = open_reader,
	.close = close_reader,
	.unit_of_code = unit_of_code,
	.function_at = dt_btf__function_at,
	.function_named = dt_btf__function_named,
	.struct_named = struct_named,
	.heirs = heirs,
	.code_at = dt_btf__code_at,
	.global_at = dt_btf__global_at,
	.target = dt_btf__target,
	.members = dt_btf__members,
	.member_type = dt_btf__member_type,
	.definition = definition,
	.prototype = dt_btf__prototype,
	.source_form = dt_btf__source_form,
};
