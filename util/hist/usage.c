// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/usage.h"

static bool choose_events(struct usage *usage, struct dt_error *error)
{
	const struct perf_file *file = &usage->profile->session.file;
	const char *wanted = usage->options.event;
	struct dt_text names = { 0 };
	bool is_found = !wanted;

	usage->scales = dt_arena__alloc(&usage->arena, file->evlist.evsels.count, sizeof(double));
	dt_vec_for_each(each, &file->evlist.evsels) {
		const struct evsel *evsel = *each;

		dt_text__printf(&names, "%s%s", names.length ? ", " : "", evsel->name);
		if (wanted && strcmp(wanted, evsel->name) != 0)
			continue;
		is_found = true;
		usage->samples += evsel->nr_samples;
		usage->scales[evsel->index] =
			(double)evsel->nr_samples / (double)DT_MAX(evsel->total_period, 1);
	}
	if (!is_found)
		dt_error__set(error, "%s has no event '%s'; give --event one of: %s", file->path,
			      wanted, dt_text__get(&names));
	dt_text__free(&names);
	return is_found;
}

static struct type_usage *find_type(struct usage *usage, const struct location *location,
				    struct dt_type *type)
{
	const struct annotated_data_type *data_type = location->data_type;
	u64 key = type ? dt_type__merge_key(type) : (uintptr_t)data_type;
	struct type_usage *found = dt_map__get(&usage->by_key, key);
	bool is_inner = type && type != location->query.answer.type;

	if (found)
		return found;
	found = dt_arena__alloc(&usage->arena, 1, sizeof(*found));
	found->type = is_inner ? type : data_type->type;
	found->name = is_inner ? dt_type__name(type) : data_type->name;
	found->dso = location->key.dso;
	found->has_offsets = annotated_data_type__has_offsets(data_type);
	dt_map__set(&usage->by_key, key, found);
	dt_vec__add(&usage->types, found);
	return found;
}

/* Sets `offset` to that of the access itself. */
static struct field_usage *find_field(struct usage *usage, struct dt_map *fields,
				      const struct location *location, u64 *offset)
{
	const struct dt_answer *answer = &location->query.answer;
	struct place place = { .offset = answer->offset, .size = DT_MAX(answer->size, 1) };
	const char *inner = usage->options.type_name;
	struct field_usage *field = NULL;
	struct dt_text name = { 0 };
	struct type_usage *type;
	u64 key;

	if (inner && answer->type && annotated_data_type__has_name(location->data_type, inner))
		inner = NULL;
	if (answer->type ? place__find(&place, answer, inner, &name) : !inner) {
		type = find_type(usage, location, place.type);
		key = dt_hash_text(dt_hash_mix(dt_hash_mix(0, (uintptr_t)type), place.offset),
				   dt_text__get(&name));
		*offset = place.offset + place.skew;
		field = dt_map__get(fields, key);
		if (!field) {
			field = dt_arena__alloc(&usage->arena, 1, sizeof(*field));
			field->owner = type;
			field->place = place;
			field->name = name.length ? dt_arena__strndup(&usage->arena, name.bytes,
								      name.length) :
						    NULL;
			dt_map__set(fields, key, field);
			dt_vec__add(&type->fields, field);
		}
	}
	dt_text__free(&name);
	return field;
}

struct field_usage *usage__field_of(const struct usage *usage, const struct hit *hit)
{
	if (!hit->location || usage->scales[hit->key.event] <= 0)
		return NULL;
	return usage->by_location[dt_table__index(&usage->profile->locations, hit->location)];
}

struct heat usage__heat_of(const struct usage *usage, const struct hit *hit)
{
	const struct dt_answer *answer = &hit->location->query.answer;

	return (struct heat){ (double)hit->period * usage->scales[hit->key.event], hit->samples,
			      hit->period, answer->writes ? hit->samples : 0,
			      answer->writes && answer->is_atomic ? hit->samples : 0 };
}

static void count_start(struct usage *usage, const struct field_usage *field, u64 offset,
			const struct hit *hit)
{
	struct type_usage *type = field->owner;
	u64 address = hit->key.address;

	if (!address || !type->type || field->place.array_size)
		return;
	if (!type->starts)
		type->starts = dt_arena__alloc(&usage->arena, usage->line_size, sizeof(u64));
	type->starts[(address - offset) % usage->line_size] += hit->samples;
}

static int compare_places(const struct location *a, const struct location *b)
{
	int order = strcmp(a->key.dso ? a->key.dso->path : "", b->key.dso ? b->key.dso->path : "");

	return order ? order : DT_COMPARE(a->blamed.address, b->blamed.address);
}

static int compare_site_places(const void *left, const void *right)
{
	return compare_places(((const struct site *)left)->location,
			      ((const struct site *)right)->location);
}

