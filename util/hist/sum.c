// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/hists.h"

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
	const struct splitter *splitter;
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
		sample_sum__add(&entry->sum, profile__sum_of(entry->hists->profile, hit));
		stat->samples += hit->tally.samples;
		stat->period += hit->tally.period;
		stat->in_kernel += hit->location->key.level == 'k' ? hit->tally.period : 0;
		stat->in_user += hit->location->key.level == '.' ? hit->tally.period : 0;
		if (!entry->heaviest || hit->tally.period > entry->heaviest->tally.period)
			entry->heaviest = hit;
	}
	/* A recursive function is in a chain many times. */
	if (entry->last_counted != hit)
		stat->children += hit->tally.period;
	if (entry->last_counted != hit && !member && hit->key.chain)
		dt_vec__add(&entry->hits, hit);
	entry->last_counted = hit;
}

static void add_subject(struct builder *b, const struct hit *hit, const struct location *location,
			int member, bool is_own)
{
	const struct splitter *splitter = b->splitter;
	struct subject subject = { &hit->key, location, b->hists->profile };
	struct hist_entry *parent = &b->hists->root;
	struct step_key key = { 0 };

	for (unsigned int i = 0; i < DT_MAX(splitter->nr_keys, 1); i++) {
		struct step *step;

		if (splitter->nr_keys &&
		    !splitter->identify(splitter->context, subject, i, &key.identity))
			return;
		step = dt_table__findnew(&b->steps, &key);
		key.parent = dt_table__index(&b->steps, step) + 1;
		if (splitter->is_flat && i + 1 < splitter->nr_keys)
			continue;
		if (!step->entry)
			step->entry = new_entry(b->hists, parent, subject);
		parent = step->entry;
		count(parent, hit, member, is_own);
	}
	count(&b->hists->root, hit, member, is_own);
}

static bool zoom__shows(const struct zoom *zoom, const struct hit *hit)
{
	const struct location_key *place = &hit->location->key;

	return (!zoom->dso || (place->dso && place->dso->short_name == zoom->dso->short_name)) &&
	       (!zoom->thread || hit->key.thread == zoom->thread) &&
	       (!zoom->is_in_kernel || place->level == 'k');
}

void hists__sum(struct hists *hists, const struct profile *profile, const struct event_group *group,
		const struct splitter *splitter)
{
	struct builder b = { hists, splitter, DT_TABLE(struct step, struct step_key) };

	*hists = (struct hists){ .profile = profile,
				 .group = group,
				 .is_hierarchy = !splitter->is_flat };
	hists->root.hists = hists;
	hists->root.stats =
		dt_arena__alloc(&hists->arena, group->count, sizeof(*hists->root.stats));
	dt_vec_for_each(hit, &profile->hits) {
		int member = event_group__find(group, hit->key.event);

		if (!hit->location || member < 0 || !zoom__shows(&group->zoom, hit))
			continue;
		add_subject(&b, hit, hit->location, member, true);
		for (u32 frame = hit->key.chain; splitter->has_children && frame;
		     frame = profile__frame(profile, frame)->caller)
			add_subject(&b, hit, profile__frame_location(profile, frame), member,
				    false);
	}
	dt_table__free(&b.steps);
}

void hists__free(struct hists *hists)
{
	dt_vec_for_each(entry, &hists->all) {
		dt_vec__free(&(*entry)->below);
		dt_vec__free(&(*entry)->hits);
	}
	dt_vec__free(&hists->root.below);
	dt_vec__free(&hists->root.hits);
	dt_vec__free(&hists->all);
	dt_arena__free(&hists->arena);
}
