// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "view/evidence.h"

static void show(const explanations *all, const struct profile *profile, bool is_json)
{
	json_object *document = is_json ? json_document("explain", profile) : NULL;
	json_object *array = is_json ? json_put_array(document, "explanations") : NULL;

	dt_vec_for_each(explanation, all) {
		if (is_json)
			json_put_explanation(array, explanation);
		else
			print_evidence(stdout, explanation);
	}
	if (is_json)
		json_print(stdout, document);
}

static bool explain_all(struct profile *profile, const struct command_line *line, bool is_json,
			struct dt_error *error)
{
	explanations all = { 0 };
	bool ok = true;

	for (int i = 0; ok && i < line->nr_operands; i++)
		ok = explanations__add(&all, profile, line->operands[i], error);
	if (ok)
		show(&all, profile, is_json);
	dt_vec__free(&all);
	return ok;
}

int cmd_explain(int argc, char **argv)
{
	struct command_line line = { .usage = "explain [OPTIONS] SYMBOL+OFFSET..." };
	struct profile profile = { 0 };
	struct input input = { .offers = OFFER_RECORDING,
			       .options = { .needs = NEED_SYMBOLS, .search.wants_types = true } };
	struct dt_error error;
	int status = input__parse(&input, &line, argc, argv);

	if (status < 0 && !line.nr_operands) {
		print_message(
			"explain needs an instruction, such as main+0x1c; 'report -s symoff,typeoff' lists them");
		status = EXIT_USAGE;
	}
	if (status < 0) {
		bool ok = profile__open(&profile, &input.options, &error) &&
			  profile__load(&profile, &error) &&
			  explain_all(&profile, &line, input.is_json, &error);

		status = ok ? EXIT_SUCCESS : fail_with(&error, EXIT_FAILURE);
	}
	input__finish(&input, &profile);
	return status;
}
