// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/report.h"

#include "builtin.h"
#include "config.h"
#include "merge/profile.h"
#include "perf-options.h"
#include "several.h"
#include "tui/pages.h"
#include "view/header.h"
#include "view/notes.h"

#include <linux/perf_event.h>

#define PERF_DEFAULT_SORT "comm,dso,symbol" /* which `-s +key` adds to, as in perf */
#define MEMORY_SORT "mem,snoop,tlb,type"
#define MAX_WIDTH 10000

struct report {
	struct input input;
	struct format_options format;
	struct format keys;
	struct report_options view;
	const char *call_graph;
	char *sort_with_type;
	int group, children;
	bool is_inverted, shows_header, shows_header_only, has_type_profile;
};

static bool parse_widths(void *target, const char *value, struct dt_error *error)
{
	const char *at = value;
	int *widths = target;

	for (int i = 0; i < MAX_COLUMNS && *at; i++) {
		char *end;
		long width = strtol(at, &end, 10);

		if (width < 0 || width > MAX_WIDTH || (*end && *end != ','))
			return dt_fail(
				error,
				"--column-widths cannot use '%s'; give numbers up to %d, such as 10,40",
				value, MAX_WIDTH);
		widths[i] = (int)width;
		at = end + (*end == ',');
	}
	return true;
}

static bool parse_percentage(void *target, const char *value, struct dt_error *error)
{
	*(bool *)target = !strcmp(value, "relative");
	return dt_is_one_of(value, "relative absolute") ||
	       dt_fail(error, "--percentage cannot use '%s'; give relative or absolute", value);
}

static bool parse_separator(void *target, const char *value, struct dt_error *error)
{
	*(const char **)target = value;
	return value[0] != '.' ||
	       dt_fail(error,
		       "'.' cannot be the field separator, since it stands in for it in names; choose another");
}

static bool parse_quantum(void *target, const char *value, struct dt_error *error)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	char *end;
	u64 quantum = strtoull(value, &end, 10);
	bool is_sound = quantum && quantum <= UINT32_MAX;

	for (size_t i = 0; is_sound && i < DT_COUNT(units); i++, quantum *= 1000) {
		*(u64 *)target = quantum;
		if (!*end || !strcmp(end + strspn(end, " "), units[i]))
			return true;
	}
	return dt_fail(error,
		       "--time-quantum cannot use '%s'; give a whole number of s, ms, us or ns",
		       value);
}

