// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/summary.h"
#include "builtin.h"
#include "export/json.h"
#include "input.h"

struct summary_command {
	struct input input;
	struct review_options review;
	size_t most_paths;
};

static int parse_options(struct summary_command *s, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 'E', "entries", OPTION_CALL, &s->most_paths, "N",
		  "show this many rows (default: what fits one screen)", parse_count },
		SYMBOLS_OPTION(&s->input),
		{ 0 },
	};
	struct command_line line = { .usage = "summary [OPTIONS]", .tables = { options } };

	return input__parse_options(&s->input, &line, argc, argv);
}

static bool run(void *command, struct dt_error *error)
{
	struct summary_command *s = command;
	const struct profile *profile;
	enum output output = input__output(&s->input, false);
	json_object *document;
	struct review review;
	bool ok;

	if (!input__open(&s->input, error) ||
	    !(profile = input__load(&s->input, NEED_CAUSES, &s->review, error)))
		return false;
	if (output == OUTPUT_NONE)
		return true;
	s->review.omits_objects = output != OUTPUT_JSON;
	ok = review__find_causes(&review, profile, &s->review, error);
	if (ok && output == OUTPUT_JSON) {
		document = json_document("summary", profile);
		json_put_summary(document, &review, s->most_paths ? s->most_paths : SIZE_MAX, NULL);
		json_put_sharing(document, &review.seen.sharing, &review.seen.usage, NULL);
		json_print(stdout, document);
	} else if (ok) {
		print_summary(stdout, &review, s->most_paths);
	}
	review__free(&review);
	return ok;
}

int cmd_summary(int argc, char **argv)
{
	struct summary_command s = { .input.offers = OFFER_RECORDING | OFFER_FILES,
				     .review.most_types = SIZE_MAX };

	return input__run(&s.input, parse_options(&s, argc, argv), run, &s);
}
