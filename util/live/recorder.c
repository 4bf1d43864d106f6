// SPDX-License-Identifier: GPL-2.0-or-later
#include "live/recorder.h"

#include "live/memory-events.h"
#include "live/run-perf.h"
#include "proc/descendants.h"
#include "proc/this-machine.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NO_UNIT (-1)

struct method {
	const char *name;
	const char *description; /* for memory samples, of their unit */
	int unit;
	const char *event; /* that measures time, or NULL */
};

/*
 * The best first. Only the timer has the registers and the stack of its own moment, so cycles come
 * after it, for what the timer cannot give, such as branch stacks.
 */
static const struct method methods[] = {
	{ "memory", "", MEMORY_CORE, "cpu-clock" },
	{ "memory", " (AMD IBS)", MEMORY_IBS, "cpu-clock" },
	{ "memory", " (AMD IBS)", MEMORY_IBS_USER, "cpu-clock" },
	{ "memory", " (Arm SPE)", MEMORY_SPE, NULL },
	{ "timer", "with the timer (cpu-clock)", NO_UNIT, "cpu-clock" },
	{ "precise_cycles", "precise cycles (cycles:pp)", NO_UNIT, "cycles:pp" },
	{ "cycles", "cycles", NO_UNIT, "cycles" },
};

static const struct method as_given = { "given", "the events that you gave", NO_UNIT, NULL };

/* Whether the kernel refuses such an event to this user. */
static bool is_forbidden(struct perf_event_attr attr)
{
	int fd;

	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_SOFTWARE;
	attr.disabled = 1;
	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (fd >= 0)
		close(fd);
	return fd < 0 && (errno == EACCES || errno == EPERM);
}

/* perf falls back to user code by itself, but still asks for the kernel's frames. Linux 7.2 refuses
 * that. */
static bool needs_user_chains(void)
{
	return !is_forbidden((struct perf_event_attr){ .exclude_kernel = 1 }) &&
	       is_forbidden((struct perf_event_attr){ .exclude_kernel = 1,
						      .sample_type = PERF_SAMPLE_CALLCHAIN });
}

#define add_word(recorder, word) dt_vec__add(&(recorder)->words, word)
#define add_formatted(recorder, ...) \
	add_word(recorder, dt_arena__format(&(recorder)->arena, __VA_ARGS__))

static void add_words(struct recorder *recorder, const command_words *words)
{
	dt_vec_for_each(word, words)
		add_word(recorder, *word);
}

static bool has_time_event(const struct recorder *recorder)
{
	return recorder->method->event && recorder->options->memory != MEMORY_ONLY;
}

/* A memory sample's stack is of a later moment, so beside those only the timer copies it. */
static void add_events(struct recorder *recorder)
{
	recorder->words.count = 0;
	add_word(recorder, "perf");
	add_word(recorder, "record");
	if (has_time_event(recorder)) {
		add_word(recorder, "-e");
		if (recorder->events && recorder->added.stack)
			add_formatted(recorder,
				      "%s/call-graph=dwarf,stack-size=%" PRIu64 ",name=%s/",
				      recorder->method->event, recorder->size.stack,
				      recorder->method->event);
		else
			add_word(recorder, recorder->method->event);
	}
	if (recorder->events) {
		add_word(recorder, "-e");
		add_word(recorder, recorder->events);
	}
}

/* perf copies the stack only for DWARF chains. With --data it notes the mappings of data too. */
static void add_fields(struct recorder *recorder)
{
	const struct record_options *options = recorder->options;

	add_word(recorder, "--sample-cpu");
	if (recorder->added.stack && !recorder->events)
		add_formatted(recorder, "--call-graph=dwarf,%" PRIu64, recorder->size.stack);
	if ((recorder->added.stack || options->has_chains) && needs_user_chains())
		add_word(recorder, "--user-callchains");
	if (recorder->added.intr_regs)
		add_word(recorder, this_arch()->sampling_option);
	if (recorder->events || (recorder->is_reduced && !options->refuses_registers))
		add_word(recorder, "--data");
	if (recorder->events)
		add_word(recorder, "--weight");
	if (recorder->size.frequency)
		add_formatted(recorder, "--freq=%" PRIu64, recorder->size.frequency);
	if (recorder->size.ring_pages)
		add_formatted(recorder, "--mmap-pages=%" PRIu64, recorder->size.ring_pages);
}

