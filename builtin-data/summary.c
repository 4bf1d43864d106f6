// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/summary.h"
#include "builtin.h"
#include "merge/summary.h"
#include "several.h"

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

static size_t most_json_paths(const struct summary_command *s)
{
	return s->most_paths ? s->most_paths : SIZE_MAX;
}

static bool add_recording(struct summary_command *s, struct merged_summary *merged, size_t index,
			  struct dt_error *error)
{
	const struct profile *profile;
	struct review review;
	bool ok;

	if (!input__open_one(&s->input, index, error) ||
	    !(profile = input__load(&s->input, NEED_CAUSES, &s->review, error)))
		return false;
	ok = review__find_causes(&review, profile, &s->review, error) &&
	     merged_summary__add(merged, &review, error);
	review__free(&review);
	return ok;
}

static bool show_several(struct summary_command *s, struct dt_error *error)
{
	json_object *document = s->input.is_json ? json_document("summary", NULL) : NULL;
	struct merged_summary merged;
	bool ok = true;

	merged_summary__init(&merged, &s->input.options, s->most_paths, document);
	for (size_t i = 0; ok && i < s->input.options.inputs.count; i++) {
		ok = add_recording(s, &merged, i, error);
		input__put_recording(&s->input, ok ? document : NULL);
	}
	if (ok)
		merged_summary__finish(&merged);
	if (ok && document) {
		merged_summary__put_json(&merged, document, most_json_paths(s));
		json_print(stdout, json_object_get(document));
	} else if (ok) {
		print_summary(stdout, &merged.summary, s->most_paths);
	}
	json_object_put(document);
	merged_summary__free(&merged);
	return ok;
}

static bool run(void *command, struct dt_error *error)
{
	struct summary_command *s = command;
	const struct profile *profile;
	enum output output = input__output(&s->input, false);
	json_object *document;
	struct summary summary;
	struct review review;
	bool ok;

	s->review.omits_objects = output == OUTPUT_TEXT && !s->input.html;
	if (input__has_several(&s->input))
		return show_several(s, error);
	if (!input__open(&s->input, error) ||
	    !(profile = input__load(&s->input, NEED_CAUSES, &s->review, error)))
		return false;
	if (output == OUTPUT_NONE)
		return true;
	ok = review__find_causes(&review, profile, &s->review, error);
	if (ok && output == OUTPUT_JSON) {
		document = json_document("summary", profile);
		json_put_summary(document, &review, most_json_paths(s), NULL);
		json_put_sharing(document, &review.seen.sharing, &review.seen.usage, NULL);
		json_print(stdout, document);
	} else if (ok) {
		summary__build(&summary, &review);
		print_summary(stdout, &summary, s->most_paths);
		summary__free(&summary);
	}
	review__free(&review);
	return ok;
}

int cmd_summary(int argc, char **argv)
{
	struct summary_command s = { .input.offers = OFFER_RECORDING | OFFER_SEVERAL | OFFER_FILES,
				     .review.most_types = SIZE_MAX };

	return input__run(&s.input, parse_options(&s, argc, argv), run, &s);
}
