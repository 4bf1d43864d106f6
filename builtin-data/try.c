// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/parallel.h"
#include "builtin.h"
#include "export/file.h"
#include "export/json.h"
#include "input.h"
#include "view/next-command.h"
#include "view/trials.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_SECONDS 420
#define MOST_TYPES 20

struct try_command {
	struct trial_options options;
	struct patch_options patching;
	const char *output, *metric_text;
	regex_t metric;
	bool is_json, is_quiet;

	struct command_bench bench;
	struct search_for_gain search;
	struct input input;
	struct review review;
	struct patch patch;
	trial_notes notes;
	const char *stage; /* that was last shown */
};

static struct runner *running;

static bool compile_metric(struct try_command *t)
{
	if (strstr(t->metric_text, "\\d") ||
	    regcomp(&t->metric, t->metric_text, REG_EXTENDED | REG_NEWLINE))
		return false;
	t->options.metric = &t->metric;
	if (!t->metric.re_nsub)
		regfree(&t->metric);
	return t->metric.re_nsub;
}

static int parse_options(struct try_command *t, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 0, "build", OPTION_TEXT, &t->options.build, "COMMAND",
		  "how to build the program; then edits are tried too", NULL },
		{ 0, "test", OPTION_TEXT, &t->options.test, "COMMAND",
		  "must pass with each cure that is kept", NULL },
		{ 0, "metric", OPTION_TEXT, &t->metric_text, "REGEX",
		  "raise the number that this finds in the output", NULL },
		{ 0, "minimize", OPTION_FLAG, &t->options.minimizes, NULL,
		  "with --metric: lower it", NULL },
		{ 0, "time", OPTION_CALL, &t->options.seconds, "SECONDS",
		  "the most to spend (default: 420)", parse_count },
		{ 'o', "output", OPTION_TEXT, &t->output, "FOLDER",
		  "write changes.diff and environment there", NULL },
		{ 0, "cflags", OPTION_TEXT, &t->patching.flags, "FLAGS",
		  "more of the compiler's flags, for reading the source", NULL },
		{ 0, "json", OPTION_FLAG, &t->is_json, NULL, "print JSON", NULL },
		{ 'q', "quiet", OPTION_FLAG, &t->is_quiet, NULL, "show no progress", NULL },
		{ 0 },
	};
	struct command_line line = { .usage = "try [OPTIONS] [--] COMMAND...",
				     .tables = { options },
				     .ends_at_operand = true };
	int status = command_line__parse(&line, argc, argv);

	t->options.command = line.operands;
	if (status >= 0)
		return status;
	if (!line.nr_operands)
		print_message(
			"try needs a command to run, as in 'perf data-type try -- ./program'");
	else if (t->options.minimizes && !t->metric_text)
		print_message("--minimize needs --metric");
	else if (t->metric_text && !compile_metric(t))
		print_message(
			"--metric takes an extended regular expression, so without \\d, with the number in parentheses, such as 'Requests/sec: *([0-9.]+)'");
	else
		return -1;
	return EXIT_USAGE;
}

static void end_on_signal(int number)
{
	runner__stop(running); /* NOLINT(bugprone-signal-handler): it only makes system calls */
	_exit(128 + number);
}

static void show_progress(const struct command_bench *bench)
{
	struct try_command *t = dt_container_of(bench, struct try_command, bench);
	long left = lround(fmax(0, bench->deadline - seconds_now()));

	if (!t->is_quiet && isatty(STDERR_FILENO))
		fprintf(stderr, "\r\033[Kperf-data-type: %s; at most %ld:%02ld left",
			bench->bench.stage, left / 60, left % 60);
	else if (!t->is_quiet && t->stage != bench->bench.stage)
		print_message("%s; at most %ld:%02ld left", bench->bench.stage, left / 60,
			      left % 60);
	t->stage = bench->bench.stage;
}