static int parse_options(struct report *r, int argc, char **argv)
{
	struct table_options *table = &r->view.table;
	bool is_mem = r->input.options.is_weighted;
	const char *recorded_operations;
	const struct option_spec options[] = {
		{ 's', "sort", OPTION_TEXT, &r->format.sort, "KEYS",
		  "what makes a row (default: " DEFAULT_SORT ")", NULL },
		{ 'F', "fields", OPTION_TEXT, &r->format.fields, "KEYS",
		  "the columns: overhead, sample, period and any key", NULL },
		{ 'n', "show-nr-samples", OPTION_FLAG, &r->format.shows_samples, NULL,
		  "add a column of samples", NULL },
		{ 0, "show-total-period", OPTION_FLAG, &r->format.shows_period, NULL,
		  "add a column of periods", NULL },
		{ 'H', "hierarchy", OPTION_FLAG, &table->is_hierarchy, NULL,
		  "nest each key under the one before", NULL },
		{ is_mem ? 'x' : 't', "field-separator", OPTION_CALL, &table->separator, "TEXT",
		  "put this between columns", parse_separator },
		{ 'w', "column-widths", OPTION_CALL, table->widths, "LIST",
		  "the width of each column", parse_widths },
		{ 0, "percent-limit", OPTION_CALL, &table->limits.percent, "N",
		  "leave out rows below this percentage", parse_percent },
		{ 0, "percentage", OPTION_CALL, &table->limits.is_relative, "HOW",
		  "relative to what the filters leave, or absolute", parse_percentage },
		{ 0, "group", OPTION_CHOICE, &r->group, NULL, "show events side by side", NULL },
		{ 0, "skip-empty", OPTION_FLAG, &r->view.skips_empty, NULL,
		  "leave out events with no samples (default)", NULL },
		{ 'g', "call-graph", OPTION_OPTIONAL, &r->call_graph, "HOW",
		  "draw call chains (default: graph,0.5,caller)", NULL },
		{ 'G', "inverted", OPTION_FLAG, &r->is_inverted, NULL,
		  "draw call chains from the caller", NULL },
		{ 0, "inline", OPTION_FLAG, &r->input.options.shows_inlined, NULL,
		  "add inlined functions to call chains and to --pprof", NULL },
		{ 0, "children", OPTION_CHOICE, &r->children, NULL,
		  "count callees under their callers", NULL },
		{ 0, "mem-mode", OPTION_FLAG, &r->input.options.is_weighted, NULL,
		  "count each sample as its latency", NULL },
		{ 'T', "type-profile", OPTION_FLAG, &r->has_type_profile, NULL,
		  "for `mem report`: add the type key", NULL },
		SYMBOLS_OPTION(&r->input),
		{ 0, "header", OPTION_FLAG, &r->shows_header, NULL, "first describe the recording",
		  NULL },
		{ 0, "header-only", OPTION_FLAG, &r->shows_header_only, NULL,
		  "only describe the recording", NULL },
		{ 0, "max-stack", OPTION_CALL, &r->input.options.most_frames, "N",
		  "cut call chains after this many frames", parse_count },
		{ 0, "full-source-path", OPTION_FLAG, &r->input.options.shows_full_paths, NULL,
		  "show whole paths in srcline and srcfile", NULL },
		{ 0, "show-cpu-utilization", OPTION_FLAG, &r->format.shows_modes, NULL,
		  "add columns for the kernel and for user code", NULL },
		{ 0, "group-sort-idx", OPTION_CALL, &r->format.first_member, "N",
		  "order a group's rows by this event, from 0", parse_number },
		{ 0, "time-quantum", OPTION_CALL, &r->input.options.time_quantum, "TIME",
		  "the step of the key time (default: 100ms)", parse_quantum },
		{ 0, "ns", OPTION_FLAG, &r->input.options.shows_nanoseconds, NULL,
		  "show that key in nanoseconds", NULL },
		{ 0, "weights", OPTION_FLAG, &r->input.options.shows_latencies, NULL,
		  "in the browser's code: show each instruction's mean latency", NULL },
		{ 0, "hybrid-merge", OPTION_FLAG, &r->input.options.merges_hybrid, NULL,
		  "count an event as one on all kinds of core", NULL },
		/* `perf mem` takes this for `record` and `report` alike, and only `record` uses it.
		 */
		{ 't', is_mem ? "type" : NULL, OPTION_TEXT, &recorded_operations, "LIST",
		  "accepted; all recorded operations are shown", NULL },
		{ 0 },
	};
	static const struct option_setting settings[] = {
		{ "report.percent-limit", "percent-limit", false },
		{ "report.skip-empty", "skip-empty", false },
		{ "hist.percentage", "percentage", false },
		{ "annotate.disassembler_style", "disassembler-style", false },
		{ 0 },
	};
	struct command_line line = { .usage = "report [OPTIONS]",
				     .tables = { options },
				     .settings = settings };
	int status = input__parse(&r->input, &line, argc, argv);

	if (status < 0 && line.nr_operands)
		print_message(
			"report takes no argument such as '%s'; put -i before each recording, and name functions with -S or --symbol-filter",
			line.operands[0]);
	else if (status < 0 && r->shows_header_only && (r->input.html || r->input.pprof))
		print_message(
			"--header-only reads no samples, which --html and --pprof need; leave it out");
	else if (status < 0 && r->has_type_profile && !r->input.options.is_weighted)
		print_message("option -T (--threads in perf report) is not supported; sort by tid");
	else
		return status;
	return EXIT_USAGE;
}

/* A type has no callees, so under a type key --children only turns the call graph around. */
static bool choose_chains(struct report *r, struct format *format, const struct session *session,
			  struct dt_error *error)
{
	struct chain_options *chains = &r->view.table.chains;

	if (!session__has_field(session, PERF_SAMPLE_CALLCHAIN)) {
		if (r->call_graph && chains->style != CHAIN_NONE)
			return dt_fail(error,
				       "%s has no call chains, which -g needs; record with -g",
				       session->file.path);
		chains->style = CHAIN_NONE;
		return true;
	}
	if (session__has_short_stacks(session) && !r->call_graph && !r->is_inverted &&
	    !r->children) {
		chains->style = CHAIN_NONE;
		return true;
	}
	r->input.options.unwinds_chains = true;
	if (!r->children && config__choice("report.children") < 0)
		r->children = -1;
	if (!chains->has_order)
		chains->starts_at_caller = r->is_inverted || r->children >= 0;
	r->format.shows_children =
		r->children >= 0 && !(format->needs & NEED_TYPES) && !r->view.table.is_hierarchy;
	if (!format__parse(format, &r->format, error))
		return false;
	format->needs |= chains->style == CHAIN_NONE ? 0 : NEED_CHAINS;
	return true;
}

