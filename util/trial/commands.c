// SPDX-License-Identifier: GPL-2.0-or-later
#include "trial/commands.h"

#include "reduce/new-file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run or a test hangs if it takes this many times as long as the plain one, and this much more.
 */
#define HANG_FACTOR 5
#define HANG_SECONDS 3
#define LOG_BYTES 2000
#define LOG_LINES 10
/* Fewer runs than this decide nothing. */
#define MIN_RUNS 30
#define NO_LIMIT 1e9

enum layer {
	LAYER_BUILT = 1,
	LAYER_RUN, /* removed after each */
	LAYER_TESTED,
	LAYER_RECORDED,
	LAYER_READ,
	LAYER_FIRST_EDITED,
};

#define keep(b, ...) dt_arena__format(&(b)->arena, __VA_ARGS__)

static char *path_of(const struct command_bench *b, const char *name)
{
	return dt_format("%s/%s", b->workspace.folder, name);
}

/* Adds the last lines of a file of the workspace. */
static void add_log(const struct command_bench *b, const char *name, struct dt_text *log)
{
	DT_SCOPED char *path = path_of(b, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC), lines = 0;
	off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
	char bytes[LOG_BYTES];
	ssize_t count = fd < 0 ? 0 : pread(fd, bytes, sizeof(bytes), DT_MAX(size - LOG_BYTES, 0)),
		start = count;

	while (start > 0 && (bytes[start - 1] != '\n' || ++lines <= LOG_LINES))
		start--;
	if (count > start && !memchr(bytes + start, 0, (size_t)(count - start)))
		dt_text__add_bytes(log, bytes + start, (size_t)(count - start));
	close(fd);
}

static void tick(void *bench)
{
	((struct command_bench *)bench)->show_progress(bench);
}

static bool break_bench(struct command_bench *b, const char *message)
{
	if (!b->bench.is_broken)
		dt_error__set(&b->error, "%s", message);
	b->bench.is_broken = true;
	return false;
}

static bool run_job(struct command_bench *b, const struct job *job, struct job_result *result)
{
	bool has_started = !b->bench.is_broken && runner__run(&b->runner, job, result, tick, b);

	if (workspace__is_full(&b->workspace))
		return break_bench(
			b,
			keep(b,
			     "the disk of %s is full; free it, or name another folder with PERF_DATA_TYPE_WORKSPACE",
			     b->workspace.folder));
	return has_started || (!b->bench.is_broken && break_bench(b, result->error.message));
}

/* As in "the build ends with status 2". */
static const char *describe_end(struct command_bench *b, const char *what, const struct job *job,
				const struct job_result *result)
{
	return result->has_timed_out ?
		       keep(b, "%s does not end within %.0f s", what, job->timeout) :
	       WIFSIGNALED(result->status) ?
		       keep(b, "%s is killed (%s)", what, strsignal(WTERMSIG(result->status))) :
		       keep(b, "%s ends with status %d", what, WEXITSTATUS(result->status));
}

static bool must_pass(struct command_bench *b, struct trial *trial, const char *what,
		      const struct job *job)
{
	struct job_result result = { 0 };

	if (!run_job(b, job, &result))
		return false;
	if (!result.has_timed_out && !result.status)
		return true;
	trial->failure = describe_end(b, what, job, &result);
	add_log(b, "output", &trial->log);
	return false;
}

/* Its writes go to the first layer, which lies on the second, if that is given, and on the build.
 */
static struct job job_of(const struct command_bench *b, const struct trial *trial,
			 char *const *words, double plain_time, struct layers layers)
{
	struct job job = { words, layers,
			   .timeout = plain_time ? HANG_FACTOR * plain_time + HANG_SECONDS :
						   NO_LIMIT };
	unsigned int *next = job.layers.numbers + 1 + !!layers.numbers[1];

	if (trial->layer)
		*next++ = trial->layer;
	*next = b->options->build ? LAYER_BUILT : 0;
	strcpy(job.input, b->input == INPUT_KEPT ? "input" : "");
	for (size_t i = 0;
	     trial->setting && i < DT_COUNT(job.assignments) && trial->setting->assignments[i]; i++)
		snprintf(job.assignments[i], MAX_ASSIGNMENT, "%s", trial->setting->assignments[i]);
	return job;
}

