// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/sharing.h"

#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "view/notes.h"

#include <linux/perf_event.h>

struct sharing_command {
	struct input input;
	struct review_options review;
	double percent_limit;
};

static int parse_options(struct sharing_command *s, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 0, "percent-limit", OPTION_CALL, &s->percent_limit, "N",
		  "leave out findings with no HITM below this (default: 0.5)", parse_percent },
		SYMBOLS_OPTION(&s->input),
		{ 0 },
	};
	struct command_line line = { .usage = "sharing [OPTIONS]", .tables = { options } };

	return input__parse_options(&s->input, &line, argc, argv);
}

static void show(const struct sharing_command *s, const struct usage *usage, enum output output)
{
	struct sharing sharing;
	json_object *document;

	sharing__build(&sharing, usage);
	sharing__drop_small(&sharing, usage, s->percent_limit);
	if (output == OUTPUT_JSON) {
		document = json_document("sharing", usage->profile);
		json_put_sharing(document, &sharing, usage, NULL);
		json_print(stdout, document);
	} else {
		print_sharing(stdout, &sharing, usage);
	}
	sharing__free(&sharing);
}

static bool run(void *command, struct dt_error *error)
{
	struct sharing_command *s = command;
	const struct profile *profile;
	enum output output = input__output(&s->input, false);
	struct usage usage;
	bool ok;

	if (!input__open(&s->input, error))
		return false;
	if (!session__has_field(&s->input.loader.session, PERF_SAMPLE_TID))
		return dt_fail(
			error,
			"%s does not say which thread a sample is from; record with 'perf data-type record'",
			s->input.loader.session.file.path);
	if (!(profile = input__load(&s->input, SHARING_NEEDS, &s->review, error)))
		return false;
	ok = usage__build(&usage, profile, &s->review.usage, error);
	if (ok && output != OUTPUT_NONE)
		show(s, &usage, output);
	if (ok)
		print_notes(profile);
	usage__free(&usage);
	return ok;
}

int cmd_sharing(int argc, char **argv)
{
	struct sharing_command s = { .input.offers = OFFER_RECORDING | OFFER_FILES,
				     .review.most_types = SIZE_MAX,
				     .percent_limit = SHARING_PERCENT_LIMIT };

	return input__run(&s.input, parse_options(&s, argc, argv), run, &s);
}