static void read_chain_settings(struct chain_options *chains)
{
	const struct setting *limit = config__find("call-graph.print-limit");

	for (const char *const *key =
		     (const char *const[]){ "call-graph.print-type", "call-graph.order",
					    "call-graph.threshold", NULL };
	     *key; key++) {
		const struct setting *setting = config__find(*key);
		struct dt_error error;

		if (setting && !chain_options__parse(chains, setting->value, &error))
			setting__reject(setting, error.message);
	}
	if (limit)
		chains->limit = (unsigned int)strtoul(limit->value, NULL, 10);
}

static bool choose_format(struct report *r, struct format *format, struct dt_error *error)
{
	struct table_options *table = &r->view.table;
	bool is_memory = r->input.options.is_weighted;

	r->format.default_sort = is_memory			    ? MEMORY_SORT :
				 r->format.sort || r->format.fields ? PERF_DEFAULT_SORT :
								      DEFAULT_SORT;
	r->view.sort_order = r->format.sort ? r->format.sort : r->format.default_sort;
	r->view.grouping = r->group > 0 ? GROUP_ALL : r->group < 0 ? GROUP_NONE : GROUP_AS_RECORDED;
	table->is_quiet = r->input.options.is_quiet;
	table->is_verbose = r->input.options.is_verbose;
	table->chains = (struct chain_options){ .style = CHAIN_GRAPH,
						.threshold = table->limits.percent > 0 ?
								     table->limits.percent :
								     0.5 };
	read_chain_settings(&table->chains);
	if (r->call_graph && !chain_options__parse(&table->chains, r->call_graph, error))
		return false;
	if (r->has_type_profile && r->format.sort && !strstr(r->format.sort, "type"))
		r->view.sort_order = r->format.sort = r->sort_with_type =
			dt_format("%s,type", r->format.sort);
	if (!format__parse(format, &r->format, error))
		return false;
	if (input__has_several(&r->input) && format->needs & NEED_DATUM)
		return dt_fail(
			error,
			"a data address means something only within its recording; give -i once, or sort by path");
	return !input__has_several(&r->input) || !r->input.options.shows_inlined ||
	       dt_fail(error, "--inline shows one recording; give -i once");
}

static void print_json(const struct report *r, const struct format *format,
		       const struct profile *profile)
{
	json_object *document = json_document("report", profile);

	if (!r->shows_header_only)
		json_put_report(document, profile, format, &r->view);
	json_print(stdout, document);
}

static void print_text(struct report *r, const struct format *format, const struct profile *profile)
{
	if (r->shows_header || r->shows_header_only)
		print_file_header(stdout, profile->session, false);
	else if (!r->input.options.is_quiet)
		puts("# To display the perf.data header info, please use --header/--header-only options.\n#");
	if (!r->shows_header_only)
		print_report(stdout, profile, format, &r->view);
}

/* The browser has no header or separators, and draws call graphs in one way. */
static enum output choose_output(const struct report *r)
{
	return input__output(
		&r->input, !r->shows_header && !r->shows_header_only && !r->view.table.separator &&
				   (!r->call_graph || r->view.table.chains.style <= CHAIN_GRAPH));
}

static bool check_fields(const struct report *r, const struct session *session,
			 struct dt_error *error)
{
	const struct format *format = &r->keys;

	if ((r->input.options.is_weighted || format->needs & NEED_DATA_SRC) &&
	    !session__has_field(session, PERF_SAMPLE_DATA_SRC))
		return dt_fail(
			error,
			"%s has no memory samples; record with 'perf mem record', or sort by type alone",
			session->file.path);
	if (format->needs & NEED_DATUM && !session__has_addresses(session))
		return dt_fail(
			error,
			"%s has neither data addresses nor registers; record with 'perf data-type record'",
			session->file.path);
	if (format->needs & NEED_CGROUP && !session__has_field(session, PERF_SAMPLE_CGROUP))
		return dt_fail(
			error,
			"%s does not say which cgroup a sample is from; record with --all-cgroups",
			session->file.path);
	if (format->needs & NEED_TIME && !session__has_field(session, PERF_SAMPLE_TIME))
		return dt_fail(error, "%s does not say when a sample was taken; record with -T",
			       session->file.path);
	if (format->needs & NEED_CHAINS && !session__has_field(session, PERF_SAMPLE_CALLCHAIN))
		return dt_fail(error,
			       "%s has no call chains, unlike the first recording; give it first",
			       session->file.path);
	return true;
}

