// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/hists.h"

#define MOST_UNMEASURED 20 /* a width that holds an address */

/* The keys of a row are a path through these, one step for each key. */
struct step_key {
	u64 parent;
	struct identity identity;
};

struct step {
	struct step_key key;
	struct hist_entry *entry; /* NULL for a step on the way to a flat row */
};

struct builder {
	struct hists *hists;
	struct dt_table steps;
};

static struct hist_entry *new_entry(struct hists *hists, struct hist_entry *parent,
				    struct subject subject)
{
	struct hist_entry *entry = dt_arena__alloc(&hists->arena, 1, sizeof(*entry));

	entry->subject = subject;
	entry->hists = hists;
	entry->stats = dt_arena__alloc(&hists->arena, hists->group->count, sizeof(*entry->stats));
	dt_vec__add(&parent->below, entry);
	dt_vec__add(&hists->all, entry);
	return entry;
}

static void count(struct hist_entry *entry, const struct hit *hit, int member, bool is_own)
{
	struct stat_entry *stat = &entry->stats[member];

	if (is_own) {
		stat->samples += hit->samples;
		stat->period += hit->period;
	}
	/* A recursive function is in a chain many times. */
	if (entry->last_counted != hit)
		stat->children += hit->period;
	if (entry->last_counted != hit && !member && hit->key.chain)
		dt_vec__add(&entry->hits, hit);
	entry->last_counted = hit;
}

static void add_subject(struct builder *b, const struct hit *hit, const struct location *location,
			int member, bool is_own)
{
	struct hists *hists = b->hists;
	const struct columns *keys = &hists->format->keys;
	struct subject subject = { &hit->key, location };
	struct hist_entry *parent = &hists->root;
	struct step_key key = { 0 };

	for (unsigned int i = 0; i < DT_MAX(keys->count, 1); i++) {
		struct step *step;

		if (keys->count)
			key.identity = keys->at[i].key->identify(subject);
		step = dt_table__findnew(&b->steps, &key);
		key.parent = dt_table__index(&b->steps, step) + 1;
		if (!hists->is_hierarchy && i + 1 < keys->count)
			continue;
		if (!step->entry)
			step->entry = new_entry(hists, parent, subject);
		parent = step->entry;
		count(parent, hit, member, is_own);
	}
}

static u64 value_of(const struct stat_entry *stat, enum number number)
{
	return number == NUMBER_CHILDREN ? stat->children :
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
		for (unsigned int i = 0; !result && column->number && i < hists->group->count; i++)
			result = DT_COMPARE(value_of(&b->stats[i], column->number),
					    value_of(&a->stats[i], column->number));
	}
	return result ? result : DT_COMPARE(a->subject.hit, b->subject.hit);
}

void hists__build(struct hists *hists, const struct profile *profile, const struct format *format,
		  const struct event_group *group, bool is_hierarchy)
{
	struct builder b = { hists, DT_TABLE(struct step, struct step_key) };
	bool has_children;

	*hists = (struct hists){
		.profile = profile, .format = format, .group = group, .is_hierarchy = is_hierarchy
	};
	has_children = hists__has_children(hists);
	hists->root.hists = hists;
	hists->root.stats =
		dt_arena__alloc(&hists->arena, group->count, sizeof(*hists->root.stats));
	profile_for_each(const struct hit, hit, &profile->hits) {
		int member = event_group__find(group, hit->key.event);

		if (!hit->location || member < 0)
			continue;
		hists->root.stats[member].samples += hit->samples;
		hists->root.stats[member].period += hit->period;
		add_subject(&b, hit, hit->location, member, true);
		for (u32 frame = hit->key.chain; has_children && frame;
		     frame = profile__frame(profile, frame)->caller)
			add_subject(&b, hit, profile__frame_location(profile, frame), member,
				    false);
	}
	dt_table__free(&b.steps);
	dt_vec__sort(&hists->root.below, compare_entries);
	dt_vec_for_each(entry, &hists->all)
		dt_vec__sort(&(*entry)->below, compare_entries);
}

bool hists__has_children(const struct hists *hists)
{
	return columns__has(&hists->format->shown, (struct column){ NUMBER_CHILDREN, NULL });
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
	struct dt_text padded = { 0 };
	struct cell cell = { &padded,
			     key->measure ? key->measure(entry->subject, is_verbose) :
					    MOST_UNMEASURED,
			     entry->stats[0].samples, is_verbose };
	size_t start;

	if (key->needs & NEED_CPU)
		cell.width = 1; /* or it is padded with zeroes */
	key->print(entry->subject, &cell);
	start = strspn(dt_text__get(&padded), " ");
	while (padded.length > start && padded.bytes[padded.length - 1] == ' ')
		padded.length--;
	dt_text__add_bytes(text, dt_text__get(&padded) + start, padded.length - start);
	dt_text__free(&padded);
}

void hists__free(struct hists *hists)
{
	dt_vec_for_each(entry, &hists->all) {
		dt_vec__free(&(*entry)->below);
		dt_vec__free(&(*entry)->hits);
	}
	dt_vec__free(&hists->root.below);
	dt_vec__free(&hists->all);
	dt_arena__free(&hists->arena);
}
