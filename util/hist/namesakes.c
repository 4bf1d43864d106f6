// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/namesakes.h"

enum trait {
	TRAIT_FILE,
	TRAIT_OBJECT,
	TRAIT_PATH,
	TRAIT_SIZE,
	TRAITS
};

struct namesake {
	const struct annotated_data_type *type;
	const char *traits[TRAITS]; /* NULL if it is not known */
};

struct text_count {
	u64 key;
	size_t types;
};

void namesakes__add(struct namesakes *namesakes, const struct location *location)
{
	const struct annotated_data_type *type = location->data_type;

	if (dt_map__get(&namesakes->labels, (uintptr_t)type))
		return;
	dt_map__set(&namesakes->labels, (uintptr_t)type, (void *)type->name);
	dt_vec__add(&namesakes->firsts, location);
}

/* How many types have this name and this trait. With "", how many have the name. */
static size_t *count_of(struct dt_table *counts, const struct annotated_data_type *type,
			const char *trait)
{
	u64 key = dt_hash_mix(dt_hash_text(0, type->name), dt_hash_text(0, trait));

	return &((struct text_count *)dt_table__findnew(counts, &key))->types;
}

static struct namesake describe(const struct location *location, struct dt_arena *arena)
{
	struct type_origin origin = annotated_data_type__origin(location->data_type);
	struct namesake namesake = { .type = location->data_type };

	if (origin.file) {
		const char *path = dt_arena__format(arena, "%s:%d", origin.file, origin.line);

		namesake.traits[TRAIT_FILE] = dt_basename(path);
		namesake.traits[TRAIT_PATH] = strchr(path, '/') ? path : NULL;
	}
	if (location->blamed.dso)
		namesake.traits[TRAIT_OBJECT] =
			dt_arena__format(arena, "in %s", location->blamed.dso->short_name);
	if (origin.size)
		namesake.traits[TRAIT_SIZE] = dt_arena__format(arena, "size %" PRIu64, origin.size);
	return namesake;
}

static const char *make_label(const struct namesake *namesake, struct dt_table *counts,
			      struct dt_arena *arena)
{
	const struct annotated_data_type *type = namesake->type;

	for (enum trait trait = 0; trait < TRAITS; trait++) {
		const char *text = namesake->traits[trait];

		if (text && *count_of(counts, type, text) == 1)
			return dt_arena__format(arena, "%s (%s)", type->name, text);
	}
	return dt_arena__format(arena, "%s (#%zu)", type->name, ++*count_of(counts, type, "#"));
}

void namesakes__label(struct namesakes *namesakes)
{
	DT_SCOPED_TABLE counts = DT_TABLE(struct text_count, u64);
	DT_SCOPED DT_VEC(struct namesake) all = { 0 };

	dt_vec_for_each(first, &namesakes->firsts)
		++*count_of(&counts, (*first)->data_type, "");
	dt_vec_for_each(first, &namesakes->firsts) {
		if (*count_of(&counts, (*first)->data_type, "") > 1)
			dt_vec__add(&all, describe(*first, &namesakes->arena));
	}
	dt_vec_for_each(namesake, &all) {
		for (enum trait trait = 0; trait < TRAITS; trait++) {
			if (namesake->traits[trait])
				++*count_of(&counts, namesake->type, namesake->traits[trait]);
		}
	}
	dt_vec_for_each(namesake, &all)
		dt_map__set(&namesakes->labels, (uintptr_t)namesake->type,
			    (void *)make_label(namesake, &counts, &namesakes->arena));
}

const char *namesakes__name(const struct namesakes *namesakes,
			    const struct annotated_data_type *type)
{
	const char *label = namesakes ? dt_map__get(&namesakes->labels, (uintptr_t)type) : NULL;

	return label ? label : type->name;
}

void namesakes__free(struct namesakes *namesakes)
{
	dt_vec__free(&namesakes->firsts);
	dt_map__free(&namesakes->labels);
	dt_arena__free(&namesakes->arena);
}
