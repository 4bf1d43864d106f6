// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "input.h"
#include "view/code.h"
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
	bool skips_missing; /* always so */
};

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
		{ 'S', "symbols", OPTION_CALL, &a->input.options.filter.symbols, "LIST",
		  "only samples in these functions", parse_names },
		{ 0 },
	};
	struct command_line line = { .usage = "annotate [OPTIONS] [SYMBOL]",
				     .tables = { options } };
	int status = input__parse(&a->input, &line, argc, argv);

	if (status < 0 && line.nr_operands > 1) {
		print_message("annotate takes one symbol, not also '%s'; give a list to -S",
			      line.operands[1]);
		return EXIT_USAGE;
	}
	if (status < 0 && line.nr_operands)
		a->symbol = line.operands[0];
	if (a->symbol)
		dt_vec__add(&a->input.options.filter.symbols.names, dt_strdup(a->symbol));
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

static size_t show_types(const struct annotate *a, const struct profile *profile,
			 const struct event_group *group)
{
	type_hists hists = { 0 };
	size_t count;

	type_hists__build(&hists, profile, group,
			  a->type_name && *a->type_name ? a->type_name : NULL);
	dt_vec_for_each(hist, &hists) {
		if (is_over_limit(a, hist, group))
			print_type_hist(stdout, hist, group, shown_value(a));
	}
	count = hists.count;
	type_hists__free(&hists);
	return count;
}

static bool show_code(const struct annotate *a, struct profile *profile,
		      const struct event_group *group, size_t *count, struct dt_error *error)
{
	struct code_view view = { .file = stdout,
				  .profile = profile,
				  .value = shown_value(a),
				  .shows_source = !a->hides_source };
	code_hists hists = { 0 };
	bool ok = true;

	code_hists__build(&hists, profile, group);
	dt_vec_for_each(hist, &hists) {
		if (ok && is_over_limit(a, &hist->counts, group))
			ok = code_view__print(&view, hist, group, error);
	}
	*count += hists.count;
	code_hists__free(&hists);
	source_cache__free(&view.sources);
	return ok;
}

static bool show_groups(const struct annotate *a, struct profile *profile, size_t *count,
			struct dt_error *error)
{
	event_groups groups = { 0 };
	bool ok = true;

	profile__group_events(profile,
			      a->group > 0 ? GROUP_ALL :
			      a->group < 0 ? GROUP_NONE :
					     GROUP_AS_RECORDED,
			      a->skips_empty, &groups);
	dt_vec_for_each(group, &groups) {
		const char *skid = skid_note(profile, group);

		if (skid && !a->input.options.is_quiet)
			puts(skid);
		if (a->type_name || !a->shows_code)
			*count += show_types(a, profile, group);
		if (a->shows_code && ok)
			ok = show_code(a, profile, group, count, error);
	}
	dt_vec__free(&groups);
	return ok;
}

static bool run(struct annotate *a, struct profile *profile, struct dt_error *error)
{
	const char *path;
	size_t count = 0;

	a->input.options.needs = NEED_TYPES;
	if (!profile__open(profile, &a->input.options, error) || !profile__load(profile, error))
		return false;
	if (a->has_type_stats)
		print_type_stats(stdout, profile);
	if (a->has_insn_stats)
		print_insn_stats(stdout, profile);
	if (!show_groups(a, profile, &count, error))
		return false;
	print_notes(profile);
	path = profile->session.file.path;
	if (!count && a->type_name && *a->type_name)
		return dt_fail(
			error,
			"no sample of %s touches a type named '%s'; 'perf data-type report -s type' lists the types",
			path, a->type_name);
	if (!count && a->symbol && a->shows_code)
		return dt_fail(
			error,
			"no sample of %s is in a function named '%s'; 'perf data-type report -s sym' lists the functions",
			path, a->symbol);
	if (!count && !a->input.options.is_quiet)
		print_message("no sample of %s has a type; --type-stat -v tells why", path);
	return true;
}

int cmd_annotate(int argc, char **argv)
{
	struct profile profile = { 0 };
	struct annotate a = { 0 };
	struct dt_error error;
	int status = parse_options(&a, argc, argv);

	if (status < 0)
		status = run(&a, &profile, &error) ? EXIT_SUCCESS : fail_with(&error, EXIT_FAILURE);
	input__finish(&a.input, &profile);
	return status;
}
