// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/usage.h"

/* The field that a location counts for, and the offset of the access itself. */
struct located_field {
	struct field_usage *field; /* NULL if it is left out */
	u64 offset;
	bool is_known;
};

static struct type_usage *find_type(struct usage *usage, const struct location *location,
				    struct dt_type *type)
{
	const struct annotated_data_type *data_type = location->data_type;
	u64 key = type ? dt_type__merge_key(type) : (uintptr_t)data_type;
	struct type_usage *found = dt_map__get(&usage->by_key, key);
	bool is_inner = type && type != location->answer.type;

	if (found)
		return found;
	found = dt_arena__alloc(&usage->arena, 1, sizeof(*found));
	found->type = is_inner ? type : data_type->type;
	found->name = is_inner ? dt_type__name(type) : data_type->name;
	found->dso = location->key.dso;
	found->has_offsets = annotated_data_type__has_offsets(data_type);
	dt_map__set(&usage->by_key, key, found);
	return found;
}

/* Sets `offset` to that of the access itself. */
static struct field_usage *find_field(struct usage *usage, struct dt_map *fields,
				      const struct location *location, u64 *offset)
{
	const struct dt_answer *answer = &location->answer;
	struct field_span span = { .offset = answer->offset, .size = DT_MAX(answer->size, 1) };
	const char *inner = usage->options.type_name;
	struct field_usage *field = NULL;
	DT_SCOPED_TEXT name = { 0 };
	struct type_usage *type;
	u64 key;

	if (inner && answer->type && annotated_data_type__has_name(location->data_type, inner))
		inner = NULL;
	if (answer->type ? field_span__find(&span, answer, inner, &name) : !inner) {
		type = find_type(usage, location, span.type);
		key = dt_hash_text(dt_hash_mix(dt_hash_mix(0, (uintptr_t)type), span.offset),
				   dt_text__get(&name));
		*offset = span.offset + span.skew;
		field = dt_map__get(fields, key);
		if (!field) {
			field = dt_arena__alloc(&usage->arena, 1, sizeof(*field));
			field->owner = type;
			field->span = span;
			field->name = name.length ? dt_arena__strndup(&usage->arena, name.bytes,
								      name.length) :
						    NULL;
			dt_map__set(fields, key, field);
		}
	}
	return field;
}

static struct located_field *located_field_of(const struct usage *usage,
					      const struct location *location)
{
	return &usage->by_location[location - usage->profile->locations.at];
}

struct field_usage *usage__field_at(const struct usage *usage, const struct location *location)
{
	return located_field_of(usage, location)->field;
}

struct field_usage *usage__field_of(const struct usage *usage, const struct hit *hit)
{
	if (!hit->location || (event_group__find(&usage->weighing.events, hit->key.event) < 0 &&
			       !usage__is_weightless(usage, hit)))
		return NULL;
	return usage__field_at(usage, hit->location);
}

u64 usage__offset_at(const struct usage *usage, const struct location *location)
{
	return located_field_of(usage, location)->offset;
}

static void count_starts(struct usage *usage)
{
	dt_vec_for_each(access, &usage->profile->accesses.all) {
		const struct hit *hit = profile__hit_of(usage->profile, access);
		const struct field_usage *field = usage__field_of(usage, hit);
		struct type_usage *type = field ? field->owner : NULL;

		if (!field || !type->type || field->span.array_size)
			continue;
		if (!type->starts)
			type->starts =
				dt_arena__alloc(&usage->arena, usage->line_size, sizeof(u64));
		type->starts[(access->address - usage__offset_at(usage, hit->location)) %
			     usage->line_size]++;
	}
}

static int compare_locations(const struct location *a, const struct location *b)
{
	int order = strcmp(a->key.dso ? a->key.dso->path : "", b->key.dso ? b->key.dso->path : "");

	return order ? order : DT_COMPARE(a->blamed.address, b->blamed.address);
}

static int compare_sites(const void *left, const void *right)
{
	const struct site *a = left, *b = right;
	int order = DT_COMPARE(b->sum.weight, a->sum.weight);

	return order ? order : compare_locations(a->location, b->location);
}

static int compare_fields(const void *left, const void *right)
{
	const struct field_usage *a = *(struct field_usage *const *)left,
				 *b = *(struct field_usage *const *)right;

	return a->span.offset != b->span.offset ?
		       DT_COMPARE(a->span.offset, b->span.offset) :
		       strcmp(a->name ? a->name : "", b->name ? b->name : "");
}

static int compare_types(const void *left, const void *right)
{
	const struct type_usage *a = *(struct type_usage *const *)left,
				*b = *(struct type_usage *const *)right;
	int order = DT_COMPARE(b->sum.weight, a->sum.weight);

	if (!order)
		order = strcmp(a->name, b->name);
	return order || !a->type || !b->type ?
		       order :
		       DT_COMPARE(dt_type__identity(a->type), dt_type__identity(b->type));
}

void type_usage__sort(struct type_usage *type)
{
	dt_vec_for_each(field, &type->fields)
		dt_vec__sort(&(*field)->sites, compare_sites);
	dt_vec__sort(&type->fields, compare_fields);
}

struct placing {
	struct usage *usage;
	struct dt_map fields;
};

static const struct located_field *locate_field(struct placing *placing,
						const struct location *location)
{
	struct located_field *located = located_field_of(placing->usage, location);

	if (!located->is_known)
		located->field =
			find_field(placing->usage, &placing->fields, location, &located->offset);
	located->is_known = true;
	return located;
}

