// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "live/keep-files.h"
#include "live/recorder.h"
#include "live/run-perf.h"
#include "view/output.h"
#include "view/troubles.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void print_help(void)
{
	puts("usage: perf data-type record [--json] [PERF-RECORD-OPTIONS] [--] COMMAND...\n\n"
	     "        --json                    print the choice as JSON; all else then goes to stderr\n"
	     "        --stack-size BYTES        of the stack to copy with each sample, for its callers (default: 512)\n"
	     "        --no-stack                copy none\n"
	     "        --no-registers            record neither the stack nor the registers, which give data addresses\n\n"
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

/* perf's status does not tell, since it is that of the command. */
static bool has_recorded(const char *path, time_t started)
{
	struct stat status;

	return !stat(path, &status) && status.st_size && status.st_mtime >= started;
}

static void point_to_summary(const char *path)
{
	struct dt_text command = { 0 };

	add_command(&command, &(struct profile_options){ .input = path }, "summary");
	print_message("to see which data costs the time: %s", command.bytes);
	dt_text__free(&command);
}

static int run(const struct recorder *recorder, bool is_json, struct dt_error *error)
{
	const struct wishes *wishes = &recorder->wishes;
	bool keeps_files = !wishes->refuses_copies && wishes__has_one_file(wishes), has_file;
	time_t started = time(NULL);
	struct watcher watcher;
	int status;

	if (!wishes->is_quiet)
		print_message("recording %s", recorder->method->description);
	if (is_json)
		print_json(recorder);
	watcher__start(&watcher, wishes->pids);
	status = run_perf(recorder->words.at, false, keeps_files ? &watcher : NULL, error);
	has_file = status >= 0 && has_recorded(wishes->output, started);
	if (has_file && recorder->method->traits & METHOD_TRACE &&
	    !recorder__decode(recorder, error)) {
		has_file = false;
		status = -1;
	}
	if (has_file && keeps_files)
		keep_vanishing_files(wishes->output, &watcher);
	if (has_file && !wishes->is_quiet)
		point_to_summary(wishes->output);
	watcher__free(&watcher);
	return status;
}

int cmd_record(int argc, char **argv)
{
	bool is_json = argc > 1 && !strcmp(argv[1], "--json");
	char **arguments = argv + 1 + is_json;
	struct recorder recorder;
	struct dt_error error;
	int status;

	if (*arguments && dt_is_one_of(*arguments, "-h --help")) {
		print_help();
		return EXIT_SUCCESS;
	}
	if (!*arguments || (!strcmp(*arguments, "--") && !arguments[1])) {
		print_message(
			"record needs a command after --, or -p PID, or -a for the whole system");
		return EXIT_USAGE;
	}
	status = recorder__choose(&recorder, arguments, &error) ? run(&recorder, is_json, &error) :
								  -1;
	recorder__free(&recorder);
	return status < 0 ? fail_with(&error, EXIT_FAILURE) : status;
}
