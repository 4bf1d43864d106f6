// SPDX-License-Identifier: GPL-2.0-or-later
#include "merge/type-match.h"

#include "merge/member-ref.h"

/* Two layouts that may be one type. The figures are in the order of their importance. */
struct fit {
	struct matched_type *a, *b;
	bool has_same_file;
	size_t nr_common, nr_others; /* members that both have, and that only one has */
	bool has_same_line, has_same_size;
};

typedef DT_VEC(struct fit) fit_list;

static void list_members(struct matched_type *matched, struct dt_type *type)
{
	struct dt_member *members = dt_type__members(type);

	for (u32 i = 0; members && i < dt_type__body(type)->nr_members; i++)
		dt_vec__add(&matched->members, member_name_key(type, &members[i]));
	dt_vec__sort_by_key(&matched->members);
}

static struct matched_type *describe(struct dt_type *type, const char *name, bool has_offsets,
				     struct dt_arena *arena)
{
	struct matched_type *new = dt_arena__alloc(arena, 1, sizeof(*new));

	new->data_type =
		(struct annotated_data_type){ .name = dt_arena__strndup(arena, name, SIZE_MAX),
					      .keeps_offsets = has_offsets,
					      .kept_origin = &new->origin };
	new->origin = annotated_data_type__origin(&(struct annotated_data_type){ .type = type });
	if (new->origin.file)
		new->origin.file = dt_arena__strndup(arena, new->origin.file, SIZE_MAX);
	new->layout = type ? dt_type__merge_key(type) : 0;
	new->first = new;
	if (type && dt_type__is_aggregate(type))
		list_members(new, type);
	return new;
}

static u64 ownership_key(const struct matched_type *type, u64 owner)
{
	return dt_hash_mix(dt_hash_mix(0, owner), (uintptr_t)type);
}

static void add_owner(struct type_matcher *matcher, struct matched_type *type, u64 owner)
{
	if (dt_map__get(&matcher->by_owner, ownership_key(type, owner)))
		return;
	dt_map__set(&matcher->by_owner, ownership_key(type, owner), type);
	dt_vec__add(&type->owners, owner);
}

struct matched_type *type_matcher__add(struct type_matcher *matcher, struct dt_type *type,
				       const char *name, bool has_offsets, size_t recording)
{
	u64 name_key = spelling_key(type_matching_name(type, name)),
	    key = type ? dt_type__merge_key(type) : name_key;
	struct matched_type *found = dt_map__get(&matcher->by_layout, key);

	if (!found) {
		found = describe(type, name, has_offsets, &matcher->arena);
		found->serial = matcher->all.count;
		found->namesake = dt_map__get(&matcher->by_name, name_key);
		dt_vec__add(&matcher->all, found);
		dt_map__set(&matcher->by_name, name_key, found);
		dt_map__set(&matcher->by_layout, key, found);
	}
	add_owner(matcher, found, recording);
	return found;
}

static u64 build_key(const struct dso *dso)
{
	struct dt_build_id id = dso->build_id;

	if (!id.size && dso->object && dso->object->code)
		id = dso->object->code->build_id;
	/* Old recordings pad a short id with zeroes. */
	while (id.size && !id.bytes[id.size - 1])
		id.size--;
	return id.size ? dt_hash_bytes(0, (const char *)id.bytes, id.size) :
			 dt_hash_text(0, dso->path);
}

void type_matcher__add_user(struct type_matcher *matcher, struct matched_type *type,
			    const struct dso *dso)
{
	if (dso)
		add_owner(matcher, type, build_key(dso));
}

static bool share_owner(const struct type_matcher *matcher, const struct matched_type *a,
			const struct matched_type *b)
{
	dt_vec_for_each(owner, &a->owners) {
		if (dt_map__get(&matcher->by_owner, ownership_key(b, *owner)))
			return true;
	}
	return false;
}

static size_t count_common(const struct matched_type *a, const struct matched_type *b)
{
	size_t common = 0;

	for (size_t i = 0, j = 0; i < a->members.count && j < b->members.count;) {
		u64 x = a->members.at[i], y = b->members.at[j];

		common += x == y;
		i += x <= y;
		j += y <= x;
	}
	return common;
}

static bool may_be_one(const struct type_matcher *matcher, const struct matched_type *a,
		       const struct matched_type *b)
{
	return !share_owner(matcher, a, b) &&
	       2 * count_common(a, b) >= DT_MIN(a->members.count, b->members.count);
}

