// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/hists.h"

#define ANONYMOUS_GROUP "{anon_group}"

static const char *group_name(const struct profile *profile, const struct event_group *group,
			      const struct evsel *leader, bool is_forced)
{
	DT_SCOPED_TEXT name = { 0 };

	if (!is_forced)
		dt_text__printf(&name, "%s { ",
				leader->group_name &&
						strcmp(leader->group_name, ANONYMOUS_GROUP) != 0 ?
					leader->group_name :
					"anon group");
	for (unsigned int i = 0; i < group->count; i++)
		dt_text__printf(&name, "%s%s", i ? ", " : "", group->members[i]->name);
	dt_text__add(&name, is_forced ? "" : " }");
	return dt_arena__strndup(&profile->resolver->arena, dt_text__get(&name), name.length);
}

void profile__group_events(const struct profile *profile, enum grouping grouping, bool skips_empty,
			   event_groups *groups)
{
	const struct evlist *evlist = &profile->session->file.evlist;
	bool is_forced = grouping == GROUP_ALL;

	dt_vec_for_each(evsel, &evlist->evsels)
		is_forced &= (*evsel)->nr_members == 1;
	for (size_t first = 0, size; first < evlist->evsels.count; first += size) {
		const struct evsel *leader = evlist->evsels.at[first];
		struct event_group group = { 0 };

		size = is_forced	      ? evlist->evsels.count :
		       grouping == GROUP_NONE ? 1 :
						leader->nr_members;
		group.members =
			dt_arena__alloc(&profile->resolver->arena, size, sizeof(struct evsel *));
		for (size_t i = first; i < first + size; i++) {
			if ((evlist->evsels.at[i]->nr_samples || !skips_empty) &&
			    profile__shows_event(profile, evlist->evsels.at[i]))
				group.members[group.count++] = evlist->evsels.at[i];
		}
		if (!group.count)
			continue;
		group.is_plural = size > 1 || leader->nr_members > 1;
		group.name =
			size > 1 ? group_name(profile, &group, leader, is_forced) : leader->name;
		dt_vec__add(groups, group);
	}
}

int event_group__find(const struct event_group *group, u32 event)
{
	for (unsigned int i = 0; i < group->count; i++) {
		if (group->members[i]->index == event)
			return (int)i;
	}
	return -1;
}
