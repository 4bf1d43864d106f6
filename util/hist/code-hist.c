// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/code-hist.h"

static int compare_hists(const void *left, const void *right)
{
	const struct code_hist *a = left, *b = right;
	int order = type_hist__compare_weights(&a->counts, &b->counts);

	if (!order)
		order = strcmp(a->function.name, b->function.name);
	return order ? order : DT_COMPARE(a->function.address, b->function.address);
}

void code_hists__build(code_hists *all, const struct profile *profile,
		       const struct event_group *group)
{
	struct dt_table symbols = DT_TABLE(struct dt_symbol *, struct dt_symbol *);

	profile_for_each(const struct hit, hit, &profile->hits) {
		int member = event_group__find(group, hit->key.event);
		const struct map_symbol *ms = hit->location ? &hit->location->blamed : NULL;
		size_t index;

		if (!ms || member < 0 || !map_symbol__has_code(ms))
			continue;
		index = dt_table__index(&symbols, dt_table__findnew(&symbols, &ms->symbol));
		if (index == all->count)
			dt_vec__add(all, (struct code_hist){
						 *ms, type_hist__new(NULL, ms->dso, group) });
		type_hist__add(&all->at[index].counts, member, ms->address, hit);
	}
	dt_table__free(&symbols);
	dt_vec_for_each(hist, all)
		type_hist__finish(&hist->counts);
	dt_vec__sort(all, compare_hists);
}

void code_hists__free(code_hists *all)
{
	dt_vec_for_each(hist, all)
		type_hist__free(&hist->counts);
	dt_vec__free(all);
}

bool annotation__build(struct annotation *annotation, struct profile *profile,
		       const struct map_symbol *function, struct dt_error *error)
{
	*annotation = (struct annotation){ 0 };
	return dt_engine__annotate(profile__engine(profile), function->dso->object,
				   function->symbol, false, &annotation->listing,
				   &annotation->queries, error);
}

void annotation__free(struct annotation *annotation)
{
	dt_listing__free(&annotation->listing);
	free(annotation->queries);
}