/* The first recording decides on the call graphs. */
static bool add_recording(struct report *r, struct merged_profile *merged, size_t index,
			  struct dt_error *error)
{
	const struct session *session = &r->input.loader.session;
	const struct profile *profile;

	if (!input__open_one(&r->input, index, error) ||
	    (!index && !choose_chains(r, &r->keys, session, error)) ||
	    !check_fields(r, session, error))
		return false;
	if (r->shows_header_only)
		return true;
	profile = input__add_causes(&r->input, input__load(&r->input, r->keys.needs, NULL, error),
				    r->keys.needs, error);
	return profile && merged_profile__add(merged, profile, error);
}

static bool show_several(struct report *r, struct dt_error *error)
{
	json_object *document = r->input.is_json ? json_document("report", NULL) : NULL;
	struct merged_notes notes = { 0 };
	struct merged_profile merged;
	bool ok = true;

	merged_profile__init(&merged, &r->input.options, r->keys.needs);
	for (size_t i = 0;
	     i < r->input.options.inputs.count && (ok = add_recording(r, &merged, i, error)); i++) {
		input__put_recording(&r->input, document);
		if (!document && (r->shows_header || r->shows_header_only))
			print_file_header(stdout, &r->input.loader.session, true);
		if (!r->shows_header_only)
			input__collect_notes(&r->input, &notes);
	}
	if (ok && !r->shows_header_only && document)
		json_put_report(document, merged_profile__finish(&merged), &r->keys, &r->view);
	else if (ok && !r->shows_header_only)
		print_report(stdout, merged_profile__finish(&merged), &r->keys, &r->view);
	if (ok && document)
		json_print(stdout, json_object_get(document));
	print_merged_notes(&notes);
	json_object_put(document);
	merged_profile__free(&merged);
	return ok;
}

static bool run(void *command, struct dt_error *error)
{
	struct report *r = command;
	const struct session *session = &r->input.loader.session;
	const struct profile *profile = &r->input.loader.profile;
	struct format *format = &r->keys;
	struct review_options review = { .percent_limit = r->view.table.limits.percent,
					 .most_types = SIZE_MAX };
	enum output output = choose_output(r);

	if (input__has_several(&r->input))
		return show_several(r, error);
	/* The browser nests its rows, and so has no Children column. */
	r->view.table.is_hierarchy |= output == OUTPUT_TUI;
	if (!input__open(&r->input, error) || !choose_chains(r, format, session, error) ||
	    !check_fields(r, session, error))
		return false;
	if (output == OUTPUT_TUI)
		add_browser_keys(format);
	if (!r->shows_header_only &&
	    !(profile = input__add_causes(&r->input,
					  input__load(&r->input, format->needs, &review, error),
					  format->needs, error)))
		return false;
	r->input.progress.is_off = output == OUTPUT_TUI;
	if (output == OUTPUT_TUI &&
	    !browse_rows(profile, format, &r->view.table.limits, NULL, error))
		return false;
	if (output == OUTPUT_JSON)
		print_json(r, format, profile);
	if (output == OUTPUT_TEXT)
		print_text(r, format, profile);
	if (!r->shows_header_only)
		print_notes(profile);
	return true;
}

static int report(struct report *r, int argc, char **argv)
{
	struct dt_error error;
	int status;

	r->input.offers = OFFER_RECORDING | OFFER_SEVERAL | OFFER_FILES | OFFER_TUI;
	r->input.perf_options =
		r->input.options.is_weighted ? perf_mem_options : perf_report_options;
	r->input.tui_setting = "tui.report";
	r->view.skips_empty = true;
	/* What perf calls true here is the default. */
	r->group = DT_MIN(config__choice("report.group"), 0);
	status = parse_options(r, argc, argv);
	if (status < 0 && !choose_format(r, &r->keys, &error))
		status = fail_with(&error, EXIT_USAGE);
	status = input__run(&r->input, status, run, r);
	free(r->sort_with_type);
	return status;
}

int cmd_report(int argc, char **argv)
{
	return report(&(struct report){ 0 }, argc, argv);
}

/* `perf mem` takes its options on either side of the word `report`. */
int cmd_mem(int argc, char **argv)
{
	struct report r = { .input.options.is_weighted = true, .format.shows_samples = true };

	for (int i = 1; i < argc; i++) {
		if (strlen(argv[i]) >= 3 && dt_starts_with("report", argv[i])) {
			memmove(argv + 1, argv, (size_t)i * sizeof(*argv));
			argv[1] = "mem report";
			return report(&r, argc - 1, argv + 1);
		}
	}
	print_message(
		"mem needs the word 'report'; record with 'perf mem record', then run 'perf data-type mem report'");
	return EXIT_USAGE;
}