/* By type, field and instruction. Samples at different addresses may be blamed on one. */
static bool identify_site(void *context, struct subject subject, unsigned int key,
			  struct identity *identity)
{
	const struct location *location = subject.location;
	const struct located_field *located = locate_field(context, location);

	if (!located->field)
		return false;
	if (key < 2)
		*identity = (struct identity){ { key ? (uintptr_t)located->field :
						       (uintptr_t)located->field->owner } };
	else
		*identity = (struct identity){
			{ location->key.dso ? (uintptr_t)location->key.dso->path : 0,
			  location->blamed.address }
		};
	return true;
}

static void take_type(struct usage *usage, const struct hist_entry *row)
{
	struct type_usage *type = located_field_of(usage, row->subject.location)->field->owner;

	dt_vec__add(&usage->types, type);
	type->sum = row->sum;
	dt_vec_for_each(each, &row->below) {
		struct field_usage *field =
			located_field_of(usage, (*each)->subject.location)->field;

		dt_vec__add(&type->fields, field);
		field->sum = (*each)->sum;
		dt_vec_for_each(site, &(*each)->below)
			dt_vec__add(&field->sites,
				    (struct site){ .location = (*site)->subject.location,
						   .sum = (*site)->sum });
	}
	type_usage__sort(type);
}

bool usage__build(struct usage *usage, const struct profile *profile,
		  const struct usage_options *options, struct dt_error *error)
{
	struct placing placing = { .usage = usage };
	struct hists sums;

	*usage = (struct usage){ .profile = profile,
				 .options = *options,
				 .line_size = profile->session->file.cache_line };
	if (!weighing__choose(&usage->weighing, profile,
			      options->event ? options->event : profile->options->event,
			      &usage->arena, error))
		return false;
	usage->weight = weighing__total(&usage->weighing, profile);
	for (unsigned int i = 0; i < usage->weighing.events.count; i++)
		usage->samples += usage->weighing.events.members[i]->nr_samples;
	usage->by_location = dt_arena__alloc(&usage->arena, profile->locations.count,
					     sizeof(*usage->by_location));
	hists__sum(
		&sums, profile, &usage->weighing.events,
		&(struct splitter){ .nr_keys = 3, .identify = identify_site, .context = &placing });
	dt_vec_for_each(row, &sums.root.below)
		take_type(usage, *row);
	hists__free(&sums);
	dt_vec_for_each(hit, &profile->hits) {
		if (hit->location && usage__is_weightless(usage, hit))
			locate_field(&placing, hit->location);
	}
	dt_map__free(&placing.fields);
	count_starts(usage);
	dt_vec__sort(&usage->types, compare_types);
	/* One of several recordings need not have the type. */
	return usage->types.count || !options->type_name || profile->options->inputs.count > 1 ||
	       profile__fail_for_type(profile, options->type_name, error);
}

void usage__select(const struct usage *usage, double percent_limit, type_usages *types)
{
	dt_vec_for_each(each, &usage->types) {
		struct dt_type *type = (*each)->type;

		if (type && (usage->options.type_name || dt_type__is_aggregate(type)) &&
		    usage__percent(usage, (*each)->sum) >= percent_limit)
			dt_vec__add(types, *each);
	}
}

struct sample_sum type_usage__sum(const struct type_usage *type, u64 start, u64 end)
{
	struct sample_sum sum = { 0 };

	dt_vec_for_each(field, &type->fields) {
		if ((*field)->span.offset >= start && (*field)->span.offset < end)
			sample_sum__add(&sum, (*field)->sum);
	}
	return sum;
}

void usage__free(struct usage *usage)
{
	dt_vec_for_each(type, &usage->types) {
		dt_vec_for_each(field, &(*type)->fields)
			dt_vec__free(&(*field)->sites);
		dt_vec__free(&(*type)->fields);
		dt_vec__free(&(*type)->users);
		dt_vec__free(&(*type)->user_keys);
		dt_vec__free(&(*type)->touches);
	}
	dt_vec__free(&usage->types);
	hists__free(&usage->by_instruction);
	dt_map__free(&usage->by_key);
	dt_arena__free(&usage->arena);
}

static int compare_lines(const void *left, const void *right)
{
	const struct site *a = left, *b = right;

	return a->sum.weight != b->sum.weight ?
		       DT_COMPARE(b->sum.weight, a->sum.weight) :
		       DT_COMPARE(a->location->blamed.address, b->location->blamed.address);
}

site_list field_usage__by_line(const struct field_usage *field, const struct profile *profile)
{
	DT_SCOPED_TABLE keys = DT_TABLE(u64, u64);
	site_list lines = { 0 };

	dt_vec_for_each(site, &field->sites) {
		const struct map_symbol *code = &site->location->blamed;
		struct dt_position at =
			resolver__position(profile->resolver, code->dso, code->address);
		u64 key = dt_hash_text(
			dt_hash_mix(dt_hash_mix(0, (uintptr_t)code->symbol), (u64)at.line),
			at.file ? at.file : "");
		size_t number = dt_table__number(&keys, site->source ? &(u64){ keys.count } : &key);

		if (!lines.at || number > lines.count)
			dt_vec__add(&lines, *site);
		else
			sample_sum__add(&lines.at[number - 1].sum, site->sum);
	}
	dt_vec__sort(&lines, compare_lines);
	return lines;
}