static struct fit measure_fit(struct matched_type *a, struct matched_type *b)
{
	const struct type_origin *x = &a->origin, *y = &b->origin;
	struct fit fit = { a, b, .nr_common = count_common(a, b) };

	fit.has_same_file =
		x->file && y->file && !strcmp(dt_basename(x->file), dt_basename(y->file));
	fit.nr_others = a->members.count + b->members.count - 2 * fit.nr_common;
	fit.has_same_line = fit.has_same_file && x->line == y->line;
	fit.has_same_size = x->size == y->size;
	return fit;
}

/* The better comes first. */
static int compare_quality(const struct fit *x, const struct fit *y)
{
	if (x->has_same_file != y->has_same_file)
		return DT_COMPARE(y->has_same_file, x->has_same_file);
	if (x->nr_common != y->nr_common)
		return DT_COMPARE(y->nr_common, x->nr_common);
	if (x->nr_others != y->nr_others)
		return DT_COMPARE(x->nr_others, y->nr_others);
	if (x->has_same_line != y->has_same_line)
		return DT_COMPARE(y->has_same_line, x->has_same_line);
	return DT_COMPARE(y->has_same_size, x->has_same_size);
}

static int compare_fits(const void *left, const void *right)
{
	const struct fit *x = left, *y = right;
	int order = compare_quality(x, y);

	if (!order)
		order = DT_COMPARE(x->a->layout, y->a->layout);
	return order ? order : DT_COMPARE(x->b->layout, y->b->layout);
}

/* Each layout of a type has to fit each other. */
static bool can_join(const struct type_matcher *matcher, const struct matched_type *a,
		     const struct matched_type *b)
{
	if (a->first == b->first || a->is_ambiguous || b->is_ambiguous)
		return false;
	for (const struct matched_type *x = a->first; x; x = x->next) {
		for (const struct matched_type *y = b->first; y; y = y->next) {
			if (!may_be_one(matcher, x, y))
				return false;
		}
	}
	return true;
}

static void join(struct matched_type *a, struct matched_type *b)
{
	struct matched_type *first = a->first->serial < b->first->serial ? a->first : b->first,
			    *last = first;

	while (last->next)
		last = last->next;
	last->next = first == a->first ? b->first : a->first;
	for (; last; last = last->next)
		last->first = first;
}

/* Whether a later fit of `type` is as good as this one, with a rival of its `partner`. */
static bool has_tie(const struct type_matcher *matcher, const fit_list *fits, const struct fit *fit,
		    const struct matched_type *type, const struct matched_type *partner)
{
	for (const struct fit *tie = fit + 1;
	     tie < fits->at + fits->count && !compare_quality(fit, tie); tie++) {
		const struct matched_type *other = tie->a == type ? tie->b :
						   tie->b == type ? tie->a :
								    NULL;

		if (other && share_owner(matcher, other, partner) && can_join(matcher, type, other))
			return true;
	}
	return false;
}

void type_matcher__match(struct type_matcher *matcher)
{
	DT_SCOPED fit_list fits = { 0 };

	dt_vec_for_each(type, &matcher->all) {
		for (struct matched_type *other = (*type)->namesake; other;
		     other = other->namesake) {
			if (may_be_one(matcher, other, *type))
				dt_vec__add(&fits, other->layout < (*type)->layout ?
							   measure_fit(other, *type) :
							   measure_fit(*type, other));
		}
	}
	dt_vec__sort(&fits, compare_fits);
	dt_vec_for_each(fit, &fits) {
		bool a_has_tie, b_has_tie;

		if (!can_join(matcher, fit->a, fit->b))
			continue;
		a_has_tie = has_tie(matcher, &fits, fit, fit->a, fit->b);
		b_has_tie = has_tie(matcher, &fits, fit, fit->b, fit->a);
		fit->a->is_ambiguous = a_has_tie;
		fit->b->is_ambiguous = b_has_tie;
		if (!a_has_tie && !b_has_tie)
			join(fit->a, fit->b);
	}
}

void type_matcher__free(struct type_matcher *matcher)
{
	dt_vec_for_each(type, &matcher->all) {
		dt_vec__free(&(*type)->members);
		dt_vec__free(&(*type)->owners);
	}
	dt_vec__free(&matcher->all);
	dt_map__free(&matcher->by_layout);
	dt_map__free(&matcher->by_owner);
	dt_map__free(&matcher->by_name);
	dt_arena__free(&matcher->arena);
}
