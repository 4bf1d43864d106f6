// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Where the code gives no type but the data address is in a known allocation, the sample moves to
 * a copy of its location whose type is that allocation's slab cache or call site.
 */
#include "profile/profile.h"

static struct annotated_data_type *type_of_alloc_site(struct profile *profile, u32 number)
{
	struct alloc_site *alloc_site = dt_table__at(&profile->alloc_sites, number - 1);
	struct dt_arena *arena = &profile->arena;
	const struct map_symbol *site;

	if (alloc_site->data_type)
		return alloc_site->data_type;
	alloc_site->data_type = dt_arena__alloc(arena, 1, sizeof(*alloc_site->data_type));
	alloc_site->data_type->is_alloc_site = true;
	site = alloc_site->key.cache ?
		       NULL :
		       &profile__location(profile, (u32)alloc_site->key.site)->sampled;
	alloc_site->data_type->name =
		!site ? dt_arena__format(arena, "(slab %s)", alloc_site->key.cache) :
		site->symbol ?
			dt_arena__format(arena, "(allocated at %s+0x%" PRIx64 ")", site->name,
					 site->address - site->symbol->start) :
			dt_arena__format(arena, "(allocated at 0x%" PRIx64 ")", site->address);
	return alloc_site->data_type;
}

static u32 copy_location(struct profile *profile, const struct hit *hit)
{
	struct location copy = *profile__location(profile, hit->key.location), *added;

	copy.key.alloc_site = hit->key.alloc_site;
	copy.samples = 0; /* the statistics are of the engine's answers */
	copy.data_type = type_of_alloc_site(profile, hit->key.alloc_site.alloc_site);
	if (copy.path && copy.path->kind < DT_PATH_GLOBAL)
		copy.path = profile__path(
			profile,
			&(struct dt_path){ .text = copy.data_type->name, .kind = DT_PATH_LOCAL },
			DT_TYPED);
	copy.query.answer.offset = hit->key.alloc_site.offset;
	copy.cache_line = hit->key.alloc_site.offset / profile->session.file.cache_line;
	added = dt_table__findnew(&profile->locations, &copy.key);
	*added = copy;
	return (u32)dt_table__index(&profile->locations, added) + 1;
}

void profile__name_alloc_sites(struct profile *profile)
{
	u32 *numbers;

	if (!profile->alloc_sites.count)
		return;
	numbers = dt_zalloc(profile->hits.count, sizeof(*numbers));
	profile_for_each(const struct hit, hit, &profile->hits) {
		bool is_unknown = profile__location(profile, hit->key.location)->data_type ==
				  &profile->unknown;

		if (hit->location)
			numbers[dt_table__index(&profile->hits, hit)] =
				is_unknown && hit->key.alloc_site.alloc_site ?
					copy_location(profile, hit) :
					hit->key.location;
	}
	/* The copies have moved the table. */
	profile_for_each(struct hit, hit, &profile->hits) {
		if (hit->location)
			hit->location = profile__location(
				profile, numbers[dt_table__index(&profile->hits, hit)]);
	}
	profile->nr_named = profile->locations.count;
	free(numbers);
}