static int compare_sites(const void *left, const void *right)
{
	const struct site *a = left, *b = right;
	int order = DT_COMPARE(b->heat.weight, a->heat.weight);

	return order ? order : compare_places(a->location, b->location);
}

/* Samples at different addresses may be blamed on one instruction. */
static void merge_sites(struct field_usage *field)
{
	size_t kept = 0;

	dt_vec__sort(&field->sites, compare_site_places);
	dt_vec_for_each(site, &field->sites) {
		if (kept && !compare_site_places(site, &field->sites.at[kept - 1]))
			heat__add(&field->sites.at[kept - 1].heat, site->heat);
		else
			field->sites.at[kept++] = *site;
	}
	field->sites.count = kept;
	dt_vec__sort(&field->sites, compare_sites);
}

static int compare_fields(const void *left, const void *right)
{
	const struct field_usage *a = *(struct field_usage *const *)left,
				 *b = *(struct field_usage *const *)right;

	return a->place.offset != b->place.offset ?
		       DT_COMPARE(a->place.offset, b->place.offset) :
		       strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

static int compare_types(const void *left, const void *right)
{
	const struct type_usage *a = *(struct type_usage *const *)left,
				*b = *(struct type_usage *const *)right;
	int order = DT_COMPARE(b->heat.weight, a->heat.weight);

	if (!order)
		order = strcmp(a->name, b->name);
	return order || !a->type || !b->type ?
		       order :
		       DT_COMPARE(dt_type__identity(a->type), dt_type__identity(b->type));
}

static void count_locations(struct usage *usage, struct heat *heats)
{
	const struct profile *profile = usage->profile;
	u64 *offsets = dt_zalloc(profile->locations.count, sizeof(*offsets));
	struct dt_map fields = { 0 };

	profile_for_each(const struct hit, hit, &profile->hits) {
		size_t index;

		if (!hit->location || usage->scales[hit->key.event] <= 0)
			continue;
		index = dt_table__index(&profile->locations, hit->location);
		if (!heats[index].samples)
			usage->by_location[index] =
				find_field(usage, &fields, hit->location, &offsets[index]);
		heat__add(&heats[index], usage__heat_of(usage, hit));
		if (usage->by_location[index])
			count_start(usage, usage->by_location[index], offsets[index], hit);
	}
	dt_map__free(&fields);
	free(offsets);
}

bool usage__build(struct usage *usage, struct profile *profile, const struct usage_options *options,
		  struct dt_error *error)
{
	size_t count = profile->locations.count;
	struct heat *heats;

	*usage = (struct usage){ .profile = profile,
				 .options = *options,
				 .line_size = profile->session.file.cache_line };
	if (!choose_events(usage, error))
		return false;
	usage->by_location = dt_arena__alloc(&usage->arena, count, sizeof(*usage->by_location));
	heats = dt_zalloc(count, sizeof(*heats));
	count_locations(usage, heats);
	for (size_t i = 0; i < count; i++) {
		struct field_usage *field = usage->by_location[i];

		if (!field)
			continue;
		dt_vec__add(&field->sites,
			    (struct site){ .location = dt_table__at(&profile->locations, i),
					   .heat = heats[i] });
		heat__add(&field->heat, heats[i]);
		heat__add(&field->owner->heat, heats[i]);
	}
	free(heats);
	dt_vec_for_each(type, &usage->types) {
		dt_vec__sort(&(*type)->fields, compare_fields);
		dt_vec_for_each(field, &(*type)->fields)
			merge_sites(*field);
	}
	dt_vec__sort(&usage->types, compare_types);
	return usage->types.count || !options->type_name ||
	       profile__fail_for_type(profile, options->type_name, error);
}

void usage__select(const struct usage *usage, double percent_limit, type_usages *types)
{
	dt_vec_for_each(each, &usage->types) {
		struct dt_type *type = (*each)->type;

		if (type && (usage->options.type_name || dt_type__is_aggregate(type)) &&
		    usage__percent(usage, (*each)->heat) >= percent_limit)
			dt_vec__add(types, *each);
	}
}

struct heat type_usage__heat(const struct type_usage *type, u64 start, u64 end)
{
	struct heat heat = { 0 };

	dt_vec_for_each(field, &type->fields) {
		if ((*field)->place.offset >= start && (*field)->place.offset < end)
			heat__add(&heat, (*field)->heat);
	}
	return heat;
}

void usage__free(struct usage *usage)
{
	dt_vec_for_each(type, &usage->types) {
		dt_vec_for_each(field, &(*type)->fields)
			dt_vec__free(&(*field)->sites);
		dt_vec__free(&(*type)->fields);
		dt_vec__free(&(*type)->users);
		dt_vec__free(&(*type)->touches);
	}
	dt_vec__free(&usage->types);
	dt_map__free(&usage->by_key);
	dt_arena__free(&usage->arena);
}
