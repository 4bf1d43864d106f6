// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Where the code gives no type but the data address is in a known allocation, the sample moves to
 * a copy of its location whose type is that allocation's slab cache or call site.
 */
#include "profile/draft.h"

struct copy_key {
	u64 location;
	struct alloc_site_ref at;
};

static const char *name_of(const struct draft *draft, const struct alloc_site *site)
{
	const struct map_symbol *call =
		site->cache ? NULL : &draft->locations.at[site->location - 1].sampled;

	if (!call)
		return dt_arena__format(draft->arena, "(slab %s)", site->cache);
	if (!call->symbol)
		return dt_arena__format(draft->arena, "(allocated at 0x%" PRIx64 ")",
					call->address);
	return dt_arena__format(draft->arena, "(allocated at %s+0x%" PRIx64 ")", call->name,
				call->address - call->symbol->start);
}

static struct location copy_location(struct location copy, struct alloc_site_ref at,
				     const struct annotated_data_type *type,
				     struct resolver *resolver)
{
	copy.alloc_site = at.number;
	copy.samples = 0; /* the statistics are of the engine's answers */
	copy.data_type = type;
	if (copy.path && copy.path->kind < DT_PATH_GLOBAL)
		copy.path = resolver__path(
			resolver, &(struct dt_path){ .text = type->name, .kind = DT_PATH_LOCAL },
			DT_TYPED);
	copy.answer.offset = at.offset;
	copy.cache_line = at.offset / resolver->session->file.cache_line;
	return copy;
}

void draft__name_alloc_sites(struct draft *draft, const struct counts *counts,
			     struct resolver *resolver)
{
	struct annotated_data_type *types =
		dt_arena__alloc(draft->arena, counts->alloc_sites.count, sizeof(*types));
	DT_SCOPED_TABLE copies = DT_TABLE(struct copy_key, struct copy_key);
	size_t *numbers = dt_zalloc(draft->hits.count, sizeof(*numbers)),
	       nr_originals = draft->locations.count;

	for (size_t i = 0; i < counts->alloc_sites.count; i++)
		types[i] = (struct annotated_data_type){
			.name = name_of(draft, dt_table__at(&counts->alloc_sites, i)),
			.keeps_offsets = true
		};
	for (size_t i = 0; i < draft->hits.count; i++) {
		const struct hit *hit = &draft->hits.at[i];
		struct copy_key key = { hit->key.location, hit->key.alloc_site };

		if (hit->location)
			numbers[i] = key.at.number && hit->location->data_type == &unknown_type ?
					     nr_originals + dt_table__number(&copies, &key) :
					     key.location;
	}
	dt_table_for_each(const struct copy_key, key, &copies)
		dt_vec__add(&draft->locations,
			    copy_location(draft->locations.at[key->location - 1], key->at,
					  &types[key->at.number - 1], resolver));
	for (size_t i = 0; i < draft->hits.count; i++)
		draft->hits.at[i].location =
			numbers[i] ? &draft->locations.at[numbers[i] - 1] : NULL;
	free(numbers);
}
