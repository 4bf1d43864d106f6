// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "perf-options.h"
#include "tui/pages.h"
#include "view/code.h"
#include "view/next-command.h"
#include "view/notes.h"
#include "view/stats.h"

struct annotate {
	struct input input;
	const char *type_name; /* "" for all types */
	const char *symbol;
	double percent_limit;
	int group;
	bool shows_code, hides_source, shows_samples, shows_period, skips_empty, has_type_stats,
		has_insn_stats;
	struct code_options code;
	bool skips_missing;	 /* always so */
	json_object *json_group; /* that is being filled; NULL for text */
};

static bool parse_percent_type(void *target, const char *value, struct dt_error *error)
{
	struct code_options *code = target;

	code->is_global = dt_starts_with(value, "global");
	code->counts_hits = dt_ends_with(value, "hits");
	return dt_is_one_of(value, "local-period global-period local-hits global-hits") ||
	       dt_fail(error,
		       "--percent-type cannot use '%s'; give local-period, global-period, local-hits or global-hits",
		       value);
}

static int parse_options(struct annotate *a, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 0, "data-type", OPTION_OPTIONAL, &a->type_name, "NAME",
		  "show the members of each type, or of one (default)", NULL },
		{ 0, "code-with-type", OPTION_FLAG, &a->shows_code, NULL,
		  "show instructions, each with its type", NULL },
		{ 0, "source", OPTION_NEGATED, &a->hides_source, NULL,
		  "show source lines among them (default)", NULL },
		{ 0, "type-stat", OPTION_FLAG, &a->has_type_stats, NULL,
		  "count why instructions have no type", NULL },
		{ 0, "insn-stat", OPTION_FLAG, &a->has_insn_stats, NULL,
		  "count answers by mnemonic", NULL },
		{ 'n', "show-nr-samples", OPTION_FLAG, &a->shows_samples, NULL,
		  "show samples, not percentages", NULL },
		{ 0, "show-total-period", OPTION_FLAG, &a->shows_period, NULL,
		  "show periods, not percentages", NULL },
		{ 0, "percent-limit", OPTION_CALL, &a->percent_limit, "N",
		  "leave out types or functions below this percentage", parse_percent },
		{ 0, "group", OPTION_CHOICE, &a->group, NULL, "show events side by side", NULL },
		{ 0, "skip-empty", OPTION_FLAG, &a->skips_empty, NULL,
		  "leave out events with no samples", NULL },
		{ 0, "skip-missing", OPTION_FLAG, &a->skips_missing, NULL,
		  "pass over code that cannot be read (default)", NULL },
		{ 's', "symbol", OPTION_TEXT, &a->symbol, "NAME", "only samples in this function",
		  NULL },
		SYMBOLS_OPTION(&a->input),
		{ 'l', "print-line", OPTION_FLAG, &a->code.shows_lines, NULL,
		  "name the source line of each sampled instruction", NULL },
		{ 'P', "full-paths", OPTION_FLAG, &a->input.options.shows_full_paths, NULL,
		  "show the whole paths of objects and source files", NULL },
		{ 0, "asm-raw", OPTION_FLAG, &a->code.shows_bytes, NULL,
		  "show each instruction's bytes", NULL },
		{ 0, "percent-type", OPTION_CALL, &a->code, "HOW",
		  "in code: local or global, -period or -hits", parse_percent_type },
		{ 0, "weights", OPTION_FLAG, &a->input.options.shows_latencies, NULL,
		  "in code: show each instruction's mean latency", NULL },
		{ 0, "stdio2", OPTION_FLAG, &a->input.is_stdio, NULL, "the same as --stdio", NULL },
		{ 0 },
	};
	static const struct option_setting settings[] = {
		{ "annotate.hide_src_code", "source", true },
		{ "annotate.show_nr_samples", "show-nr-samples", false },
		{ "annotate.show_total_period", "show-total-period", false },
		{ "annotate.demangle", "demangle", false },
		{ "annotate.objdump", "objdump", false },
		{ "annotate.disassembler_style", "disassembler-style", false },
		{ 0 },
	};
	struct command_line line = { .usage = "annotate [OPTIONS] [SYMBOL]",
				     .tables = { options },
				     .settings = settings };
	int status = input__parse(&a->input, &line, argc, argv);

	if (status < 0 && line.nr_operands > 1) {
		print_message("annotate takes one symbol, not also '%s'; give a list to -S",
			      line.operands[1]);
		return EXIT_USAGE;
	}
	if (status < 0 && a->input.is_json && (a->has_type_stats || a->has_insn_stats)) {
		print_message(
			"--type-stat and --insn-stat have no JSON; --code-with-type --json gives each instruction's verdict");
		return EXIT_USAGE;
	}
	if (status < 0 && line.nr_operands)
		a->symbol = line.operands[0];
	if (a->symbol)
		input__add_symbol(&a->input, a->symbol);
	return status;
}

static enum shown_value shown_value(const struct annotate *a)
{
	return a->shows_period ? SHOW_PERIOD : a->shows_samples ? SHOW_SAMPLES : SHOW_PERCENT;
}

static bool is_over_limit(const struct annotate *a, const struct type_hist *hist,
			  const struct event_group *group)
{
	for (unsigned int i = 0; i < group->count; i++) {
		if (percent_of(type_hist__count(hist, i, 0, UINT64_MAX).period,
			       group->members[i]->total_period) >= a->percent_limit)
			return true;
	}
	return false;
}

static const char *wanted_type(const struct annotate *a)
{
	return a->type_name && *a->type_name ? a->type_name : NULL;
}

