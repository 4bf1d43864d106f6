// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "live/sampler.h"
#include "live/workload.h"
#include "proc/this-machine.h"
#include "tui/pages.h"
#include "view/notes.h"

#include <poll.h>

#define DEFAULT_FREQUENCY 4000
#define DEFAULT_ENTRIES 15
#define DEFAULT_DELAY_MS 1000
#define FIRST_DELAY_MS 500
#define KEPT_EIGHTHS 6 /* of the counts, at each refresh */

struct top {
	struct input input;
	struct sampling sampling;
	struct format_options format_options;
	struct report_options view;
	size_t delay, iterations;
	bool is_system_wide, zeroes;
	char **command; /* or NULL */

	struct format format;
	const struct profile *profile;
	struct sampler sampler;
	struct workload workload;
	u64 next_refresh;
};

static bool parse_delay(void *target, const char *value, struct dt_error *error)
{
	char *end;
	double seconds = strtod(value, &end);

	if (*end || !(seconds >= 0.1 && seconds <= 3600))
		return dt_fail(error, "--delay cannot use '%s'; give seconds from 0.1 to 3600",
			       value);
	*(size_t *)target = (size_t)(seconds * 1000);
	return true;
}

static bool parse_targets(void *target, const char *value, struct dt_error *error)
{
	struct sampling *sampling = target;

	for (const char *at = value;;) {
		char *end;
		long pid = strtol(at, &end, 10);

		if (pid < 1 || pid > INT32_MAX || (*end && *end != ','))
			return dt_fail(error,
				       "--pid cannot use '%s'; give process ids, such as 120,345",
				       value);
		dt_vec__add(&sampling->pids, (pid_t)pid);
		if (!*end)
			return true;
		at = end + 1;
	}
}

static int parse_options(struct top *t, int argc, char **argv)
{
	struct filter *filter = &t->input.options.filter;
	struct table_options *table = &t->view.table;
	const struct option_spec options[] = {
		{ 'p', "pid", OPTION_CALL, &t->sampling, "LIST", "sample these processes",
		  parse_targets },
		{ 'a', "all-cpus", OPTION_FLAG, &t->is_system_wide, NULL,
		  "sample the whole system (default with no command)", NULL },
		{ 'F', "freq", OPTION_CALL, &t->sampling.frequency, "N",
		  "samples each second (default: 4000)", parse_count },
		{ 'd', "delay", OPTION_CALL, &t->delay, "SECONDS", "between refreshes (default: 1)",
		  parse_delay },
		{ 'z', "zero", OPTION_FLAG, &t->zeroes, NULL, "forget all samples at each refresh",
		  NULL },
		{ 0, "registers", OPTION_NEGATED, &t->sampling.refuses_registers, NULL,
		  "sample registers and the stack's top, for callers and addresses (default)",
		  NULL },
		{ 0, "iterations", OPTION_CALL, &t->iterations, "N",
		  "print this many times, then end", parse_count },
		{ 's', "sort", OPTION_TEXT, &t->format_options.sort, "KEYS",
		  "what makes a row (default: " DEFAULT_SORT ")", NULL },
		{ 'n', "show-nr-samples", OPTION_FLAG, &t->format_options.shows_samples, NULL,
		  "add a column of samples", NULL },
		{ 'H', "hierarchy", OPTION_FLAG, &table->is_hierarchy, NULL,
		  "nest each key under the one before", NULL },
		{ 'E', "entries", OPTION_CALL, &table->limits.most, "N",
		  "print this many rows (default: 15)", parse_count },
		{ 0, "percent-limit", OPTION_CALL, &table->limits.percent, "N",
		  "leave out rows below this percentage", parse_percent },
		{ 0, "dsos", OPTION_CALL, &filter->dsos, "LIST", "only samples in these objects",
		  parse_names },
		{ 0, "comms", OPTION_CALL, &filter->comms, "LIST", "only samples of these commands",
		  parse_names },
		{ 0, "symbols", OPTION_CALL, &filter->symbols, "LIST",
		  "only samples in these functions", parse_names },
		/* The timer is one event on all kinds of core, and its samples have no latency. */
		{ 0, "hybrid-merge", OPTION_IGNORED, NULL, NULL, NULL, NULL },
		{ 'W', "weight", OPTION_IGNORED, NULL, NULL, NULL, NULL },
		{ 0 },
	};
	struct command_line line = { .usage = "top [OPTIONS] [-p PID | -a | -- COMMAND...]",
				     .tables = { options },
				     .ends_at_operand = true };
	int status = input__parse(&t->input, &line, argc, argv);
	struct dt_error error;

	if (status >= 0)
		return status;
	t->command = line.nr_operands ? line.operands : NULL;
	if (t->sampling.pids.count && (t->command || t->is_system_wide)) {
		print_message("-p cannot go with %s; give one of them",
			      t->command ? "a command" : "-a");
		return EXIT_USAGE;
	}
	table->is_quiet = t->input.options.is_quiet;
	table->is_verbose = t->input.options.is_verbose;
	if (!format__parse(&t->format, &t->format_options, &error))
		return fail_with(&error, EXIT_USAGE);
	if (t->format.needs & (NEED_DATA_SRC | NEED_WEIGHT | NEED_CGROUP)) {
		print_message(
			"top takes no memory samples or cgroups, which a key of '%s' needs; use 'perf data-type record' and report",
			t->format_options.sort);
		return EXIT_USAGE;
	}
	return -1;
}