struct selection trial__selection(const struct trial *trial)
{
	return selection__of(trial->edits, trial->distance ? trial->distance : DEFAULT_DISTANCE);
}

static bool write_diff(const struct command_bench *b, const struct dt_text *diff)
{
	DT_SCOPED char *path = path_of(b, "diff");
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	bool is_written = fd >= 0 && write_all(fd, dt_text__get(diff), diff->length);

	return fd >= 0 && !close(fd) && is_written;
}

/* Else the runs would say nothing of the edit. */
static bool has_rebuilt(const struct command_bench *b, unsigned int layer,
			const struct dt_text *diff)
{
	size_t nr_edited = 0;

	for (const char *at = dt_text__get(diff); (at = strstr(at, "\n+++ ")); at++)
		nr_edited++;
	return count_written_files(&b->workspace, layer) >
	       nr_edited + descriptors__count_opened_files(&b->descriptors);
}

static bool prepare(struct bench *bench, struct trial *trial)
{
	struct command_bench *b = dt_container_of(bench, struct command_bench, bench);
	struct selection selection = trial__selection(trial);
	struct job job = { b->edit_words,
			   { { b->nr_layers, LAYER_BUILT } },
			   .input = "diff",
			   .timeout = fmax(b->deadline - seconds_now(),
					   (double)b->options->seconds / 2) };
	DT_SCOPED_TEXT diff = { 0 };

	dt_vec_for_each(built, &b->built) {
		if (built->edits == trial->edits && built->distance == selection.distances[0])
			trial->layer = built->layer;
	}
	if (!trial->edits || trial->layer)
		return true;
	b->nr_layers++;
	if (!patch__add_diff(b->patch, &selection, &diff, &b->error))
		return !(bench->is_broken = true);
	if (!write_diff(b, &diff))
		return break_bench(
			b, keep(b, "cannot write in %s: %s", b->workspace.folder, strerror(errno)));
	if (!must_pass(b, trial, "the build", &job))
		return false;
	if (!has_rebuilt(b, job.layers.numbers[0], &diff)) {
		trial->failure = "the build does not notice the edit";
		return false;
	}
	trial->layer = job.layers.numbers[0];
	dt_vec__add(&b->built,
		    (struct built_edits){ trial->edits, selection.distances[0], trial->layer });
	return true;
}

/* It leaves the run's layer. */
static bool observe(struct command_bench *b, struct trial *trial, struct figures *figures,
		    struct behaviour *seen)
{
	struct job job = job_of(b, trial, b->options->command, b->run_time,
				(struct layers){ { LAYER_RUN } });
	DT_SCOPED char *output = path_of(b, "output"), *errors = path_of(b, "errors");
	const regex_t *metric = b->options->metric;
	struct job_result result = { 0 };

	job.keeps_errors_apart = true;
	job.timeout = fmin(job.timeout, (double)b->options->seconds);
	workspace__remove(&b->workspace, LAYER_RUN);
	if (!run_job(b, &job, &result))
		return false;
	if (standard_input__is_late(&b->input))
		return break_bench(
			b, "the standard input began only after the runs; put it in a file first");
	*figures = (struct figures){
		log(fmax(result.wall, 1e-6)), result.wall, result.cpu, result.memory, 0, 1
	};
	if (metric)
		read_metric(metric, errors, &figures->metric);
	seen->status = result.status;
	seen->output = metric ? read_metric(metric, output, &figures->metric) : hash_file(output);
	if (!behaviour__add_files(seen, &b->workspace, job.layers, &b->descriptors, &b->error))
		return !(b->bench.is_broken = true);
	/* A solver or a search may tell its result by its status, but then it has output too. */
	if (result.has_timed_out || WIFSIGNALED(result.status) ||
	    (b->run_time ?
		     result.status != b->plain.status :
		     result.status && !seen->output && !seen->has_written && !figures->metric)) {
		trial->failure = describe_end(b, "the command", &job, &result);
	} else if (metric && !(figures->metric > 0 && isfinite(figures->metric))) {
		trial->failure = "the command prints no number above 0 that --metric matches";
		add_log(b, "output", &trial->log);
	} else if (metric) {
		figures->score =
			b->options->minimizes ? log(figures->metric) : -log(figures->metric);
	}
	if (trial->failure)
		add_log(b, "errors", &trial->log);
	return !trial->failure;
}

