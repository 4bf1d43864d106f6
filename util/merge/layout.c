// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/layout.h"

#include "view/phrases.h"

struct adder {
	struct merged_layouts *merged;
	const struct usage *usage;
	size_t number; /* of the recording, from 1 */
	struct source_cache sources;
};

/* What belongs to `owner` under this key. A new one is zeroed. */
static void *find_part(struct merged_layouts *m, const void *owner, u64 key, size_t size,
		       bool *is_new)
{
	void *part = dt_map__get(&m->by_key, dt_hash_mix(key, (uintptr_t)owner));

	*is_new = !part;
	if (!part) {
		part = dt_arena__alloc(&m->arena, 1, size);
		dt_map__set(&m->by_key, dt_hash_mix(key, (uintptr_t)owner), part);
	}
	return part;
}

static void add_site(struct adder *a, struct merged_field *field, const struct site *own)
{
	struct kept_names *names = &a->merged->names;
	const struct map_symbol *code = &own->location->blamed;
	struct dt_position at =
		resolver__position(a->usage->profile->resolver, code->dso, code->address);
	u64 key = dt_hash_text(dt_hash_text((u64)at.line, at.file ? dt_basename(at.file) : ""),
			       code->name ? code->name : "");
	bool is_new;
	struct merged_site *site = find_part(a->merged, field, key, sizeof(*site), &is_new);
	struct source_line line;

	totals__count(&a->merged->totals, &site->sum, own->sum);
	if (!is_new)
		return;
	dt_vec__add(&field->sites, site);
	site->key = key;
	site->location.blamed = kept_names__code(names, code);
	if (find_site_source(&a->sources, a->usage->profile, own, &line))
		site->source =
			(struct source_line){ kept_names__text(names, line.path), line.number,
					      kept_names__text(names, line.text), line.doubt };
}

static void sum_field(struct adder *a, struct merged_type *type, const struct field_usage *own)
{
	struct dt_answer place = { .type = own->owner->type,
				   .offset = own->span.offset,
				   .field = own->name };
	u64 key = member_ref__key(&place);
	bool is_new;
	struct merged_field *field =
		find_part(a->merged, &type->fields, key, sizeof(*field), &is_new);

	if (is_new) {
		dt_vec__add(&type->fields, field);
		field->key = key;
		field->place = member_ref__to(&place, &a->merged->arena);
		field->name = kept_names__text(&a->merged->names, own->name);
		field->size = own->span.size;
	}
	totals__count(&a->merged->totals, &field->sum, own->sum);
	/* Threads can be compared only within a recording. */
	if (type->writer_recording == a->number) {
		field->sole_writer = own->sole_writer;
		field->writer_recording = a->number;
	}
	dt_vec_for_each(site, &own->sites)
		add_site(a, field, site);
}

static struct merged_touch *find_touch(struct merged_layouts *m, struct merged_type *type,
				       const struct merged_touch *like, bool *is_new)
{
	u64 key = dt_hash_mix(dt_hash_mix(like->place_key, like->size),
			      (u64)like->user * 2 + like->writes);
	struct merged_touch *touch = find_part(m, &type->touches, key, sizeof(*touch), is_new);

	if (*is_new) {
		dt_vec__add(&type->touches, touch);
		*touch = *like;
	}
	return touch;
}

/* A user may touch some bytes in several blocks. The likeliest of those counts. */
static void add_touch(struct adder *a, struct merged_type *type, const struct type_usage *owner,
		      struct touch own)
{
	struct dt_answer place = { .type = owner->type, .offset = own.offset };
	u32 user = dt_table__number(&type->users, &owner->user_keys.at[own.user]) - 1;
	struct merged_touch like = { .place_key = member_ref__key(&place),
				     .size = own.size,
				     .user = user,
				     .writes = own.writes };
	bool is_new;
	struct merged_touch *touch = find_touch(a->merged, type, &like, &is_new);

	if (is_new)
		touch->place = member_ref__to(&place, &a->merged->arena);
	if (touch->last_user != a->merged->nr_users + own.user)
		touch->last_likelihood = 0;
	touch->last_user = a->merged->nr_users + own.user;
	if (own.likelihood <= touch->last_likelihood)
		return;
	touch->weight += (own.likelihood - touch->last_likelihood) * owner->users.at[own.user] *
			 a->merged->totals.scale;
	touch->last_likelihood = own.likelihood;
}