static bool load_batch(struct top *t, struct dt_error *error)
{
	return sampler__feed(&t->sampler, &t->input.loader.session, error) &&
	       (t->profile = input__add_causes(
			&t->input, profile_loader__load(&t->input.loader, t->format.needs, error),
			t->format.needs, error));
}

static bool start(struct top *t, enum output output, struct dt_error *error)
{
	struct session *session = &t->input.loader.session;

	t->input.options.progress = (struct progress_hook){ 0 };
	t->input.options.search.shows_progress = false;
	if (!profile_loader__open_live(&t->input.loader, &t->input.options, error))
		return false;
	session__read_this_kernel(session);
	if (!profile_loader__check_search(&t->input.loader, error) ||
	    (t->command &&
	     !workload__prepare(&t->workload, t->command, output == OUTPUT_TUI, error)))
		return false;
	t->sampling.waits_for_exec = t->command && !t->is_system_wide;
	if (t->sampling.waits_for_exec)
		dt_vec__add(&t->sampling.pids, t->workload.pid);
	if (!sampler__start(&t->sampler, &t->sampling, error))
		return false;
	t->next_refresh = milliseconds_now() + DT_MIN(t->delay, FIRST_DELAY_MS);
	dt_vec_for_each(pid, &t->sampling.pids)
		session__read_process(session, *pid);
	if (!t->sampling.pids.count)
		session__read_process(session, 0);
	/* The first batch describes the event. */
	return load_batch(t, error) && (!t->command || workload__start(&t->workload, error));
}

/* For the browser too: see struct feed. */
static enum feed_state refresh(void *context, struct feed_wait *wait, struct dt_error *error)
{
	struct top *t = context;
	bool has_ended;
	u64 now;

	sampler__read(&t->sampler);
	now = milliseconds_now();
	has_ended = t->sampler.fd < 0 || (t->is_system_wide && workload__has_ended(&t->workload));
	if (now < t->next_refresh && !has_ended) {
		*wait = (struct feed_wait){ t->sampler.fd, (int)(t->next_refresh - now) };
		return FEED_SAME;
	}
	counts__decay(&t->input.loader.counts, &t->input.loader.session.file.evlist,
		      t->zeroes && !has_ended ? 0 : KEPT_EIGHTHS);
	if (!load_batch(t, error))
		return FEED_FAILED;
	t->next_refresh = milliseconds_now() + t->delay;
	*wait = (struct feed_wait){ t->sampler.fd, (int)t->delay };
	return has_ended ? FEED_ENDED : FEED_CHANGED;
}

static void print_once(struct top *t, enum output output)
{
	json_object *document;

	if (output == OUTPUT_JSON) {
		document = json_document("top", t->profile);
		json_put_report(document, t->profile, &t->format, &t->view);
		json_print(stdout, document);
	} else {
		print_report(stdout, t->profile, &t->format, &t->view);
	}
	fflush(stdout);
}

static bool print_repeatedly(struct top *t, enum output output, struct dt_error *error)
{
	t->view.table.limits.most =
		t->view.table.limits.most ? t->view.table.limits.most : DEFAULT_ENTRIES;
	for (size_t printed = 0; !t->iterations || printed < t->iterations;) {
		struct feed_wait wait;
		enum feed_state state = refresh(t, &wait, error);

		if (state == FEED_FAILED)
			return false;
		if (state == FEED_SAME) {
			poll(&(struct pollfd){ wait.fd, POLLIN, 0 }, 1, wait.milliseconds);
			continue;
		}
		print_once(t, output);
		if (state == FEED_ENDED || ferror(stdout))
			break;
		printed++;
	}
	return true;
}

static bool run(void *command, struct dt_error *error)
{
	struct top *t = command;
	enum output output = input__output(&t->input, !t->iterations);
	struct feed feed = { refresh, t };
	bool ok;

	if (output == OUTPUT_TUI)
		add_browser_keys(&t->format);
	ok = start(t, output, error) &&
	     (output == OUTPUT_TUI ?
		      browse_rows(t->profile, &t->format, &t->view.table.limits, &feed, error) :
		      print_repeatedly(t, output, error));
	if (ok)
		print_notes(t->profile);
	sampler__stop(&t->sampler);
	workload__stop(&t->workload);
	return ok;
}

int cmd_top(int argc, char **argv)
{
	struct top t = { .input.offers = OFFER_TUI,
			 .input.tui_setting = "tui.top",
			 .sampling.frequency = DEFAULT_FREQUENCY,
			 .delay = DEFAULT_DELAY_MS,
			 .format_options.default_sort = DEFAULT_SORT,
			 .view.omits_tip = true };
	int status = input__run(&t.input, parse_options(&t, argc, argv), run, &t);

	dt_vec__free(&t.sampling.pids);
	return status;
}
