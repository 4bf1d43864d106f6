// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout.h"

#include "builtin.h"
#include "several.h"
#include "view/next-command.h"

#define DEFAULT_ENTRIES 20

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

void layout__print_type(const struct layout *l, struct layout_view *view,
			struct type_usage *const *type)
{
	if (l->suggests)
		layout_view__print_suggestion(view, *type, review__suggestion(view->review, type));
	else
		layout_view__print_listing(view, *type);
}

void layout__print_left_out(const struct layout *l, size_t count)
{
	if (count && !l->input.options.is_quiet)
		printf("/* Types left out: %zu. Name one, or raise --entries. */\n", count);
}

static void print_text(const struct layout *l, const struct review *review)
{
	struct layout_view view = { .file = stdout, .review = review };

	dt_vec_for_each(type, &review->types)
		layout__print_type(l, &view, type);
	layout__print_left_out(l, review->nr_left_out);
	source_cache__free(&view.sources);
}

static void propose(const struct profile_options *options, const char *reason, const char *words)
{
	DT_SCOPED_TEXT command = { 0 };

	add_command(&command, options, words);
	print_message("%s: %s", reason, command.bytes);
}

bool layout__review(struct layout *l, struct review *review, const struct review_options *options,
		    struct dt_error *error)
{
	struct input *input = &l->input;
	struct review_options wanted = *options;
	const struct profile *profile;

	wanted.omits_causes = !l->suggests && !session__has_addresses(&input->loader.session);
	/* Of the two listings, only JSON quotes instructions. */
	wanted.omits_code = !l->suggests && !input->is_json;
	profile = input__load(input,
			      (wanted.omits_causes ? NEED_TYPES : NEED_CAUSES) |
				      (wanted.omits_code ? 0 : NEED_BLOCKS),
			      &l->review, error);
	return profile && (input__output(input, false) == OUTPUT_NONE ||
			   review__build(review, profile, &wanted, error));
}

static bool show(struct layout *l, const struct review *review, struct dt_error *error)
{
	const struct profile *profile = &l->input.loader.profile;
	json_object *document = l->input.is_json ? json_document("layout", profile) : NULL;
	bool ok;

	if (document)
		json_put_layouts(document, review, l->suggests, NULL);
	ok = !l->patches || print_patch(&l->input, review, &l->patch, document, error);
	if (ok && document)
		json_print(stdout, json_object_get(document));
	else if (ok && !l->patches)
		print_text(l, review);
	json_object_put(document);
	if (ok && !review->types.count && !l->input.options.is_quiet) {
		DT_SCOPED char *reason =
			dt_format("no struct of %s has enough samples; to see what they touch",
				  profile->session->file.path);

		propose(&l->input.options, reason, "report");
	}
	return ok;
}

static bool run(void *command, struct dt_error *error)
{
	struct layout *l = command;
	struct review_options listed = l->review;
	struct review review = { 0 };
	bool ok;

	/* Only a page has all types by default. */
	if (listed.most_types == SIZE_MAX)
		listed.most_types = DEFAULT_ENTRIES;
	if (input__has_several(&l->input)) {
		l->review = listed;
		return layout__show_several(l, error);
	}
	if (!input__open(&l->input, error))
		return false;
	ok = layout__review(l, &review, &listed, error) &&
	     (input__output(&l->input, false) == OUTPUT_NONE || show(l, &review, error));
	review__free(&review);
	/* The notes may tell why a type has no samples. */
	if (l->input.loader.profile.counts)
		print_notes(&l->input.loader.profile);
	return ok;
}

int cmd_layout(int argc, char **argv)
{
	struct layout l = { .input.offers = OFFER_RECORDING | OFFER_SEVERAL | OFFER_FILES,
			    .review.most_types = SIZE_MAX,
			    .patch.options.only_layout = true };

	return input__run(&l.input, parse_options(&l, argc, argv), run, &l);
}