/* A vector may cover several members, which another build has apart. */
static void add_touches(struct adder *a, struct merged_type *type, const struct type_usage *own)
{
	struct dt_member *members = own->touches.count && dt_type__is_aggregate(own->type) ?
					    dt_type__members(own->type) :
					    NULL;

	for (size_t i = 0; i < own->users.count; i++)
		((struct merged_user *)dt_table__findnew(&type->users, &own->user_keys.at[i]))
			->weight += own->users.at[i] * a->merged->totals.scale;
	dt_vec_for_each(touch, &own->touches) {
		for (u32 i = 0; members && i < dt_type__body(own->type)->nr_members; i++) {
			struct touch part = *touch;
			u64 end =
				DT_MIN(touch->offset + touch->size,
				       members[i].offset + dt_member__size(own->type, &members[i]));

			part.offset = DT_MAX(touch->offset, members[i].offset);
			part.size = end - part.offset;
			if (part.offset < end)
				add_touch(a, type, own, part);
		}
	}
	a->merged->nr_users += own->users.count;
}

/* What speaks against a change in one recording does so for all. */
static void combine_facts(struct merged_layouts *m, struct type_facts *facts,
			  const struct type_facts *own)
{
	facts->is_shared |= own->is_shared;
	facts->has_shared_neighbours |= own->has_shared_neighbours;
	facts->is_in_shared_memory |= own->is_in_shared_memory;
	facts->fits_first_cache =
		own->fits_first_cache && (facts->fits_first_cache || !facts->is_complete);
	facts->is_complete = own->is_complete;
	if (!facts->other_user)
		facts->other_user = kept_names__text(&m->names, own->other_user);
}

static void add_facts(struct adder *a, struct merged_type *type, const struct type_facts *own,
		      exact_weight weight)
{
	combine_facts(a->merged, &type->facts, own);
	totals__count(&a->merged->totals, &type->facts.waiting, own->waiting);
	if (own->is_shared && weight > type->writer_weight) {
		type->writer_recording = a->number;
		type->writer_weight = weight;
	}
}

/* Where objects start in a line depends on their size. */
static void add_starts(struct adder *a, struct merged_type *type, const struct type_usage *own)
{
	if (!own->starts || dt_type__size(own->type) != type->size ||
	    a->usage->line_size != type->line_size)
		return;
	if (!type->starts)
		type->starts = dt_arena__alloc(&a->merged->arena, type->line_size, sizeof(u64));
	for (u32 i = 0; i < type->line_size; i++)
		type->starts[i] += own->starts[i];
}

static void choose_home(struct adder *a, struct merged_type *type, const struct type_usage *own,
			exact_weight weight)
{
	bool is_shared = own->facts.is_shared || own->facts.has_shared_neighbours,
	     is_better = is_shared != type->is_shared_at_home ? is_shared :
								weight / 2 > type->home_weight;

	if (is_shared && !type->shared_in)
		type->shared_in =
			kept_names__text(&a->merged->names, a->usage->profile->session->file.path);
	if (!type->home) {
		type->layout = dt_type__merge_key(own->type);
		type->size = dt_type__size(own->type);
		type->line_size = a->usage->line_size;
	} else if (a->merged->keeps_first_home || !is_better ||
		   dt_type__merge_key(own->type) != type->layout ||
		   a->usage->line_size != type->line_size) {
		return;
	}
	type->home = a->number;
	type->home_weight = weight;
	type->is_shared_at_home = is_shared;
}

static void add_type(struct adder *a, const struct type_usage *own, bool is_listed)
{
	struct merged_layouts *m = a->merged;
	struct matched_type *matched =
		type_matcher__add(&m->matcher, own->type, own->name, own->has_offsets, a->number);
	struct sample_sum sum = sample_sum__scaled(own->sum, m->totals.scale);
	bool is_new;
	struct merged_type *type = find_part(m, matched, 0, sizeof(*type), &is_new);

	if (is_new) {
		dt_vec__add(&m->types, type);
		type->matched = matched;
		type->users = DT_TABLE(struct merged_user, u64);
	}
	dt_vec_for_each(field, &own->fields) {
		dt_vec_for_each(site, &(*field)->sites)
			type_matcher__add_user(&m->matcher, matched, site->location->key.dso);
	}
	sample_sum__add(&type->sum, sum);
	type->nr_recordings += type->last_recording != a->number;
	type->last_recording = a->number;
	if (!is_listed)
		return;
	choose_home(a, type, own, sum.weight);
	add_facts(a, type, &own->facts, sum.weight);
	add_starts(a, type, own);
	dt_vec_for_each(field, &own->fields)
		sum_field(a, type, *field);
	add_touches(a, type, own);
}

bool merged_layouts__add(struct merged_layouts *merged, const struct review *review,
			 struct dt_error *error)
{
	struct adder a = { .merged = merged, .usage = &review->seen.usage };
	size_t nr_listed = 0;

	if (!totals__add(&merged->totals, a.usage, error))
		return false;
	a.number = merged->totals.nr_recordings;
	dt_vec_for_each(type, &a.usage->types) {
		bool is_listed =
			nr_listed < review->types.count && review->types.at[nr_listed] == *type;

		add_type(&a, *type, is_listed);
		nr_listed += is_listed;
	}
	source_cache__free(&a.sources);
	return true;
}

