// SPDX-License-Identifier: GPL-2.0-or-later
/* The rows of a report: split by its sort keys, ordered, and cut by its limits. */
#include "hist/hists.h"

#define MAX_UNMEASURED 20 /* a width that holds an address */

u64 stat_entry__value(const struct stat_entry *stat, enum number number)
{
	return number == NUMBER_CHILDREN ? stat->children :
	       number == NUMBER_KERNEL	 ? stat->in_kernel :
	       number == NUMBER_USER	 ? stat->in_user :
	       number == NUMBER_SAMPLES	 ? stat->samples :
					   stat->period;
}

static int compare_entries(const void *left, const void *right)
{
	const struct hist_entry *a = *(struct hist_entry *const *)left,
				*b = *(struct hist_entry *const *)right;
	const struct hists *hists = a->hists;
	const struct columns *order = &hists->format->order;
	int result = 0;

	for (const struct column *column = order->at; !result && column < order->at + order->count;
	     column++) {
		if (column->key)
			result = column->key->compare(a->subject, b->subject);
		/* The chosen event comes first, and then all in their order. */
		for (size_t i = 0; !result && column->number && i <= hists->group->count; i++) {
			size_t member = i ? i - 1 : hists->format->first_member;

			if (member < hists->group->count)
				result = DT_COMPARE(
					stat_entry__value(&b->stats[member], column->number),
					stat_entry__value(&a->stats[member], column->number));
		}
	}
	return result ? result : DT_COMPARE(a->subject.hit, b->subject.hit);
}

static bool identify_by_key(void *keys, struct subject subject, unsigned int key,
			    struct identity *identity)
{
	*identity = ((const struct columns *)keys)->at[key].key->identify(subject);
	return true;
}

static bool shows_children(const struct format *format)
{
	return columns__has(&format->shown, (struct column){ NUMBER_CHILDREN, NULL });
}

void hists__build(struct hists *hists, const struct profile *profile, const struct format *format,
		  const struct event_group *group, bool is_hierarchy)
{
	hists__sum(hists, profile, group,
		   &(struct splitter){ format->keys.count, identify_by_key, (void *)&format->keys,
				       !is_hierarchy, shows_children(format) });
	hists->format = format;
	dt_vec__sort(&hists->root.below, compare_entries);
	dt_vec_for_each(entry, &hists->all)
		dt_vec__sort(&(*entry)->below, compare_entries);
}

bool hists__has_children(const struct hists *hists)
{
	return shows_children(hists->format);
}

u64 hists__total(const struct hists *hists, unsigned int member, const struct row_limits *limits)
{
	return limits->is_relative ? hists->root.stats[member].period :
				     hists->group->members[member]->total_period;
}

bool hist_entry__is_shown(const struct hist_entry *entry, size_t rank,
			  const struct row_limits *limits)
{
	const struct hists *hists = entry->hists;

	for (unsigned int i = 0; i < hists->group->count && (!limits->most || rank < limits->most);
	     i++) {
		if (percent_of(hists__has_children(hists) ? entry->stats[i].children :
							    entry->stats[i].period,
			       hists__total(hists, i, limits)) >= limits->percent)
			return true;
	}
	return false;
}

void hist_entry__add_key(const struct hist_entry *entry, const struct sort_key *key,
			 bool is_verbose, struct dt_text *text)
{
	DT_SCOPED_TEXT padded = { 0 };
	struct cell cell = { &padded,
			     key->measure ? key->measure(entry->subject, is_verbose) :
					    MAX_UNMEASURED,
			     entry->stats[0].samples, .is_verbose = is_verbose };
	size_t start;

	if (key->needs & NEED_CPU)
		cell.width = 1; /* or it is padded with zeroes */
	key->print(entry->subject, &cell);
	start = strspn(dt_text__get(&padded), " ");
	while (padded.length > start && padded.bytes[padded.length - 1] == ' ')
		padded.length--;
	dt_text__add_bytes(text, dt_text__get(&padded) + start, padded.length - start);
}
