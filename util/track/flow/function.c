// SPDX-License-Identifier: GPL-2.0-or-later
#include "track/flow/function.h"

/* The first range holds the entry; others are such as the .cold part. */
static void find_ranges(struct dt_function *fn, const struct dt_symbol *symbol, u64 address)
{
	size_t kept = 0;

	if (fn->unit)
		dt_unit__code_at(fn->unit, address, &fn->ranges);
	dt_vec_for_each(range, &fn->ranges) {
		if (range->start < range->end)
			fn->ranges.at[kept++] = *range;
	}
	fn->ranges.count = kept;
	if (!kept)
		dt_vec__add(&fn->ranges, (struct dt_range){ symbol->start, symbol->end });
	fn->entry = fn->ranges.at[0].start;
	dt_vec__sort_by_key(&fn->ranges);
}

bool dt_function__outline(struct dt_function *fn, struct dt_setting setting,
			  const struct dt_symbol *symbol, struct dt_error *error)
{
	struct dt_debuginfo *info = setting.info;
	u64 address = symbol->start;

	*fn = (struct dt_function){
		.info = info,
		.object = info->object,
		.arch = info->object->arch,
		.disassembler = setting.disassembler,
		.reach = setting.reach,
		.is_summarised = setting.is_summarised,
		.wants_arguments = setting.wants_arguments,
		.wants_address_exprs = setting.wants_address_exprs,
		.unit = dt_debuginfo__unit_of_code(info, address),
		.nodes = DT_TABLE(struct dt_node, struct dt_node_key),
	};
	fn->type = fn->unit ? dt_unit__function_at(fn->unit, address) : NULL;
	fn->language = fn->unit ? fn->unit->language : &dt_language_c;
	fn->runtime = dt_runtime__of(fn->object, fn->language);
	fn->convention = dt_convention__of(fn->arch, fn->language);
	error->message[0] = 0;
	find_ranges(fn, symbol, address);
	if (!dt_function__decode(fn, error))
		return false;
	dt_function__read_scopes(fn);
	dt_function__find_calls(fn);
	if (!dt_function__build_cfg(fn))
		return false;
	dt_function__order_blocks(fn);
	return true;
}

void dt_function__free(struct dt_function *fn)
{
	dt_vec__free(&fn->ranges);
	dt_listing__free(&fn->listing);
	dt_vec__free(&fn->program.insns);
	dt_vec__free(&fn->program.ops);
	dt_vec__free(&fn->calls);
	dt_locals__delete(fn->locals);
	dt_vec__free(&fn->location_ranges);
	dt_vec__free(&fn->data_refs);
	dt_vec__free(&fn->blocks);
	dt_vec__free(&fn->order);
	dt_table__free(&fn->nodes);
	dt_vec__free(&fn->slots);
	free(fn->entries);
	free(fn->exits);
	dt_vec__free(&fn->facts);
	dt_vec__free(&fn->encoded);
	dt_vec__free(&fn->solved);
	dt_map__free(&fn->array_types);
	dt_map__free(&fn->address_exprs);
	dt_arena__free(&fn->arena);
}