static bool is_plain(const struct trial *trial)
{
	return !trial->setting && !trial->edits;
}

static bool learn(struct command_bench *b, const struct behaviour *seen)
{
	const char *file = behaviour__learn(&b->plain, seen);

	if (file && !b->varying_file)
		b->varying_file = keep(b, "%s", file);
	return b->options->test || (!b->plain.output_varies && !file) ||
	       break_bench(
		       b,
		       keep(b,
			    "%s differs between runs with no change, so it cannot show that a cure keeps the program right; give --test COMMAND",
			    b->plain.output_varies ? "the output" : file));
}

static bool run(struct bench *bench, struct trial *trial, struct figures *figures)
{
	struct command_bench *b = dt_container_of(bench, struct command_bench, bench);
	SCOPED_BEHAVIOUR seen = { 0 };
	const char *file;

	if (!observe(b, trial, figures, &seen))
		return is_plain(trial) && trial->failure &&
		       break_bench(b, keep(b, "with no change, %s", trial->failure));
	if (is_plain(trial))
		return learn(b, &seen);
	if (!b->plain.output_varies && seen.output != b->plain.output) {
		trial->failure = "the output changes";
		add_log(b, "output", &trial->log);
	} else if ((file = behaviour__find_changed_file(&b->plain, &seen))) {
		trial->failure = keep(b, "it changes what is written to %s", file);
	}
	return !trial->failure;
}

/* The test gets the files and the output of a run. */
static bool test(struct bench *bench, struct trial *trial)
{
	struct command_bench *b = dt_container_of(bench, struct command_bench, bench);
	struct job job =
		job_of(b, trial, b->test_words, b->test_time ? b->test_time + b->build_time : 0,
		       (struct layers){ { LAYER_TESTED, LAYER_RUN } });
	DT_SCOPED char *output = path_of(b, "output"), *tested = path_of(b, "tested");
	struct figures figures;
	bool passes;

	if (!b->options->test)
		return true;
	strcpy(job.input, "tested");
	passes = run(bench, trial, &figures) &&
		 (!rename(output, tested) || break_bench(b, strerror(errno))) &&
		 must_pass(b, trial, "the test", &job);
	workspace__remove(&b->workspace, LAYER_TESTED);
	return passes;
}

static double now(struct bench *bench)
{
	(void)bench;
	return seconds_now();
}

static void make_words(struct command_bench *b)
{
	const struct trial_options *options = b->options;
	DT_SCOPED char *self = realpath("/proc/self/exe", NULL);
	char *recorder[] = { keep(b, "%s", self ? self : "perf-data-type"),
			     "record",
			     "-q",
			     "-N",
			     "-o",
			     b->recording,
			     "--" };

	memcpy(b->build_words, (char *[]){ "sh", "-c", (char *)options->build, NULL },
	       sizeof(b->build_words));
	memcpy(b->test_words, (char *[]){ "sh", "-c", (char *)options->test, NULL },
	       sizeof(b->test_words));
	memcpy(b->edit_words,
	       (char *[]){
		       "sh", "-c",
		       "patch -s -f -p1 --no-backup-if-mismatch && exec sh -c \"$0\" </dev/null",
		       (char *)options->build, NULL },
	       sizeof(b->edit_words));
	for (size_t i = 0; i < DT_COUNT(recorder); i++)
		dt_vec__add(&b->record_words, recorder[i]);
	for (char **word = options->command; *word; word++)
		dt_vec__add(&b->record_words, *word);
	dt_vec__add(&b->record_words, NULL);
}

bool command_bench__open(struct command_bench *b, const struct trial_options *options,
			 struct dt_error *error)
{
	b->bench = (struct bench){ prepare, run, test, now, "building", false };
	b->options = options;
	b->nr_layers = LAYER_FIRST_EDITED;
	if (!workspace__open(&b->workspace, error))
		return false;
	b->recording = keep(b, "%s/perf.data", b->workspace.folder);
	make_words(b);
	if (!descriptors__find(&b->descriptors, &b->workspace, error)) {
		workspace__remove(&b->workspace, 0);
		return false;
	}
	if (!runner__start(&b->runner, &b->workspace, &b->descriptors, error))
		return false;
	if (options->build && !b->workspace.covers_current)
		return dt_fail(error,
			       "--build cannot keep the builds apart from your files, since %s",
			       b->workspace.obstacle.message);
	return !b->workspace.covers_current || !b->workspace.is_unprivileged ||
	       workspace__copy_foreign_files(&b->workspace, error);
}

