// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/type-hist.h"

struct stat_entry type_hist__count(const struct type_hist *hist, unsigned int member, u64 start,
				   u64 end)
{
	const offset_counts *counts = &hist->by_member[member];
	size_t before = start ? dt_vec__count_up_to(counts, start - 1) : 0,
	       through = end ? dt_vec__count_up_to(counts, end - 1) : 0;
	struct stat_entry stat = { 0 };

	if (through > before) {
		stat.samples = counts->at[through - 1].samples -
			       (before ? counts->at[before - 1].samples : 0);
		stat.period = counts->at[through - 1].period -
			      (before ? counts->at[before - 1].period : 0);
	}
	return stat;
}

int type_hist__compare_weights(const struct type_hist *a, const struct type_hist *b)
{
	int order = 0;

	for (unsigned int i = 0; !order && i < a->nr_members; i++)
		order = DT_COMPARE(type_hist__count(b, i, 0, UINT64_MAX).period,
				   type_hist__count(a, i, 0, UINT64_MAX).period);
	return order;
}

static int compare_hists(const void *left, const void *right)
{
	const struct type_hist *a = left, *b = right;
	int order = type_hist__compare_weights(a, b);
	if (!order)
		order = strcmp(a->dso->short_name, b->dso->short_name);
	if (!order)
		order = strcmp(b->data_type->name, a->data_type->name);
	return order ? order :
		       DT_COMPARE(dt_type__identity(a->data_type->type),
				  dt_type__identity(b->data_type->type));
}

struct type_hist type_hist__new(const struct annotated_data_type *data_type, const struct dso *dso,
				const struct event_group *group)
{
	return (struct type_hist){ data_type, dso, dt_zalloc(group->count, sizeof(offset_counts)),
				   group->count };
}

void type_hist__add(struct type_hist *hist, int member, u64 offset, const struct hit *hit)
{
	dt_vec__add(&hist->by_member[member],
		    (struct offset_count){ offset, hit->samples, hit->period });
}

void type_hist__finish(struct type_hist *hist)
{
	for (offset_counts *counts = hist->by_member; counts < hist->by_member + hist->nr_members;
	     counts++) {
		dt_vec__sort_by_key(counts);
		for (size_t i = 1; i < counts->count; i++) {
			counts->at[i].samples += counts->at[i - 1].samples;
			counts->at[i].period += counts->at[i - 1].period;
		}
	}
}

void type_hist__free(struct type_hist *hist)
{
	for (unsigned int i = 0; i < hist->nr_members; i++)
		dt_vec__free(&hist->by_member[i]);
	free(hist->by_member);
}

void type_hists__build(type_hists *all, const struct profile *profile,
		       const struct event_group *group, const char *name)
{
	struct pair {
		const void *data_type, *dso;
	};
	struct dt_table pairs = DT_TABLE(struct pair, struct pair);

	profile_for_each(const struct hit, hit, &profile->hits) {
		const struct location *location = hit->location;
		int member = event_group__find(group, hit->key.event);
		size_t index;

		if (!location || member < 0 || !location->data_type->type ||
		    (name && !annotated_data_type__has_name(location->data_type, name)))
			continue;
		index = dt_table__index(
			&pairs, dt_table__findnew(&pairs, &(struct pair){ location->data_type,
									  location->key.dso }));
		if (index == all->count)
			dt_vec__add(all,
				    type_hist__new(location->data_type, location->key.dso, group));
		type_hist__add(&all->at[index], member, location->query.answer.offset, hit);
	}
	dt_table__free(&pairs);
	dt_vec_for_each(hist, all)
		type_hist__finish(hist);
	dt_vec__sort(all, compare_hists);
}

void type_hists__free(type_hists *all)
{
	dt_vec_for_each(hist, all)
		type_hist__free(hist);
	dt_vec__free(all);
}
