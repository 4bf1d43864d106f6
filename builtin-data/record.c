// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "config.h"
#include "export/json.h"
#include "live/recording.h"
#include "live/run-perf.h"
#include "live/workload.h"
#include "symbol/find-files.h"
#include "view/next-command.h"
#include "view/output.h"

#include <signal.h>
#include <unistd.h>

static void print_help(void)
{
	printf("usage: perf data-type record [OPTIONS] [PERF-RECORD-OPTIONS] [--] COMMAND...\n\n"
	       "        --json                    print the choice as JSON; all else then goes to stderr\n"
	       "        --memory-samples WHEN     auto: beside the timer, if the machine has them; off; or only\n"
	       "        --stack-size BYTES        of the stack to search for each sample's callers\n"
	       "        --no-stack                find no callers\n"
	       "        --no-registers            find neither callers nor data addresses\n"
	       "        --copies-limit MB         the most that the copies of sampled programs may take (default: %d)\n\n"
	       "It records with the timer, and stores each sample's callers and data address, but none of the\n"
	       "program's data. An event that you give with -e is kept. The other options are those of\n"
	       "'perf record', such as -a, -p, -o and -g.\n",
	       DEFAULT_COPIES_MB);
}

static void print_json(const struct recorder *recorder)
{
	json_object *document = json_document("record", NULL), *words;

	json_put_name(document, "method", recorder->name);
	words = json_put_array(document, "arguments");
	for (const char **word = recorder->words.at; *word; word++)
		json_put_name(words, NULL, *word);
	json_print(stdout, document);
	fflush(stdout);
	dup2(STDERR_FILENO, STDOUT_FILENO);
}

/* Leaves out perf's lines on the trial's own file, and the list of options that follows a mistake.
 */
static void print_warnings(const struct recorder *recorder)
{
	for (const char *at = dt_text__get(&recorder->warnings);
	     *at && !dt_starts_with(at, " Usage:");) {
		DT_SCOPED char *line = dt_format("%.*s", (int)strcspn(at, "\n"), at);

		if (*line && !dt_starts_with(line, "[ perf record:")) {
			print_name(stderr, line);
			fputc('\n', stderr);
		}
		at += strlen(line) + !!at[strlen(line)];
	}
}

static void print_choice(const struct recorder *recorder)
{
	const struct record_options *options = recorder->options;

	if (!options->is_quiet && !options->is_verbose && recorder->is_reduced)
		print_warnings(recorder);
	if (!options->is_quiet)
		print_message("recording %s", recorder->description);
	if (!options->is_quiet && options->unreduced_by)
		print_message(
			"with --%s, perf writes the file itself, so samples get no callers or data addresses unless its own options give them",
			options->unreduced_by);
	if (options->unreduced_by && options->has_chains)
		print_message(
			"with --%s, call chains are stored as perf takes them, and may hold words of the program's data",
			options->unreduced_by);
	if (options->is_json)
		print_json(recorder);
}

static const char *and_others(const struct missing_files *files, char text[32])
{
	snprintf(text, 32, " and %zu more", files->count - 1);
	return files->count > 1 ? text : "";
}

/* What a report will lack is told even with -q. */
static void print_losses(const struct recording *recording)
{
	const struct code_files *files = &recording->files;
	const struct missing_files *unkept = &files->unkept;
	char others[32], *folder = build_id_cache();

	if (recording->killed_by)
		print_message(
			"the recording is cut short, since perf was killed (%s)%s",
			strsignal(recording->killed_by),
			recording->killed_by == SIGXFSZ ?
				"; its raw samples, of several KB each, count against 'ulimit -f', so raise that" :
				"");
	if (recording->reducer.nr_lost)
		print_message(
			"%" PRIu64
			" records were lost; record at a lower rate (-F), or with larger buffers (-m)",
			recording->reducer.nr_lost);
	if (files->skipped)
		print_message(
			"samples came faster than they could be read, so some lack callers or data addresses; record at a lower rate (-F)");
	if (unkept->count)
		print_message(
			"cannot keep a copy of %s%s in %s: %s; reports need the files that ran, so free that folder, or name another with perf's --buildid-dir",
			unkept->first, and_others(unkept, others), folder, unkept->cause);
	if (files->unread.count)
		print_message("could not read %s%s in time, so those samples may get no types",
			      files->unread.first, and_others(&files->unread, others));
	if (recording->nr_pruned)
		print_message(
			"removed the %zu oldest copies of programs from %s, since --copies-limit is %" PRIu64
			" MB; %" PRIu64 " MB are left",
			recording->nr_pruned, folder, recording->kept.limit >> 20,
			dt_align(recording->kept.left, 1 << 20) >> 20);
	free(folder);
}

static void print_result(const struct recording *recording, const struct record_options *options)
{
	DT_SCOPED_TEXT command = { 0 };

	print_losses(recording);
	if (options->is_quiet)
		return;
	if (recording->recorder->is_reduced)
		print_message("wrote %" PRIu64 " samples to %s (%.1f MB)%s",
			      recording->reducer.nr_samples,
			      strcmp(options->output, "-") ? options->output :
							     "the standard output",
			      (double)recording->reducer.writer.size / (1 << 20),
			      recording->is_full ? ", and stopped at --max-size" : "");
	if (recording->output.stream >= 0 || !strcmp(options->output, "-"))
		return;
	add_command(&command, &(struct profile_options){ .input = options->output }, "summary");
	print_message("to see which data costs the time: %s", command.bytes);
}

static int record(struct recorder *recorder, int argc, char **argv)
{
	DT_SCOPED char **command_line = dt_zalloc((size_t)argc + 2, sizeof(*command_line));
	struct recording recording;
	struct dt_error error;
	int status = -1;

	command_line[0] = "perf-data-type";
	memcpy(command_line + 1, argv, (size_t)argc * sizeof(*argv));
	if (recording__prepare(&recording, recorder, &error)) {
		print_choice(recorder);
		status = recording__run(&recording, command_line, &error);
	}
	if (error.message[0])
		print_message("%s", error.message);
	if (recording.is_saved)
		print_result(&recording, recorder->options);
	recording__free(&recording);
	return status < 0 ? EXIT_FAILURE : status;
}

static int choose_and_record(struct record_options *options, int argc, char **argv)
{
	const struct setting *build_ids = config__find("record.build-id");
	struct recorder recorder;
	struct dt_error error;
	int status;

	if (!*options->command && !options->has_target) {
		print_message(
			"record needs a command after --, or -p PID, or -a for the whole system");
		return EXIT_USAGE;
	}
	if (options->is_json && !strcmp(options->output, "-")) {
		print_message("only one output can go to the standard output; give -o a file");
		return EXIT_USAGE;
	}
	options->refuses_copies |= build_ids && !strcmp(build_ids->value, "no-cache");
	options->refuses_build_ids |= build_ids && !strcmp(build_ids->value, "skip");
	if (*options->command && !check_command(*options->command, &error))
		return fail_with(&error, PERF_FAILED);
	if (recorder__choose(&recorder, options, &error)) {
		status = record(&recorder, argc, argv);
	} else {
		print_warnings(&recorder);
		status = fail_with(&error, recorder.failed_status);
	}
	recorder__free(&recorder);
	return status;
}

int cmd_record(int argc, char **argv)
{
	struct record_options options;
	struct dt_error error;
	int status = EXIT_SUCCESS;

	if (!record_options__parse(&options, argc, argv, &error))
		status = fail_with(&error, EXIT_USAGE);
	else if (options.wants_help)
		print_help();
	else
		status = choose_and_record(&options, argc, argv);
	record_options__free(&options);
	return status;
}
