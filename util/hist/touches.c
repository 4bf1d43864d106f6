// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Which fields are used together: by one outermost loop, or by the rest of one function.
 *
 * The samples alone do not tell. Of two loads from one cache line only the first stalls, and a
 * layout that moved the second away would add a miss. So an access counts if its basic block has
 * samples, even where it has none itself.
 */
#include "hist/code-hist.h"
#include "hist/usage.h"

#include <math.h>

#define EXCERPT_MARGIN 4
/* An element of a longer array is in a line of its own, wherever the array is. */
#define MOST_ARRAY_LINES 2

struct wanted_site {
	struct type_usage *type;
	struct site *site;
};

struct function {
	const struct dt_symbol *symbol; /* the key */
	DT_VEC(struct wanted_site) sites;
	const struct hist_entry *samples; /* by instruction */
};

struct reading {
	struct usage *usage;
	struct annotation annotation;
	struct heat *by_block;
	struct dt_map users; /* by type and loop */
};

/* Returns the number of lines up to and with the one at this address. */
static size_t count_lines(const struct reading *r, u64 address)
{
	return dt_vec__count_up_to(&r->annotation.listing.lines, address);
}

static struct dt_answer answer_at(const struct reading *r, u64 address)
{
	size_t count = count_lines(r, address);

	return count ? r->annotation.queries[count - 1].answer : (struct dt_answer){ 0 };
}

static void weigh_blocks(struct reading *r, const struct function *function)
{
	const struct data_loc_info *queries = r->annotation.queries;
	u32 last = 0;

	for (size_t i = 0; i < r->annotation.listing.lines.count; i++)
		last = DT_MAX(last, queries[i].answer.block);
	r->by_block = dt_zalloc((size_t)last + 1, sizeof(*r->by_block));
	dt_vec_for_each(row, &function->samples->below)
		heat__add(
			&r->by_block[answer_at(r, (*row)->subject.location->blamed.address).block],
			(*row)->heat);
}

static void add_excerpt(struct reading *r, struct site *site)
{
	const struct dt_listing *listing = &r->annotation.listing;
	size_t at = count_lines(r, site->location->blamed.address);
	size_t first = at - DT_MIN(at, EXCERPT_MARGIN + 1),
	       end = DT_MIN(at + EXCERPT_MARGIN, listing->lines.count);
	struct excerpt_line *lines = dt_arena__alloc(&r->usage->arena, end - first, sizeof(*lines));

	for (size_t i = first; i < end; i++)
		lines[i - first] = (struct excerpt_line){
			listing->lines.at[i].address,
			dt_arena__strndup(&r->usage->arena, listing->lines.at[i].text, SIZE_MAX)
		};
	site->excerpt = lines;
	site->nr_excerpt_lines = (unsigned int)(end - first);
}

static void add_touch(struct reading *r, struct type_usage *type, const struct dt_answer *answer)
{
	const char *inner = r->usage->options.type_name;
	struct touch touch = { .user = (u32)type->users.count - 1, .writes = answer->writes };
	u64 key = dt_type__merge_key(type->type);
	struct place place;

	if (dt_type__merge_key(answer->type) == key)
		inner = NULL;
	else if (!inner)
		return;
	if (!place__find(&place, answer, inner, NULL) || dt_type__merge_key(place.type) != key ||
	    place.array_size > MOST_ARRAY_LINES * r->usage->line_size)
		return;
	touch.offset = place.array_size ? place.array_start : place.offset + place.skew;
	touch.size = place.array_size ? place.array_size : DT_MAX(answer->size, 1);
	/* How far is not known. Compilers make it for a large part of a struct. */
	if (answer->repeats && !place.array_size)
		touch.size =
			dt_type__size(type->type) - DT_MIN(touch.offset, dt_type__size(type->type));
	/* A block's samples follow its stalls more than how often it runs, so they count for less
	 * than in proportion. */
	touch.likelihood = sqrt(heat__weight(r->by_block[answer->block]));
	dt_vec__add(&type->touches, touch);
}

static void add_user(struct reading *r, struct type_usage *type, u32 loop)
{
	size_t first = type->touches.count;
	double likeliest = 0;

	dt_vec__add(&type->users, 0);
	for (size_t i = 0; i < r->annotation.listing.lines.count; i++) {
		const struct data_loc_info *query = &r->annotation.queries[i];

		if (query->answer.type && query->answer.address == query->ip &&
		    query->answer.loop == loop && r->by_block[query->answer.block].weight)
			add_touch(r, type, &query->answer);
	}
	for (size_t i = first; i < type->touches.count; i++)
		likeliest = DT_MAX(likeliest, type->touches.at[i].likelihood);
	for (size_t i = first; i < type->touches.count; i++)
		type->touches.at[i].likelihood /= likeliest;
}

static void count_site(struct reading *r, struct type_usage *type, const struct site *site)
{
	u32 loop = answer_at(r, site->location->blamed.address).loop;
	u64 key = dt_hash_mix(dt_hash_mix(0, (uintptr_t)type), loop);
	size_t *user = dt_map__get(&r->users, key);

	if (!user) {
		user = dt_arena__copy(&r->usage->arena, &type->users.count, 1, sizeof(*user));
		dt_map__set(&r->users, key, user);
		add_user(r, type, loop);
	}
	type->users.at[*user] += heat__weight(site->heat);
}

static bool read_function(struct usage *usage, const struct function *function,
			  struct dt_error *error)
{
	struct reading r = { .usage = usage };
	bool ok = annotation__build(&r.annotation, usage->profile,
				    &function->sites.at[0].site->location->blamed, error);

	if (ok) {
		weigh_blocks(&r, function);
		dt_vec_for_each(wanted, &function->sites) {
			count_site(&r, wanted->type, wanted->site);
			add_excerpt(&r, wanted->site);
		}
	}
	free(r.by_block);
	dt_map__free(&r.users);
	annotation__free(&r.annotation);
	return ok;
}

static void list_functions(struct dt_table *functions, const struct hists *sums,
			   const type_usages *types)
{
	dt_vec_for_each(type, types) {
		if ((*type)->is_read)
			continue;
		(*type)->is_read = true;
		dt_vec_for_each(field, &(*type)->fields) {
			dt_vec_for_each(site, &(*field)->sites) {
				struct function *function;

				if (!(*type)->type || !site->location->blamed.symbol)
					continue;
				function = dt_table__findnew(functions,
							     &site->location->blamed.symbol);
				dt_vec__add(&function->sites, (struct wanted_site){ *type, site });
			}
		}
	}
	dt_vec_for_each(row, &sums->root.below) {
		struct function *function =
			dt_table__find(functions, &(*row)->subject.location->blamed.symbol);

		if (function)
			function->samples = *row;
	}
}

bool usage__read_code(struct usage *usage, const type_usages *types, struct dt_error *error)
{
	struct dt_table functions = DT_TABLE(struct function, struct dt_symbol *);
	struct hists sums;
	bool ok = true;

	hists__sum_by_instruction(&sums, usage->profile, &usage->events);
	list_functions(&functions, &sums, types);
	profile_for_each(struct function, function, &functions) {
		ok = ok && read_function(usage, function, error);
		progress_hook__call(&usage->profile->options->progress, "Reading the code",
				    dt_table__index(&functions, function) + 1, functions.count);
		dt_vec__free(&function->sites);
	}
	hists__free(&sums);
	dt_table__free(&functions);
	return ok;
}
