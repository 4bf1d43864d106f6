// SPDX-License-Identifier: GPL-2.0-or-later
#include "several.h"

#include "builtin.h"

#include <malloc.h>
#include <sys/stat.h>

int input__check_several(const struct input *input, const char *command)
{
	const char *option = input->html ? "--html" : input->pprof ? "--pprof" : "--tui";

	if (!input__has_several(input))
		return -1;
	dt_vec_for_each(path, &input->options.inputs) {
		if (strcmp(*path, "-") != 0)
			continue;
		print_message(
			"the standard input cannot be one of several recordings; save it first");
		return EXIT_USAGE;
	}
	if (!(input->offers & OFFER_SEVERAL))
		print_message(
			"%s reads one recording; summary, report, layout and script read several",
			command);
	else if (input->html || input->pprof || input->is_tui)
		print_message("%s shows one recording; give -i once%s", option,
			      input->pprof ? ", and let pprof add up the files" : "");
	else
		return -1;
	return EXIT_USAGE;
}

bool is_pipe(const char *path)
{
	struct stat status;

	return !stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

/* A bad file shows at once, and before any output. */
static bool check_headers(const struct profile_options *options, struct dt_error *error)
{
	bool ok = true;

	for (size_t i = 1; ok && i < options->inputs.count; i++) {
		struct perf_file file = { 0 };

		ok = is_pipe(options->inputs.at[i]) ||
		     perf_file__open(&file, options->inputs.at[i], options->force, error);
		perf_file__close(&file);
	}
	return ok;
}

bool input__open_one(struct input *input, size_t index, struct dt_error *error)
{
	struct profile_options *options = &input->options;

	observations__free(&input->seen);
	input->seen = (struct observations){ 0 };
	if (input->loader.resolver.engine)
		dt_engine__save(input->loader.resolver.engine);
	if (input->loader.options)
		profile_loader__free(&input->loader);
#ifdef M_TRIM_THRESHOLD
	/* Else each thread keeps the most that it had in any recording. */
	malloc_trim(0);
#endif
	/* Shares of the time are those of each recording. */
	if (options->filter.shares.intervals.count)
		options->filter.times.intervals.count = 0;
	options->input = input->options.inputs.at[index];
	return input__open(input, error) &&
	       (input->has_checked || (input->has_checked = check_headers(options, error)));
}

void input__put_recording(const struct input *input, json_object *document)
{
	json_object *recording = document ? json_recording(&input->loader.profile) : NULL;

	if (!document)
		return;
	if (!json_object_object_get(document, "recordings")) {
		json_put(document, "recording", json_object_get(recording));
		json_put_array(document, "recordings");
	}
	json_put(json_object_object_get(document, "recordings"), NULL, recording);
}

void input__collect_notes(const struct input *input, struct merged_notes *merged)
{
	struct notes notes = { 0 };

	if (!input->options.is_quiet)
		notes__collect(&notes, &input->loader.profile);
	merged_notes__add(merged, &notes, input->loader.session.file.path);
}

void print_merged_notes(struct merged_notes *merged)
{
	struct notes notes = { 0 };

	merged_notes__move(merged, &notes);
	notes__print_and_free(&notes);
}
