// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/layout.h"

#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "patch.h"
#include "view/next-command.h"
#include "view/notes.h"

#define DEFAULT_ENTRIES 20

struct layout {
	struct input input;
	struct review_options review;
	bool suggests, patches;
	struct patch_request patch;
};

static int parse_options(struct layout *l, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 0, "suggest", OPTION_FLAG, &l->suggests, NULL,
		  "print a better order of the members, as source", NULL },
		{ 0, "patch", OPTION_FLAG, &l->patches, NULL,
		  "print it as a diff of your source, where that allows it", NULL },
		{ 0, "cflags", OPTION_TEXT, &l->patch.options.flags, "FLAGS",
		  "with --patch: more of the compiler's flags, such as -D and -I", NULL },
		{ 0, "part-writes", OPTION_CHOICE, &l->review.parts_writes, NULL,
		  "give written members their own lines (default: if shared)", NULL },
		{ 'E', "entries", OPTION_CALL, &l->review.most_types, "N",
		  "show this many types (default: 20)", parse_count },
		{ 0, "percent-limit", OPTION_CALL, &l->review.percent_limit, "N",
		  "leave out types below this percentage", parse_percent },
		SYMBOLS_OPTION(&l->input),
		{ 0 },
	};
	struct command_line line = { .usage = "layout [OPTIONS] [TYPE]", .tables = { options } };
	int status = input__parse(&l->input, &line, argc, argv);
	bool has_keyword = status < 0 && line.nr_operands == 2 &&
			   dt_is_one_of(line.operands[0], "struct union class");

	if (status < 0 && line.nr_operands > 1 + has_keyword) {
		print_message(
			"layout takes one type, not also '%s'; put a name with spaces in quotes",
			line.operands[1]);
		return EXIT_USAGE;
	}
	if (status < 0 && line.nr_operands)
		l->review.usage.type_name = line.operands[has_keyword];
	l->suggests |= l->patches;
	return status;
}

static void print_text(const struct layout *l, const struct review *review)
{
	struct layout_view view = { .file = stdout, .review = review };

	dt_vec_for_each(type, &review->types) {
		if (l->suggests)
			layout_view__print_suggestion(&view, *type,
						      review__suggestion(review, type));
		else
			layout_view__print_listing(&view, *type);
	}
	if (review->nr_left_out && !l->input.options.is_quiet)
		printf("/* Types left out: %zu. Name one, or raise --entries. */\n",
		       review->nr_left_out);
	source_cache__free(&view.sources);
}

static void propose(const struct profile_options *options, const char *reason, const char *words)
{
	DT_SCOPED_TEXT command = { 0 };

	add_command(&command, options, words);
	print_message("%s: %s", reason, command.bytes);
}

static bool show(struct layout *l, const struct profile *profile, enum output output,
		 struct dt_error *error)
{
	struct review review;
	json_object *document;
	bool ok;

	l->review.most_types =
		l->review.most_types == SIZE_MAX ? DEFAULT_ENTRIES : l->review.most_types;
	if (l->suggests)
		ok = review__build(&review, profile, &l->review, error);
	else /* of the two listings, only JSON quotes instructions */
		ok = (session__has_addresses(profile->session) ?
			      review__find_causes :
			      review__select)(&review, profile, &l->review, error) &&
		     (output != OUTPUT_JSON ||
		      usage__read_code(&review.seen.usage, &review.types, error));
	if (ok && output == OUTPUT_JSON) {
		document = json_document("layout", profile);
		json_put_layouts(document, &review, l->suggests, NULL);
		ok = !l->patches || print_patch(&l->input, &review, &l->patch, document, error);
		if (ok)
			json_print(stdout, document);
		else
			json_object_put(document);
	} else if (ok && l->patches) {
		ok = print_patch(&l->input, &review, &l->patch, NULL, error);
	} else if (ok) {
		print_text(l, &review);
	}
	if (ok && !review.types.count && !l->input.options.is_quiet) {
		DT_SCOPED char *reason =
			dt_format("no struct of %s has enough samples; to see what they touch",
				  profile->session->file.path);

		propose(&l->input.options, reason, "report");
	}
	review__free(&review);
	return ok;
}

static bool run(void *command, struct dt_error *error)
{
	struct layout *l = command;
	const struct profile *profile;
	enum output output = input__output(&l->input, false);
	unsigned int needs = l->suggests || output == OUTPUT_JSON ? NEED_BLOCKS : 0;
	bool ok;

	if (!input__open(&l->input, error))
		return false;
	needs |= l->suggests || session__has_addresses(&l->input.loader.session) ? NEED_CAUSES :
										   NEED_TYPES;
	profile = input__load(&l->input, needs, &l->review, error);
	ok = profile && (output == OUTPUT_NONE || show(l, profile, output, error));
	/* The notes may tell why a type has no samples. */
	if (l->input.loader.profile.counts)
		print_notes(&l->input.loader.profile);
	return ok;
}

int cmd_layout(int argc, char **argv)
{
	struct layout l = { .input.offers = OFFER_RECORDING | OFFER_FILES,
			    .review.most_types = SIZE_MAX,
			    .patch.options.only_layout = true };

	return input__run(&l.input, parse_options(&l, argc, argv), run, &l);
}