static void join_field(struct merged_layouts *m, struct merged_type *type,
		       const struct merged_field *other)
{
	bool is_new;
	struct merged_field *field =
		find_part(m, &type->fields, other->key, sizeof(*field), &is_new);

	if (is_new) {
		dt_vec__add(&type->fields, field);
		*field = (struct merged_field){ other->key, other->place, other->name,
						.size = other->size };
	}
	sample_sum__add(&field->sum, other->sum);
	if (other->writer_recording == type->writer_recording) {
		field->sole_writer = other->sole_writer;
		field->writer_recording = other->writer_recording;
	}
	dt_vec_for_each(each, &other->sites) {
		struct merged_site *site =
			find_part(m, field, (*each)->key, sizeof(*site), &is_new);

		if (is_new) {
			dt_vec__add(&field->sites, site);
			*site = **each;
		} else {
			sample_sum__add(&site->sum, (*each)->sum);
		}
	}
}

static void join_touches(struct merged_layouts *m, struct merged_type *type,
			 const struct merged_type *other)
{
	dt_table_for_each(const struct merged_user, user, &other->users)
		((struct merged_user *)dt_table__findnew(&type->users, &user->key))->weight +=
			user->weight;
	dt_vec_for_each(each, &other->touches) {
		const struct merged_user *user = dt_table__at(&other->users, (*each)->user);
		struct merged_touch like = **each;
		bool is_new;

		like.user = dt_table__number(&type->users, &user->key) - 1;
		like.weight = 0;
		find_touch(m, type, &like, &is_new)->weight += (*each)->weight;
	}
}

static void join_starts(struct merged_type *type, const struct merged_type *other)
{
	if (!other->starts || other->size != type->size || other->line_size != type->line_size)
		return;
	for (u32 i = 0; type->starts && i < type->line_size; i++)
		type->starts[i] += other->starts[i];
	if (!type->starts)
		type->starts = other->starts;
}

/* Adds the sums of another layout of the type. No recording has both. */
static void join_type(struct merged_layouts *m, struct merged_type *type,
		      const struct merged_type *other)
{
	sample_sum__add(&type->sum, other->sum);
	type->nr_recordings += other->nr_recordings;
	if (!other->home)
		return;
	if (!type->home) {
		type->home = other->home;
		type->layout = other->layout;
		type->size = other->size;
		type->line_size = other->line_size;
		type->is_shared_at_home = other->is_shared_at_home;
	}
	if (!type->shared_in)
		type->shared_in = other->shared_in;
	if (other->writer_weight > type->writer_weight) {
		type->writer_recording = other->writer_recording;
		type->writer_weight = other->writer_weight;
	}
	combine_facts(m, &type->facts, &other->facts);
	sample_sum__add(&type->facts.waiting, other->facts.waiting);
	join_starts(type, other);
	dt_vec_for_each(field, &other->fields)
		join_field(m, type, *field);
	join_touches(m, type, other);
}

static void free_type(struct merged_type *type)
{
	dt_vec_for_each(field, &type->fields)
		dt_vec__free(&(*field)->sites);
	dt_vec__free(&type->fields);
	dt_vec__free(&type->touches);
	dt_table__free(&type->users);
}

static void join_types(struct merged_layouts *m)
{
	size_t nr_kept = 0;

	type_matcher__match(&m->matcher);
	dt_vec_for_each(type, &m->types) {
		bool is_new;
		struct merged_type *first =
			find_part(m, (*type)->matched->first, 0, sizeof(*first), &is_new);

		if (first == *type) {
			m->types.at[nr_kept++] = first;
		} else {
			join_type(m, first, *type);
			free_type(*type);
		}
	}
	m->types.count = nr_kept;
}

static int compare_types(const void *left, const void *right)
{
	const struct merged_type *a = *(struct merged_type *const *)left,
				 *b = *(struct merged_type *const *)right;
	int order = DT_COMPARE(b->sum.weight, a->sum.weight);

	if (!order)
		order = strcmp(a->matched->data_type.name, b->matched->data_type.name);
	return order ? order : DT_COMPARE(a->matched->layout, b->matched->layout);
}

void merged_layouts__sort(struct merged_layouts *merged)
{
	join_types(merged);
	dt_vec__sort(&merged->types, compare_types);
}

void merged_layouts__free(struct merged_layouts *merged)
{
	dt_vec_for_each(type, &merged->types)
		free_type(*type);
	dt_vec__free(&merged->types);
	totals__free(&merged->totals);
	type_matcher__free(&merged->matcher);
	kept_names__free(&merged->names);
	dt_map__free(&merged->by_key);
	dt_arena__free(&merged->arena);
}
