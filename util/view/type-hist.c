// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/type-hist.h"

struct tally type_hist__tally(const void *hist, unsigned int member, u64 start, u64 end)
{
	struct stat_entry stat = type_hist__count(hist, member, start, end);

	return (struct tally){ stat.samples, stat.period };
}

void print_type_hist(FILE *file, const struct type_hist *hist, const struct event_group *group,
		     enum shown_value value)
{
	const char **names = dt_zalloc(group->count, sizeof(*names));
	struct dt_outline outline = { 0 };

	for (unsigned int i = 0; i < group->count; i++)
		names[i] = group->members[i]->name;
	dt_type__outline(hist->data_type->type, &outline);
	print_type_layout(file, &(struct type_layout){
					.outline = &outline,
					.type_name = hist->data_type->name,
					.object_name = hist->dso->path,
					.event_names = group->name == names[0] ? NULL : names,
					.nr_events = group->count,
					.value = value,
					.count = type_hist__tally,
					.context = hist,
				});
	dt_outline__free(&outline);
	free(names);
}