static void plan(struct recorder *recorder, bool may_grow_ring)
{
	const struct record_options *options = recorder->options;
	bool has_context;

	recorder->is_decoded = recorder->method->unit == MEMORY_SPE;
	recorder->is_reduced =
		!recorder->is_decoded && !options->has_trace && !options->unreduced_by;
	has_context = recorder->is_reduced && !options->refuses_registers && this_arch() &&
		      (has_time_event(recorder) || !recorder->events);
	recorder->size = choose_sample_size(options, may_grow_ring);
	if (!has_context)
		recorder->size = (struct sample_size){
			.frequency = has_time_event(recorder) ? recorder->size.frequency : 0
		};
	recorder->added = (struct added_fields){
		.stack = recorder->size.stack,
		.user_regs = recorder->size.stack && !options->has_user_regs,
		.intr_regs = has_context && !options->has_intr_regs,
	};
}

bool decode_trace(const char *trace, const char *samples, struct dt_text *messages)
{
	const char *const words[] = { "perf", "inject", "--itrace=M", "-f", "-i",
				      trace,  "-o",	samples,      NULL };
	struct dt_error ignored;

	return !run_perf_silently(words, messages, &ignored);
}

/* perf may fall back from cycles to the timer by itself. */
static bool has_right_events(const struct recorder *recorder)
{
	bool has_hardware = false;

	dt_vec_for_each(evsel, &recorder->trial.evlist.evsels)
		has_hardware |= (*evsel)->type != PERF_TYPE_SOFTWARE;
	return has_hardware || recorder->method == &as_given ||
	       !strcmp(recorder->method->name, "timer");
}

/* Its recording is only in memory, so that no signal can leave it behind. */
static bool passes_trial(struct recorder *recorder, struct dt_error *error)
{
	int fd = memfd_create("perf.data", MFD_CLOEXEC);
	DT_SCOPED char *path = path_for_perf(fd);
	const char *const ending[] = { "--no-buildid", "--no-bpf-event", "-o", path,
				       "--",	       "true",		 NULL };
	struct dt_error ignored;
	bool works;
	int status;

	add_events(recorder);
	add_words(recorder, &recorder->options->for_trial);
	add_fields(recorder);
	for (size_t i = 0; i < DT_COUNT(ending); i++)
		add_word(recorder, ending[i]);
	dt_text__free(&recorder->warnings);
	perf_file__close(&recorder->trial);
	recorder->trial = (struct perf_file){ 0 };
	status = run_perf_silently(recorder->words.at, &recorder->warnings, error);
	recorder->failed_status = status > 0 ? status : EXIT_FAILURE;
	works = !status && perf_file__open(&recorder->trial, path, true, &ignored) &&
		has_right_events(recorder) &&
		(!recorder->is_decoded || decode_trace(path, "/dev/null", &recorder->warnings));
	close(fd);
	return works;
}

bool recorder__shrink_buffers(struct recorder *recorder)
{
	if (!recorder->size.ring_pages)
		return false;
	plan(recorder, false);
	return true;
}

static bool try_method(struct recorder *recorder, struct dt_error *error)
{
	plan(recorder, true);
	if (passes_trial(recorder, error))
		return true;
	return strstr(dt_text__get(&recorder->warnings), "map") &&
	       recorder__shrink_buffers(recorder) && passes_trial(recorder, error);
}

static bool fits(struct recorder *recorder, const struct method *method)
{
	const struct record_options *options = recorder->options;
	struct dt_text events = { 0 };

	recorder->method = method;
	recorder->events = NULL;
	if (method->unit == NO_UNIT)
		return options->memory != MEMORY_ONLY &&
		       (!strchr(method->event, ':') ||
			(this_arch() && this_arch()->has_precise_events));
	if (options->memory != MEMORY_OFF && add_memory_events(&events, method->unit))
		recorder->events = dt_arena__strndup(&recorder->arena, events.bytes, events.length);
	dt_text__free(&events);
	return recorder->events;
}

/* The first line that says something, without perf's "Error:". */
static const char *first_complaint(struct recorder *recorder)
{
	const char *text = dt_text__get(&recorder->warnings);

	text += dt_starts_with(text, "Error:") ? strlen("Error:") : 0;
	text += strspn(text, " \n");
	return dt_arena__strndup(&recorder->arena, text, strcspn(text, "\n"));
}

static const char *explain_refusal(struct recorder *recorder)
{
	const char *said = dt_text__get(&recorder->warnings);

	if (strstr(said, "paranoid") || strstr(said, "is limited") || strstr(said, "ermission"))
		return "memory samples need root, or a lower kernel.perf_event_paranoid";
	return dt_arena__format(&recorder->arena, "perf refused memory samples%s: %s",
				recorder->method->unit == MEMORY_CORE ||
						recorder->options->is_system_wide ?
					"" :
					", which may need root and -a",
				first_complaint(recorder));
}