static bool fail_plainly(struct command_bench *b, const struct trial *plain, struct dt_error *error)
{
	return b->bench.is_broken ? dt_fail(error, "%s", b->error.message) :
				    dt_fail(error, "with no change, %s", plain->failure);
}

static bool keep_inputs(struct command_bench *b, struct dt_error *error)
{
	const struct trial_options *options = b->options;
	DT_SCOPED char *input = path_of(b, "input");
	DT_SCOPED_TEXT words = { 0 };

	dt_text__printf(&words, "%s %s", options->build ? options->build : "",
			options->test ? options->test : "");
	for (char **word = options->command; *word; word++)
		dt_text__printf(&words, " %s", *word);
	return standard_input__keep(&b->input, input, options->seconds, error) &&
	       descriptors__keep_input(&b->descriptors, &b->workspace, dt_text__get(&words),
				       options->seconds, error);
}

bool command_bench__warm_up(struct command_bench *b, struct trial *plain, struct dt_error *error)
{
	struct job build = { b->build_words, { { LAYER_BUILT } }, .timeout = NO_LIMIT };
	struct figures first, second;
	double start;

	if (!keep_inputs(b, error))
		return false;
	start = seconds_now();
	b->deadline = start + (double)b->options->seconds;
	b->bench.stage = "building";
	if (b->options->build && !must_pass(b, plain, "the build", &build))
		return fail_plainly(b, plain, error);
	b->build_time = seconds_now() - start;
	b->bench.stage = "warming up";
	if (!observe(b, plain, &first, &b->plain))
		return fail_plainly(b, plain, error);
	b->run_time = first.wall;
	if (!run(&b->bench, plain, &second))
		return fail_plainly(b, plain, error);
	b->run_time = (first.wall + second.wall) / 2;
	if (MIN_RUNS * fmin(first.wall, second.wall) > b->deadline - seconds_now())
		return dt_fail(
			error,
			"a run takes %.1f s, and %d do not fit in the time that is left; give a smaller input, or --time %.0f",
			b->run_time, MIN_RUNS,
			ceil((b->build_time + 5 * MIN_RUNS * b->run_time) / 60) * 60);
	start = seconds_now();
	if (!test(&b->bench, plain))
		return fail_plainly(b, plain, error);
	b->test_time = seconds_now() - start;
	return true;
}

bool command_bench__record(struct command_bench *b, struct dt_text *log)
{
	struct job job = job_of(b, &(struct trial){ 0 }, b->record_words.at, 2 * b->run_time + 10,
				(struct layers){ { LAYER_RECORDED } });
	struct job_result result = { 0 };

	b->bench.stage = "recording";
	job.keeps_errors_apart = true;
	snprintf(job.assignments[0], MAX_ASSIGNMENT, "PERF_BUILDID_DIR=%s/ids",
		 b->workspace.folder);
	snprintf(job.assignments[1], MAX_ASSIGNMENT, "TMPDIR=%s", b->workspace.folder);
	setenv("PERF_BUILDID_DIR", strchr(job.assignments[0], '=') + 1, true);
	if (run_job(b, &job, &result) && !access(b->recording, R_OK))
		return true;
	add_log(b, "errors", log);
	return false;
}

bool command_bench__show_files(struct command_bench *b, struct dt_error *error)
{
	return workspace__mount(
		&b->workspace,
		(struct layers){ { LAYER_READ, b->options->build ? LAYER_BUILT : 0 } }, error);
}

void command_bench__close(struct command_bench *b)
{
	runner__stop(&b->runner);
	descriptors__free(&b->descriptors);
	workspace__free(&b->workspace);
	behaviour__free(&b->plain);
	dt_vec__free(&b->record_words);
	dt_vec__free(&b->built);
	dt_arena__free(&b->arena);
}
