// SPDX-License-Identifier: GPL-2.0-or-later
#include "patch.h"

#include "builtin.h"
#include "view/next-command.h"
#include "view/notes.h"

#define MOST_TYPES 20

struct patch_command {
	struct input input;
	struct review_options review;
	struct patch_request request;
};

static int parse_options(struct patch_command *p, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 0, "only", OPTION_CALL, &p->request.only, "N",
		  "print only the change with this number", parse_count },
		{ 0, "distance", OPTION_CALL, &p->request.distance, "N",
		  "prefetch this many passes of a loop ahead (default: 64)", parse_count },
		{ 0, "cflags", OPTION_TEXT, &p->request.options.flags, "FLAGS",
		  "more of the compiler's flags, such as -D and -I", NULL },
		SYMBOLS_OPTION(&p->input),
		{ 0 },
	};
	struct command_line line = { .usage = "patch [OPTIONS] [FILE:LINE...]",
				     .tables = { options } };
	int status = input__parse(&p->input, &line, argc, argv);

	p->request.options.lines = line.operands;
	p->request.options.nr_lines = (size_t)line.nr_operands;
	if (status < 0 && p->request.distance > MAX_DISTANCE) {
		print_message("--distance is at most %d", MAX_DISTANCE);
		return EXIT_USAGE;
	}
	return status;
}

static bool select_changes(const struct patch *patch, const struct patch_request *request,
			   struct selection *selection, struct dt_error *error)
{
	size_t number = 0;

	*selection = patch__select_all(patch, request->distance ? (unsigned int)request->distance :
								  DEFAULT_DISTANCE);
	dt_vec_for_each(each, &patch->all) {
		if (each->owner && ++number == request->only)
			selection->owners = each->owner;
	}
	return request->only <= number ||
	       dt_fail(error, "there is no change %zu, only %zu in all", request->only, number);
}

/* The standard output has only the diff, so that it can go straight to patch(1). */
static void print_text(const struct input *input, const struct patch *patch,
		       const struct dt_text *diff, bool has_numbers)
{
	DT_SCOPED_TEXT command = { 0 };
	size_t number = 0;

	fwrite(dt_text__get(diff), 1, diff->length, stdout);
	fflush(stdout);
	dt_vec_for_each(each, &patch->all) {
		if (has_numbers && each->owner)
			print_message("%zu. %s: %s", ++number, each->name, each->summary);
		else
			print_message("%s: %s", each->name, each->summary);
		dt_vec_for_each(note, &each->notes)
			print_message("    %s", *note);
	}
	add_command(&command, &input->options, "summary");
	if (patch->note)
		print_message("%s", patch->note);
	else if (!diff->length)
		print_message("there is nothing to patch; for the other cures: %s", command.bytes);
}

bool print_patch(const struct input *input, const struct review *review,
		 const struct patch_request *request, json_object *document, struct dt_error *error)
{
	DT_SCOPED_TEXT diff = { 0 };
	struct selection selection;
	struct patch patch;
	bool ok = patch__build(&patch, review, &request->options, error) &&
		  select_changes(&patch, request, &selection, error) &&
		  patch__add_diff(&patch, &selection, &diff, error);

	if (ok && document)
		json_put_patch(document, &patch, &diff);
	else if (ok)
		print_text(input, &patch, &diff, !request->options.only_layout);
	patch__free(&patch);
	return ok;
}

static bool run(void *command, struct dt_error *error)
{
	struct patch_command *p = command;
	const struct profile *profile;
	json_object *document;
	struct review review;
	bool ok;

	if (!input__open(&p->input, error) ||
	    !(profile = input__load(&p->input, NEED_BLOCKS | NEED_CAUSES, &p->review, error)))
		return false;
	document = p->input.is_json ? json_document("patch", profile) : NULL;
	ok = review__build(&review, profile, &p->review, error) &&
	     print_patch(&p->input, &review, &p->request, document, error);
	if (ok && document)
		json_print(stdout, document);
	else
		json_object_put(document);
	review__free(&review);
	print_notes(profile);
	return ok;
}

int cmd_patch(int argc, char **argv)
{
	struct patch_command p = { .input.offers = OFFER_RECORDING,
				   .review.most_types = MOST_TYPES };

	return input__run(&p.input, parse_options(&p, argc, argv), run, &p);
}
