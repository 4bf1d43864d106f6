// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Merges the engine's answers into one annotated_data_type for each type. `PyObject` and
 * `struct _object` are one type; two structs of one name with different layouts are two.
 */
#include "profile/profile.h"

static struct annotated_data_type *findnew_data_type(struct profile *profile, struct dt_type *type)
{
	u64 key = dt_type__merge_key(type);
	struct annotated_data_type *found = dt_map__get(&profile->types_by_identity, key);

	if (!found) {
		found = dt_arena__alloc(&profile->arena, 1, sizeof(*found));
		dt_map__set(&profile->types_by_identity, key, found);
		dt_vec__add(&profile->data_types, found);
	}
	return found;
}

static void count_spelling(struct annotated_data_type *data_type, struct dt_type *type, u64 samples)
{
	dt_vec_for_each(spelling, &data_type->spellings) {
		if (spelling->type == type ||
		    !strcmp(dt_type__name(spelling->type), dt_type__name(type))) {
			spelling->samples += samples;
			return;
		}
	}
	dt_vec__add(&data_type->spellings, (struct spelling){ type, samples });
}

static int compare_spellings(const void *left, const void *right)
{
	const struct spelling *a = left, *b = right;

	return a->samples != b->samples ? DT_COMPARE(b->samples, a->samples) :
					  strcmp(dt_type__name(a->type), dt_type__name(b->type));
}

void profile__merge_types(struct profile *profile)
{
	dt_vec_for_each(data_type, &profile->data_types) {
		dt_vec_for_each(spelling, &(*data_type)->spellings)
			spelling->samples = 0;
	}
	profile_for_each(struct location, location, &profile->locations) {
		const struct dt_answer *answer = &location->query.answer;

		location->data_type = answer->verdict == DT_STACK_OPERATION ?
					      &profile->stack_operation :
				      answer->verdict == DT_STACK_CANARY ? &profile->stack_canary :
									   &profile->unknown;
		location->cache_line = answer->offset / profile->session.file.cache_line;
		if (answer->type) {
			location->data_type = findnew_data_type(profile, answer->type);
			count_spelling(location->data_type, answer->type, location->samples);
		}
	}
	dt_vec_for_each(data_type, &profile->data_types) {
		dt_vec__sort(&(*data_type)->spellings, compare_spellings);
		(*data_type)->type = (*data_type)->spellings.at[0].type;
		(*data_type)->name = dt_type__name((*data_type)->type);
	}
}

static bool is_named(struct dt_type *type, const char *wanted)
{
	const char *name = dt_type__name(type);
	size_t keyword = dt_starts_with(name, "struct ") ? 7 :
			 dt_starts_with(name, "union ")	 ? 6 :
							   0;

	return !strcmp(name, wanted) || !strcmp(name + keyword, wanted);
}

bool profile__fail_for_type(const struct profile *profile, const char *name, struct dt_error *error)
{
	return dt_fail(
		error,
		"no sample of %s touches a type named '%s'; 'report -s type' lists the types",
		profile->session.file.path, name);
}

bool type_has_name(struct dt_type *type, const char *name)
{
	return is_named(type, name) ||
	       (dt_type__is_aggregate(type) && is_named(dt_type__body(type), name));
}

bool annotated_data_type__has_name(const struct annotated_data_type *type, const char *name)
{
	dt_vec_for_each(spelling, &type->spellings) {
		if (type_has_name(spelling->type, name))
			return true;
	}
	return false;
}
