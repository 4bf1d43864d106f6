// SPDX-License-Identifier: GPL-2.0-or-later
#include "btf/loader.h"

#include "btf/reader.h"

static bool open_reader(struct dt_debuginfo *info, void *no_index)
{
	struct dt_btf_reader *reader = dt_arena__alloc(&info->arena, 1, sizeof(*reader));
	struct dt_type *unknown = dt_type__new(info, DT_TYPE_FUNCTION);

	(void)no_index;
	info->state = reader;
	reader->unit = (struct dt_unit){ .info = info,
					 .language = &dt_language_c,
					 .lists_all_holders = true };
	reader->unknown_function = unknown;
	unknown->target = info->void_type;
	unknown->prototype = dt_arena__alloc(&info->arena, 1, sizeof(*unknown->prototype));
	unknown->prototype->is_irregular = true;
	return true;
}

static void close_reader(struct dt_debuginfo *info)
{
	dt_map__free(&dt_btf_reader__of(info)->types);
	dt_vec__free(&dt_btf_reader__of(info)->holdings);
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

static void read_holdings(struct dt_btf_reader *reader, const struct dt_btf *btf)
{
	reader->has_holdings = true;
	for (u32 id = 1; id < btf->end_id; id++) {
		const struct btf_type *entry = btf__type_by_id(btf->types, id);

		for (u32 i = 0; btf_is_composite(entry) && i < btf_vlen(entry); i++) {
			int held_id = btf__resolve_type(btf->types, btf_members(entry)[i].type);
			const struct btf_type *held =
				btf__type_by_id(btf->types, (u32)DT_MAX(held_id, 0));

			if (btf_is_composite(held))
				dt_vec__add(&reader->holdings,
					    (struct dt_btf_holding){
						    (uintptr_t)held, id,
						    btf_member_bit_offset(entry, i) / 8 });
		}
	}
	dt_vec__sort_by_key(&reader->holdings);
}

static bool holders(struct dt_unit *unit, struct dt_type *held, size_t most, dt_holders *found)
{
	struct dt_btf_reader *reader = dt_btf_reader__of(unit->info);
	const struct dt_btf *btf = unit->info->object->btf;
	size_t first, end;

	if (!reader->has_holdings)
		read_holdings(reader, btf);
	first = dt_vec__count_up_to(&reader->holdings, (uintptr_t)held->handle.entry - 1);
	end = dt_vec__count_up_to(&reader->holdings, (uintptr_t)held->handle.entry);
	if (end - first > most)
		return false;
	for (size_t i = first; i < end; i++) {
		const struct dt_btf_holding *holding = &reader->holdings.at[i];

		dt_vec__add(found,
			    (struct dt_holder){ dt_btf__type(unit->info, btf, holding->holder).type,
						holding->offset });
	}
	return true;
}

const struct dt_loader dt_btf_loader = {
	.open = open_reader,
	.close = close_reader,
	.unit_of_code = unit_of_code,
	.function_at = dt_btf__function_at,
	.function_named = dt_btf__function_named,
	.struct_named = struct_named,
	.holders = holders,
	.code_at = dt_btf__code_at,
	.global_at = dt_btf__global_at,
	.target = dt_btf__target,
	.members = dt_btf__members,
	.member_type = dt_btf__member_type,
	.definition = definition,
	.prototype = dt_btf__prototype,
	.source_form = dt_btf__source_form,
};
