// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/report.h"

#include "view/notes.h"
#include "view/output.h"

/* A column says nothing once a filter leaves one value in it, so perf names the value instead. */
static void elide_columns(FILE *file, const struct filter *filter, const struct format *format,
			  struct table_options *options)
{
	options->elided.count = 0;
	for (unsigned int i = 0; i < format->keys.count; i++) {
		const char *name = format->keys.at[i].key->name;
		const struct name_list *list = !strcmp(name, "dso")    ? &filter->dsos :
					       !strcmp(name, "comm")   ? &filter->comms :
					       !strcmp(name, "symbol") ? &filter->symbols :
									 NULL;

		if (!list || list->names.count != 1)
			continue;
		options->elided.at[options->elided.count++] = format->keys.at[i];
		if (!options->is_quiet) {
			fprintf(file, "# %s: ", name);
			print_name(file, list->names.at[0]);
			fputc('\n', file);
		}
	}
	if (options->elided.count == format->keys.count)
		options->elided.count = 0;
}

static void print_heading(FILE *file, const struct hists *hists,
			  const struct report_options *options)
{
	const struct profile_options *loading = hists->profile->options;
	const struct event_group *group = hists->group;
	const char *unit = " KMG", *skid = skid_note(hists->profile, group);
	u64 samples = 0, period = 0;

	for (unsigned int i = 0; i < group->count; i++) {
		samples += options->table.limits.is_relative ? hists->root.stats[i].samples :
							       group->members[i]->nr_samples;
		period += hists__total(hists, i, &options->table.limits);
	}
	for (; samples > 1000 && unit[1]; unit++)
		samples /= 1000;
	fprintf(file, "# Samples: %" PRIu64 "%c of event%s '", samples, *unit,
		group->is_plural ? "s" : "");
	print_name(file, group->name);
	fputc('\'', file);
	if (loading->filter.time_text)
		fprintf(file, " (time slices: %s)", loading->filter.time_text);
	if (loading->is_weighted)
		fprintf(file, "\n# Total weight : %" PRIu64 "\n# Sort order   : %s\n", period,
			options->sort_order);
	else
		fprintf(file, "\n# Event count (approx.): %" PRIu64 "\n", period);
	if (skid)
		fprintf(file, "%s\n", skid);
	fputs("#\n", file);
}

void print_report(FILE *file, const struct profile *profile, const struct format *format,
		  struct report_options *options)
{
	bool is_quiet = options->table.is_quiet;
	event_groups groups = { 0 };

	elide_columns(file, &profile->options->filter, format, &options->table);
	if (!is_quiet)
		fprintf(file, "#\n# Total Lost Samples: %" PRIu64 "\n#\n",
			profile->session->lost_samples);
	profile__group_events(profile, options->grouping, options->skips_empty, &groups);
	dt_vec_for_each(group, &groups) {
		struct hists hists;

		hists__build(&hists, profile, format, group, options->table.is_hierarchy);
		if (!is_quiet)
			print_heading(file, &hists, options);
		print_table(file, &hists, &options->table);
		fputs("\n\n", file);
		hists__free(&hists);
	}
	dt_vec__free(&groups);
	if (!is_quiet && !options->omits_tip)
		fputs("#\n# (Tip: To see the fields of each type, try annotate --data-type on this recording)\n#\n",
		      file);
}
