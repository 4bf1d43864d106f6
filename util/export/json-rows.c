// SPDX-License-Identifier: GPL-2.0-or-later
/* The rows of `report` and `top`. */
#include "export/json.h"

json_object *json_put_group(json_object *groups, const struct event_group *group)
{
	json_object *object = json_put_object(groups, NULL),
		    *events = json_put_array(object, "events");

	for (unsigned int i = 0; i < group->count; i++)
		json_put_name(events, NULL, group->members[i]->name);
	return object;
}

static void put_type_key(json_object *row, const char *key, const struct location *location)
{
	json_put_name(row, "type", location->data_type->name);
	if (!annotated_data_type__has_offsets(location->data_type))
		return;
	if (!strcmp(key, "typeoff")) {
		json_put_count(row, location->is_of_other_build ? "other_build_offset" : "offset",
			       location->answer.offset);
		json_put_name(row, "field", location->answer.field);
	} else if (!strcmp(key, "typecln")) {
		json_put_count(
			row, location->is_of_other_build ? "other_build_cache_line" : "cache_line",
			location->cache_line);
	}
}

static void put_task(json_object *row, const char *key, s32 id, const struct thread *thread)
{
	json_put(row, key, json_object_new_int(id));
	json_put_name(row, key[0] == 't' ? "thread" : "process", thread__comm(thread, UINT64_MAX));
}

/* A key with no case of its own is its text, under its name. */
static void put_key(json_object *row, const struct hist_entry *entry, const struct sort_key *key)
{
	const struct location *location = entry->subject.location;
	const struct hit_key *hit = entry->subject.hit;
	struct dt_text text = { 0 };

	if (dt_starts_with(key->name, "type")) {
		put_type_key(row, key->name, location);
	} else if (!strcmp(key->name, "path")) {
		json_put_path(row, subject__path(entry->subject));
	} else if (!strcmp(key->name, "symoff")) {
		json_put_code_place(json_put_object(row, "instruction"), &location->blamed);
	} else if (!strcmp(key->name, "symbol")) {
		json_put_name(row, "symbol", location->sampled.name);
	} else if (dt_is_one_of(key->name, "pid tid")) {
		put_task(row, "tid", hit->thread->tid, hit->thread);
	} else if (!strcmp(key->name, "tgid")) {
		put_task(row, "pid", hit->thread->pid, hit->thread->leader);
	} else if (!strcmp(key->name, "cpu")) {
		json_put(row, "cpu", json_object_new_int(hit->cpu));
	} else if (key->needs & NEED_WEIGHT) {
		json_put_count(row, "local_weight", hit->weight);
	} else {
		hist_entry__add_key(entry, key, false, &text);
		json_put_text(row, key->name, &text);
	}
}

static void put_chains(json_object *row, const struct hist_entry *entry)
{
	const struct profile *profile = entry->hists->profile;
	json_object *chains = json_put_array(row, "chains");

	dt_vec_for_each(hit, &entry->hits) {
		json_object *chain = json_put_object(chains, NULL), *frames;

		json_put_count(chain, "samples", (*hit)->tally.samples);
		json_put_count(chain, "period", (*hit)->tally.period);
		frames = json_put_array(chain, "frames");
		for (u32 at = (*hit)->key.chain; at; at = profile__frame(profile, at)->caller)
			json_put_name(frames, NULL,
				      profile__frame_location(profile, at)->sampled.name);
	}
}

static void put_numbers(json_object *row, const struct hist_entry *entry,
			const struct row_limits *limits)
{
	const struct hists *hists = entry->hists;
	json_object *samples = json_put_array(row, "samples"),
		    *periods = json_put_array(row, "period");
	json_object *percents = json_put_array(row, "percent");
	json_object *children =
		hists__has_children(hists) ? json_put_array(row, "children_period") : NULL;

	for (unsigned int i = 0; i < hists->group->count; i++) {
		json_put_count(samples, NULL, entry->stats[i].samples);
		json_put_count(periods, NULL, entry->stats[i].period);
		json_put_real(percents, NULL,
			      percent_of(entry->stats[i].period, hists__total(hists, i, limits)));
		if (children)
			json_put_count(children, NULL, entry->stats[i].children);
	}
}

static void put_level(json_object *parent, const struct hist_entry *above, unsigned int level,
		      const struct row_limits *limits)
{
	const struct hists *hists = above->hists;
	const struct columns *keys = &hists->format->keys;
	unsigned int end = hists->is_hierarchy ? DT_MIN(level + 1, keys->count) : keys->count;
	json_object *rows = json_put_array(parent, "rows");

	dt_vec_for_each(entry, &above->below) {
		json_object *row;

		if (!hist_entry__is_shown(*entry, (size_t)(entry - above->below.at), limits))
			continue;
		row = json_put_object(rows, NULL);
		for (unsigned int i = level; i < end; i++)
			put_key(row, *entry, keys->at[i].key);
		put_numbers(row, *entry, limits);
		if (end < keys->count)
			put_level(row, *entry, end, limits);
		else if (hists->format->needs & NEED_CHAINS)
			put_chains(row, *entry);
	}
}

void json_put_report(json_object *document, const struct profile *profile,
		     const struct format *format, const struct report_options *options)
{
	json_object *array = json_put_array(document, "groups");
	DT_SCOPED event_groups groups = { 0 };

	profile__group_events(profile, options->grouping, options->skips_empty, &groups);
	dt_vec_for_each(group, &groups) {
		struct hists hists;

		hists__build(&hists, profile, format, group, options->table.is_hierarchy);
		put_level(json_put_group(array, group), &hists.root, 0, &options->table.limits);
		hists__free(&hists);
	}
}