static void end_progress(const struct try_command *t)
{
	if (!t->is_quiet && t->stage && isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
}

#define add_note(t, ...) dt_vec__add(&(t)->notes, dt_arena__format(&(t)->search.arena, __VA_ARGS__))

static bool read_recording(struct try_command *t, struct dt_error *error)
{
	struct review_options options = { .most_types = MOST_TYPES };
	const struct profile *profile;

	t->input.options = (struct profile_options){ .input = t->bench.recording,
						     .threads = dt_default_workers(),
						     .is_quiet = true };
	return input__open(&t->input, error) &&
	       (profile = input__load(&t->input, NEED_BLOCKS | NEED_CAUSES, &options, error)) &&
	       review__build(&t->review, profile, &options, error);
}

/* The user's own program, if its debug info is missing; else NULL. */
static const struct dso *find_undescribed(const struct review *review, const char *folder)
{
	dt_table_for_each(const struct evidence, e, &review->seen.evidences.all) {
		const struct dso *dso = e->location->blamed.dso;

		if (dso && dso->problem && dt_starts_with(dso->path, folder))
			return dso;
	}
	return NULL;
}

static void add_edits(struct try_command *t)
{
	const struct dso *undescribed = find_undescribed(&t->review, t->bench.workspace.current);
	size_t before = t->search.all.count;
	struct dt_error error;

	if (!patch__build(&t->patch, &t->review, &t->patching, &error)) {
		add_note(t, "No edit is tried: %s.", error.message);
		return;
	}
	t->bench.patch = &t->patch;
	search__add_edits(&t->search, &t->patch);
	if (undescribed)
		add_note(t, "%s gets no edit: %s.", dt_basename(undescribed->path),
			 undescribed->problem);
	else if (t->search.all.count == before)
		add_note(
			t,
			"No edit of the source is safe and fits the causes. After 'perf data-type record', 'perf data-type patch' says why.");
}

static bool plan_trials(struct try_command *t, struct dt_error *error)
{
	DT_SCOPED_TEXT log = { 0 };
	struct dt_error problem;
	bool has_causes = command_bench__record(&t->bench, &log);

	if (t->bench.bench.is_broken)
		return dt_fail(error, "%s", t->bench.error.message);
	dt_error__set(&problem, "%.*s", (int)strcspn(dt_text__get(&log), "\n"), dt_text__get(&log));
	t->bench.bench.stage = "finding the causes";
	show_progress(&t->bench);
	if (!command_bench__show_files(&t->bench, error))
		return false;
	has_causes = has_causes && read_recording(t, &problem);
	if (!has_causes)
		add_note(t, "The causes are not known, so all settings are tried, and no edit: %s",
			 problem.message);
	search__add_settings(&t->search, has_causes ? &t->review : NULL, &t->notes);
	if (has_causes && t->options.build)
		add_edits(t);
	else if (has_causes)
		add_note(t, "With --build COMMAND, edits of the source are tried too.");
	workspace__unmount(&t->bench.workspace);
	return true;
}

static bool gather_result(struct try_command *t, struct try_result *result, struct dt_error *error)
{
	const struct trial *choice =
		search__has_gain(&t->search) ? t->search.choice : &t->search.plain;
	struct selection selection = trial__selection(choice);

	for (size_t i = 0; choice->setting && i < DT_COUNT(choice->setting->assignments) &&
			   choice->setting->assignments[i];
	     i++) {
		const char *assignment = choice->setting->assignments[i],
			   *value = strchr(assignment, '=') + 1;
		DT_SCOPED_TEXT word = { 0 };

		add_shell_word(&word, value);
		dt_text__printf(&result->environment, "%.*s%s\n", (int)(value - assignment),
				assignment, word.bytes + strlen(" "));
	}
	return !choice->edits || patch__add_diff(&t->patch, &selection, &result->diff, error);
}

static bool write_result(const char *folder, const char *name, const struct dt_text *text,
			 struct dt_error *error)
{
	DT_SCOPED char *path = dt_format("%s/%s", folder, name);

	return write_output(path, dt_text__get(text), text->length, &(struct perf_file){ .fd = -1 },
			    error);
}

static void print_text(const struct try_command *t, const struct try_result *result)
{
	print_trials(stdout, result);
	if (!search__has_gain(&t->search))
		return;
	if (t->output) {
		fputs("\nThe result is in ", stdout);
		print_name(stdout, t->output);
		puts(": changes.diff, for 'patch -p1', and environment.");
		return;
	}
	printf("\n%s%s", dt_text__get(&result->environment),
	       result->environment.length && result->diff.length ? "\n" : "");
	fwrite(dt_text__get(&result->diff), 1, result->diff.length, stdout);
}

static bool show(struct try_command *t, struct dt_error *error)
{
	struct try_result result = { &t->search, &t->bench, .notes = &t->notes };
	bool ok = gather_result(t, &result, error);
	json_object *document;

	if (ok && t->is_json) {
		document = json_document("try", NULL);
		json_put_trials(document, &result);
		json_print(stdout, document);
	} else if (ok) {
		print_text(t, &result);
	}
	if (ok && t->output) {
		mkdir(t->output, 0777);
		ok = write_result(t->output, "changes.diff", &result.diff, error) &&
		     write_result(t->output, "environment", &result.environment, error);
	}
	dt_text__free(&result.diff);
	dt_text__free(&result.environment);
	return ok;
}

/* It is made only at the end, but a mistake should show at once. */
static bool check_output(const char *folder, struct dt_error *error)
{
	DT_SCOPED char *inside = dt_format("%s/.", folder);
	bool is_new = !mkdir(folder, 0777),
	     ok = is_new || (errno == EEXIST && !access(inside, W_OK));

	if (!ok)
		return dt_fail(error, "cannot write in the folder %s: %s", folder, strerror(errno));
	return !is_new || !rmdir(folder);
}

static bool run(struct try_command *t, struct dt_error *error)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	struct command_bench *bench = &t->bench;

	bench->show_progress = show_progress;
	if (fcntl(STDIN_FILENO, F_GETFD) < 0)
		open("/dev/null", O_RDONLY); /* before something else gets its number */
	if ((t->output && !check_output(t->output, error)) ||
	    !command_bench__open(bench, &t->options, error))
		return false;
	running = &bench->runner;
	for (size_t i = 0; i < DT_COUNT(signals); i++) {
		if (signal(signals[i], end_on_signal) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	}
	if (bench->workspace.roots.count)
		print_message(
			"this runs the command many times, for up to %zu s; what it writes to files is thrown away",
			t->options.seconds);
	else
		print_message(
			"this runs the command many times, for up to %zu s, on your own files, since %s",
			t->options.seconds, bench->workspace.obstacle.message);
	if (!command_bench__warm_up(bench, &t->search.plain, error))
		return false;
	end_progress(t);
	if (bench->plain.status)
		print_message(
			"with no change, the command ends with status %d, so that is taken for its result",
			WEXITSTATUS(bench->plain.status));
	if (!plan_trials(t, error))
		return false;
	t->search.bench = &bench->bench;
	t->search.deadline = bench->deadline;
	t->search.run_time = bench->run_time;
	t->search.seed[1] = (unsigned short)(time(NULL) ^ getpid());
	search__run(&t->search);
	if (bench->bench.is_broken)
		return dt_fail(error, "%s", bench->error.message);
	if (bench->varying_file)
		add_note(
			t,
			"Files that differ between runs with no change were not compared, such as %s.",
			bench->varying_file);
	if (bench->input == INPUT_SILENT)
		add_note(t,
			 "The standard input stayed open and gave nothing, so the runs got none.");
	if (t->search.was_hurried)
		add_note(
			t,
			"The time ran out before each cure had three runs, so a gain may have been missed; give more --time.");
	end_progress(t);
	return show(t, error);
}

int cmd_try(int argc, char **argv)
{
	struct try_command t = { .options.seconds = DEFAULT_SECONDS,
				 .patching.is_for_trials = true };
	int status = parse_options(&t, argc, argv);
	struct dt_error error;

	if (status >= 0)
		return status;
	status = run(&t, &error) ? EXIT_SUCCESS : EXIT_FAILURE;
	end_progress(&t);
	if (status) {
		print_message("%s", error.message);
		print_log(stderr, &t.search.plain.log);
	}
	command_bench__close(&t.bench);
	patch__free(&t.patch);
	review__free(&t.review);
	finish_loader(&t.input.loader);
	search__free(&t.search);
	dt_vec__free(&t.notes);
	if (t.options.metric)
		regfree(&t.metric);
	return status;
}
