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

struct type_hist type_hist__of_row(const struct hist_entry *row,
				   u64 (*offset_of)(const struct location *location))
{
	const struct location *first = row->subject.location;
	unsigned int nr_members = row->hists->group->count;
	struct type_hist hist = { first->data_type, first->key.dso,
				  dt_zalloc(nr_members, sizeof(offset_counts)), nr_members };

	for (unsigned int member = 0; member < nr_members; member++) {
		offset_counts *counts = &hist.by_member[member];

		dt_vec_for_each(each, &row->below) {
			const struct stat_entry *stat = &(*each)->stats[member];

			dt_vec__add(counts,
				    (struct offset_count){ offset_of((*each)->subject.location),
							   stat->samples, stat->period });
		}
		dt_vec__sort_by_key(counts);
		for (size_t i = 1; i < counts->count; i++) {
			counts->at[i].samples += counts->at[i - 1].samples;
			counts->at[i].period += counts->at[i - 1].period;
		}
	}
	return hist;
}

void type_hist__free(struct type_hist *hist)
{
	for (unsigned int i = 0; i < hist->nr_members; i++)
		dt_vec__free(&hist->by_member[i]);
	free(hist->by_member);
}

static bool identify_offset(void *name, struct subject subject, unsigned int key,
			    struct identity *identity)
{
	const struct location *location = subject.location;

	if (key) {
		*identity = (struct identity){ { location->answer.offset } };
		return true;
	}
	*identity = (struct identity){ { (uintptr_t)location->data_type,
					 (uintptr_t)location->key.dso } };
	return location->data_type->type &&
	       (!name || annotated_data_type__has_name(location->data_type, name));
}

static u64 offset_in_type(const struct location *location)
{
	return location->answer.offset;
}

void type_hists__build(type_hists *all, const struct profile *profile,
		       const struct event_group *group, const char *name)
{
	struct hists sums;

	hists__sum(&sums, profile, group,
		   &(struct splitter){
			   .nr_keys = 2, .identify = identify_offset, .context = (void *)name });
	dt_vec_for_each(row, &sums.root.below)
		dt_vec__add(all, type_hist__of_row(*row, offset_in_type));
	hists__free(&sums);
	dt_vec__sort(all, compare_hists);
}

void type_hists__free(type_hists *all)
{
	dt_vec_for_each(hist, all)
		type_hist__free(hist);
	dt_vec__free(all);
}
