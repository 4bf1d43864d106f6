// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/path-usage.h"

static const struct map_symbol *code_of(struct subject s)
{
	return profile__code_of(s.profile, s.hit, s.location);
}

/* By path, function and instruction. */
static bool identify(void *unused, struct subject s, unsigned int key, struct identity *identity)
{
	(void)unused;
	if (key < 2)
		*identity = (struct identity){ { key ? (uintptr_t)code_of(s)->symbol :
						       (uintptr_t)subject__path(s) } };
	else
		*identity = (struct identity){ { (uintptr_t)s.location->key.dso + s.hit->service,
						 s.location->blamed.address,
						 s.hit->naming_call | (u64)s.location->alloc_site
									      << 32 } };
	return true;
}

static int compare_rows(const void *left, const void *right)
{
	const struct hist_entry *a = *(struct hist_entry *const *)left,
				*b = *(struct hist_entry *const *)right;
	int order = DT_COMPARE(b->sum.weight, a->sum.weight);

	if (!order)
		order = strcmp(subject__path(a->subject)->full_name,
			       subject__path(b->subject)->full_name);
	if (!order)
		order = DT_COMPARE(code_of(a->subject)->address, code_of(b->subject)->address);
	return order ? order :
		       DT_COMPARE(a->subject.location->blamed.address,
				  b->subject.location->blamed.address);
}

static void add_path(struct path_usages *paths, struct hist_entry *row)
{
	struct path_usage added = { .path = subject__path(row->subject), .sum = row->sum };

	dt_vec__sort(&row->below, compare_rows);
	dt_vec_for_each(function, &row->below) {
		dt_vec__sort(&(*function)->below, compare_rows);
		dt_vec_for_each(site, &(*function)->below) {
			struct subject s = (*site)->subject;

			dt_vec__add(
				&added.sites,
				(struct path_site){ s.location,
						    profile__call(s.profile, s.hit->naming_call),
						    (*site)->sum, (*site)->heaviest });
		}
	}
	sample_sum__add(&paths->shares[path__share(added.path)], added.sum);
	dt_vec__add(&paths->all, added);
}

void path_usages__build(struct path_usages *paths, const struct usage *usage)
{
	struct hists sums;

	*paths = (struct path_usages){ 0 };
	hists__sum(&sums, usage->profile, &usage->weighing.events,
		   &(struct splitter){ .nr_keys = 3, .identify = identify });
	dt_vec__sort(&sums.root.below, compare_rows);
	dt_vec_for_each(row, &sums.root.below)
		add_path(paths, *row);
	hists__free(&sums);
}

void path_usages__free(struct path_usages *paths)
{
	dt_vec_for_each(path, &paths->all)
		dt_vec__free(&path->sites);
	dt_vec__free(&paths->all);
}

static void add_to_function(struct dt_table *functions, const struct map_symbol *code, size_t path,
			    struct sample_sum sum, bool is_own)
{
	struct function_part *part;
	struct function_usage *function = dt_table__findnew(functions, &code->name);

	if (!function->parts.count || dt_vec__last(&function->parts)->path != path)
		dt_vec__add(&function->parts, (struct function_part){ .path = path, .code = code });
	sample_sum__add(&function->sum, sum);
	part = dt_vec__last(&function->parts);
	sample_sum__add(&part->sum, sum);
	sample_sum__add(is_own ? &part->own : &part->handed, sum);
}

static int compare_functions(const void *left, const void *right)
{
	return DT_COMPARE(((const struct function_usage *)right)->sum.weight,
			  ((const struct function_usage *)left)->sum.weight);
}

struct dt_table paths__by_function(const path_list *paths)
{
	struct dt_table functions = DT_TABLE(struct function_usage, const char *);

	for (size_t i = 0; i < paths->count; i++) {
		dt_vec_for_each(site, &paths->at[i]->sites) {
			const struct map_symbol *own = &site->location->blamed,
						*call = site->naming_call;

			if (own->symbol)
				add_to_function(&functions, own, i, site->sum, true);
			if (call && call->symbol && call->symbol != own->symbol)
				add_to_function(&functions, call, i, site->sum, false);
		}
	}
	dt_table__sort(&functions, compare_functions);
	return functions;
}