static size_t show_types(const struct annotate *a, const struct profile *profile,
			 const struct event_group *group)
{
	json_object *json = a->json_group ? json_put_array(a->json_group, "types") : NULL;
	type_hists hists = { 0 };
	size_t count;

	type_hists__build(&hists, profile, group, wanted_type(a));
	dt_vec_for_each(hist, &hists) {
		if (!is_over_limit(a, hist, group))
			continue;
		if (json)
			json_put_type_hist(json, hist);
		else
			print_type_hist(stdout, hist, group, shown_value(a));
	}
	count = hists.count;
	type_hists__free(&hists);
	return count;
}

static bool show_code(const struct annotate *a, const struct profile *profile,
		      const struct event_group *group, size_t *count, struct dt_error *error)
{
	DT_SCOPED_TABLE latencies = a->input.options.shows_latencies ? profile__latencies(profile) :
								       (struct dt_table){ 0 };
	struct code_view view = { .file = stdout,
				  .latencies = a->input.options.shows_latencies ? &latencies : NULL,
				  .profile = profile,
				  .value = shown_value(a),
				  .options = a->code,
				  .shows_source = !a->hides_source };
	json_object *json = a->json_group ? json_put_array(a->json_group, "functions") : NULL;
	code_hists hists = { 0 };
	bool ok = true;

	code_hists__build(&hists, profile, group);
	dt_vec_for_each(hist, &hists) {
		if (ok && is_over_limit(a, &hist->counts, group))
			ok = json ? json_put_code_hist(json, profile, &view.sources, hist, error) :
				    code_view__print(&view, hist, group, error);
	}
	*count += hists.count;
	code_hists__free(&hists);
	source_cache__free(&view.sources);
	return ok;
}

static bool show_groups(struct annotate *a, const struct profile *profile, json_object *document,
			size_t *count, struct dt_error *error)
{
	json_object *json = document ? json_put_array(document, "groups") : NULL;
	DT_SCOPED event_groups groups = { 0 };
	bool ok = true;

	profile__group_events(profile,
			      a->group > 0 ? GROUP_ALL :
			      a->group < 0 ? GROUP_NONE :
					     GROUP_AS_RECORDED,
			      a->skips_empty, &groups);
	dt_vec_for_each(group, &groups) {
		const char *skid = skid_note(profile, group);

		if (json)
			a->json_group = json_put_group(json, group);
		else if (skid && !a->input.options.is_quiet)
			puts(skid);
		if (a->type_name || !a->shows_code)
			*count += show_types(a, profile, group);
		if (a->shows_code && ok)
			ok = show_code(a, profile, group, count, error);
	}
	return ok;
}

static bool show(struct annotate *a, const struct profile *profile, size_t *count,
		 struct dt_error *error)
{
	enum output output = input__output(&a->input, !a->has_type_stats && !a->has_insn_stats);
	struct annotate_pages pages = { .type_name = wanted_type(a),
					.shows_code = a->shows_code && !a->type_name,
					.hides_source = a->hides_source,
					.percent_limit = a->percent_limit,
					.value = shown_value(a) };
	json_object *document = output == OUTPUT_JSON ? json_document("annotate", profile) : NULL;
	bool ok;

	a->input.progress.is_off = output == OUTPUT_TUI;
	if (output == OUTPUT_TUI)
		return browse_annotations(profile, &pages, count, error);
	if (output == OUTPUT_NONE) {
		*count = 1;
		return true;
	}
	if (a->has_type_stats)
		print_type_stats(stdout, profile);
	if (a->has_insn_stats)
		print_insn_stats(stdout, profile);
	ok = show_groups(a, profile, document, count, error);
	if (document && ok && (*count || !(wanted_type(a) || (a->symbol && a->shows_code))))
		json_print(stdout, document);
	else
		json_object_put(document);
	return ok;
}

static bool fail_for_symbol(const struct profile *profile, const char *name, struct dt_error *error)
{
	struct profile_options wider = *profile->options;
	DT_SCOPED_TEXT command = { 0 };

	wider.repeated.count--; /* the last is that of the name */
	add_command(&command, &wider, "report -s sym");
	dt_error__set(error, "no sample of %s is in a function named '%s'; this lists them: %s",
		      profile->session->file.path, name, command.bytes);
	return false;
}

static bool run(void *command, struct dt_error *error)
{
	struct annotate *a = command;
	const struct profile *profile;
	struct review_options review = { .usage.type_name = wanted_type(a),
					 .percent_limit = a->percent_limit,
					 .most_types = SIZE_MAX };
	const char *path;
	size_t count = 0;

	if (!input__open(&a->input, error) ||
	    !(profile = input__load(&a->input, NEED_TYPES, &review, error)) ||
	    !show(a, profile, &count, error))
		return false;
	print_notes(profile);
	path = profile->session->file.path;
	if (!count && wanted_type(a))
		return profile__fail_for_type(profile, a->type_name, error);
	if (!count && a->symbol && a->shows_code) {
		/* The name is a filter too, and this error says more of it. */
		a->input.filtered = (struct filtered){ 0 };
		return fail_for_symbol(profile, a->symbol, error);
	}
	if (!count && !a->input.options.is_quiet)
		print_message("no sample of %s has a type; --type-stat -v tells why", path);
	return true;
}

int cmd_annotate(int argc, char **argv)
{
	struct annotate a = { .input = { OFFER_RECORDING | OFFER_FILES | OFFER_TUI,
					 perf_annotate_options, .tui_setting = "tui.annotate" } };

	return input__run(&a.input, parse_options(&a, argc, argv), run, &a);
}