static void describe(struct recorder *recorder, const char *lack)
{
	const struct method *method = recorder->method;

	recorder->name = method->name;
	if (recorder->events)
		recorder->description = dt_arena__format(
			&recorder->arena,
			has_time_event(recorder) ?
				"with the timer (cpu-clock), and memory samples%s" :
				"only memory samples%s, which do not measure time",
			method->description);
	else
		recorder->description =
			dt_arena__format(&recorder->arena, "%s%s%s", method->description,
					 lack ? "; " : "", lack ? lack : "");
}

/* SPE's trace cannot be reduced, and must be decoded from one file. */
static const char *obstacle_to_trace(const struct record_options *options)
{
	if (options->memory != MEMORY_ONLY)
		return "--memory-samples=only records this machine's memory samples (Arm SPE)";
	if (options->has_several_files || options->copies_kcore || !strcmp(options->output, "-"))
		return "the memory samples of Arm SPE need one file for their output";
	return options->frequency ? "the memory samples of Arm SPE cannot have a rate (-F)" : NULL;
}

static bool find_method(struct recorder *recorder, struct dt_error *error)
{
	const char *lack = recorder->options->memory == MEMORY_OFF ?
				   NULL :
				   "this machine gives no memory samples";
	DT_SCOPED_TEXT of_timer = { 0 };
	bool works = false;

	for (size_t i = 0; i < DT_COUNT(methods) && !works && !error->message[0]; i++) {
		if (!fits(recorder, &methods[i]))
			continue;
		if (methods[i].unit == MEMORY_SPE && obstacle_to_trace(recorder->options))
			lack = obstacle_to_trace(recorder->options);
		else if ((works = try_method(recorder, error)))
			describe(recorder, lack);
		else if (recorder->events)
			lack = explain_refusal(recorder);
		else if (!of_timer.bytes)
			dt_text__add(&of_timer, dt_text__get(&recorder->warnings));
	}
	if (!works) {
		dt_text__free(&recorder->warnings);
		dt_text__add(&recorder->warnings, dt_text__get(&of_timer));
	}
	if (!works && !error->message[0] && recorder->options->memory == MEMORY_ONLY)
		dt_error__set(error, "%s; leave out --memory-samples=only", lack);
	return works;
}

bool recorder__choose(struct recorder *recorder, const struct record_options *options,
		      struct dt_error *error)
{
	*recorder = (struct recorder){ .options = options,
				       .method = &as_given,
				       .failed_status = EXIT_FAILURE };
	error->message[0] = 0;
	if (options->has_event) {
		plan(recorder, true);
		describe(recorder, NULL);
		/* perf then speaks for itself. */
		if (!recorder->is_reduced || try_method(recorder, error))
			return true;
	} else if (find_method(recorder, error)) {
		return true;
	}
	if (!error->message[0])
		dt_error__set(error, "perf cannot record with these options%s",
			      recorder->warnings.length ? ", as it says above" : "");
	return false;
}

bool recorder__make_command(struct recorder *recorder, const char *output, const char *control,
			    struct dt_error *error)
{
	const struct record_options *options = recorder->options;
	DT_SCOPED_TEXT pids = { 0 };

	if (options->pids && !list_processes(&pids, options->pids, !options->has_no_heirs, error))
		return false;
	add_events(recorder);
	add_words(recorder, &options->for_perf);
	add_fields(recorder);
	if (pids.length) {
		add_word(recorder, "-p");
		add_formatted(recorder, "%s", pids.bytes);
	}
	if (!recorder->is_reduced)
		add_words(recorder, &options->taken);
	/* perf's last words would be about a file that nobody sees. The trial showed its warnings.
	 */
	if (recorder->is_reduced && !options->is_verbose)
		add_word(recorder, "-q");
	if (recorder->is_reduced)
		add_word(recorder, "--no-buildid");
	if (control)
		add_formatted(recorder, "--control=fifo:%s", control);
	add_word(recorder, "-o");
	add_formatted(recorder, "%s", output);
	if (*options->command)
		add_word(recorder, "--");
	for (char **word = options->command; *word; word++)
		add_word(recorder, *word);
	add_word(recorder, NULL);
	return true;
}

void recorder__free(struct recorder *recorder)
{
	perf_file__close(&recorder->trial);
	dt_text__free(&recorder->warnings);
	dt_vec__free(&recorder->words);
	dt_arena__free(&recorder->arena);
}
