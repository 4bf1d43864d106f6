// SPDX-License-Identifier: GPL-2.0-or-later
#include "filtered.h"

#include "view/output.h"

void filtered__add(struct filtered *filtered, const struct profile *profile)
{
	struct evsel *const *events = profile->session->file.evlist.evsels.at;

	filtered->nr_recordings++;
	filtered->path = profile->options->input;
	filtered->samples += profile->session->nr_samples;
	for (size_t i = 0; !filtered->leaves_some && i < profile->hits.count; i++) {
		const struct hit *hit = &profile->hits.at[i];

		filtered->leaves_some =
			hit->location && profile__shows_event(profile, events[hit->key.event]);
	}
}

/* The sort keys that show what each given filter goes by. */
static void add_keys(struct dt_text *text, const struct filter *filter)
{
	const struct {
		bool is_given;
		const char *key;
	} rows[] = {
		{ filter->comms.names.count, "comm" },
		{ filter->pids.intervals.count, "tgid" },
		{ filter->tids.intervals.count, "tid" },
		{ filter->cpus.intervals.count, "cpu" },
		{ filter->time_text, "time" },
		{ filter->dsos.names.count, "dso" },
		{ filter->symbols.names.count || filter->in_symbol || filter->needs_symbol, "sym" },
		{ filter->paths.names.count, "path" },
	};

	for (size_t i = 0; i < DT_COUNT(rows); i++) {
		if (rows[i].is_given)
			dt_text__printf(text, "%s%s", text->length ? "," : "", rows[i].key);
	}
}

void filtered__warn(const struct filtered *filtered, const struct profile_options *options)
{
	DT_SCOPED_TEXT keys = { 0 };
	DT_SCOPED_TEXT message = { 0 };

	add_keys(&keys, &options->filter);
	if (!filtered->samples || filtered->leaves_some || options->is_quiet ||
	    (!keys.length && !options->event))
		return;
	dt_text__printf(&message, "the filter left out all %" PRIu64 " samples of ",
			filtered->samples);
	if (filtered->nr_recordings > 1)
		dt_text__printf(&message, "%zu recordings", filtered->nr_recordings);
	else
		dt_text__add(&message, strcmp(filtered->path, "-") != 0 ? filtered->path :
									  "the standard input");
	if (keys.length)
		dt_text__printf(&message, "; without it, 'report -s %s' lists what there is",
				keys.bytes);
	print_message("%s", message.bytes);
}
