// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "input.h"
#include "view/evidence.h"

static bool explain_all(struct profile *profile, const struct command_line *line,
			struct dt_error *error)
{
	for (int i = 0; i < line->nr_operands; i++) {
		if (!print_evidence(stdout, profile, line->operands[i], error))
			return false;
	}
	return true;
}

int cmd_explain(int argc, char **argv)
{
	struct command_line line = { .usage = "explain [OPTIONS] SYMBOL+OFFSET..." };
	struct profile profile = { 0 };
	struct input input = { .options.needs = NEED_SYMBOLS };
	struct dt_error error;
	int status = input__parse(&input, &line, argc, argv);

	if (status < 0 && !line.nr_operands) {
		print_message(
			"explain needs an instruction, such as main+0x1c; 'report -s symoff,typeoff' lists them");
		status = EXIT_USAGE;
	}
	if (status < 0) {
		bool ok = profile__open(&profile, &input.options, &error) &&
			  profile__load(&profile, &error) && explain_all(&profile, &line, &error);

		status = ok ? EXIT_SUCCESS : fail_with(&error, EXIT_FAILURE);
	}
	input__finish(&input, &profile);
	return status;
}
