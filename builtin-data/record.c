// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "live/recorder.h"
#include "view/output.h"

#include <errno.h>
#include <unistd.h>

static void print_help(void)
{
	puts("usage: perf data-type record [--json] [PERF-RECORD-OPTIONS] [--] COMMAND...\n\n"
	     "        --json                    print the choice as JSON; all else then goes to stderr\n"
	     "        --no-stack                with the timer, do not copy the stack's first word\n\n"
	     "It picks memory sampling, else precise cycles, else the timer. An event that you give\n"
	     "with -e is kept. The other options are those of 'perf record', such as -a, -p, -o and -g.");
}

static void print_json(const struct recorder *recorder)
{
	json_object *document = json_document("record", NULL), *words;

	json_put_name(document, "method", recorder->method->name);
	words = json_put_array(document, "arguments");
	for (const char **word = recorder->words.at; *word; word++)
		json_put_name(words, NULL, *word);
	json_print(stdout, document);
	fflush(stdout);
	dup2(STDERR_FILENO, STDOUT_FILENO);
}

int cmd_record(int argc, char **argv)
{
	bool is_json = argc > 1 && !strcmp(argv[1], "--json");
	char **arguments = argv + 1 + is_json;
	struct recorder recorder;
	struct dt_error error;

	if (*arguments && dt_is_one_of(*arguments, "-h --help")) {
		print_help();
		return EXIT_SUCCESS;
	}
	if (!*arguments || (!strcmp(*arguments, "--") && !arguments[1])) {
		print_message(
			"record needs a command after --, or -p PID, or -a for the whole system");
		return EXIT_USAGE;
	}
	if (recorder__choose(&recorder, arguments, &error)) {
		if (!recorder.is_quiet)
			print_message("recording %s", recorder.method->description);
		if (is_json)
			print_json(&recorder);
		execvp(recorder.words.at[0], (char **)recorder.words.at);
		dt_error__set(&error, CANNOT_RUN_PERF, strerror(errno));
	}
	dt_vec__free(&recorder.words);
	return fail_with(&error, EXIT_FAILURE);
}
