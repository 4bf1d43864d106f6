// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "view/evidence.h"

static void show(const explanations *all, const struct observations *seen, bool is_json)
{
	json_object *document = is_json ? json_document("explain", seen->usage.profile) : NULL;
	json_object *array = is_json ? json_put_array(document, "explanations") : NULL;

	dt_vec_for_each(explanation, all) {
		if (is_json)
			json_put_explanation(array, explanation, seen);
		else
			print_evidence(stdout, explanation, seen);
	}
	if (is_json)
		json_print(stdout, document);
}

struct explain {
	struct input input;
	struct command_line line;
};

static bool run(void *command, struct dt_error *error)
{
	struct explain *e = command;
	const struct profile *profile =
		input__open(&e->input, error) ?
			input__add_causes(
				&e->input,
				profile_loader__load(&e->input.loader, NEED_CAUSES, error),
				NEED_CAUSES, error) :
			NULL;
	DT_SCOPED explanations all = { 0 };
	bool ok = profile;

	for (int i = 0; ok && i < e->line.nr_operands; i++)
		ok = explanations__add(&all, profile->resolver, e->line.operands[i], error);
	if (ok)
		show(&all, &e->input.seen, e->input.is_json);
	return ok;
}

int cmd_explain(int argc, char **argv)
{
	struct explain e = { .input = { .offers = OFFER_RECORDING,
					.options.search.wants_types = true },
			     .line.usage = "explain [OPTIONS] SYMBOL+OFFSET..." };
	int status = input__parse(&e.input, &e.line, argc, argv);

	if (status < 0 && !e.line.nr_operands) {
		print_message(
			"explain needs an instruction, such as main+0x1c; 'report -s symoff,typeoff' lists them");
		status = EXIT_USAGE;
	}
	return input__run(&e.input, status, run, &e);
}
