// SPDX-License-Identifier: GPL-2.0-or-later
#include "builtin.h"
#include "export/json.h"
#include "input.h"
#include "view/difference.h"
#include "view/notes.h"

struct diff {
	struct input input;
	struct usage_options usage_options;
	double percent_limit;
	const char *paths[SIDES];
	struct profile_options options[SIDES];
	struct profile_loader loaders[SIDES];
	struct usage usages[SIDES];
	const char *old_vmlinux, *old_symfs;
	struct observations seen[SIDES];
	enum difference_key key;
};

static bool parse_sort(void *target, const char *value, struct dt_error *error)
{
	*(enum difference_key *)target = !strcmp(value, "path")	 ? DIFFERENCE_BY_PATH :
					 !strcmp(value, "cause") ? DIFFERENCE_BY_CAUSE :
								   DIFFERENCE_BY_TYPE;
	return dt_is_one_of(value, "type path cause") ||
	       dt_fail(error, "diff cannot sort by '%s'; give type, path or cause", value);
}

static int parse_options(struct diff *d, int argc, char **argv)
{
	const struct option_spec options[] = {
		{ 0, "percent-limit", OPTION_CALL, &d->percent_limit, "N",
		  "leave out rows below this percentage in both", parse_percent },
		{ 's', "sort", OPTION_CALL, &d->key, "type|path|cause",
		  "what to compare (default: type)", parse_sort },
		{ 0, "old-vmlinux", OPTION_TEXT, &d->old_vmlinux, "FILE",
		  "the kernel of OLD, if -k is only that of NEW", NULL },
		{ 0, "old-symfs", OPTION_TEXT, &d->old_symfs, "DIR",
		  "the files of OLD, if --symfs has only those of NEW", NULL },
		SYMBOLS_OPTION(&d->input),
		{ 0 },
	};
	struct command_line line = { .usage = "diff [OPTIONS] [[OLD] NEW]", .tables = { options } };
	int status = input__parse(&d->input, &line, argc, argv);

	if (status >= 0)
		return status;
	d->paths[OLD] = line.nr_operands > 1 ? line.operands[0] : "perf.data.old";
	d->paths[NEW] = line.nr_operands ? line.operands[line.nr_operands - 1] : "perf.data";
	if (line.nr_operands > SIDES)
		print_message("diff takes two recordings, not also '%s'", line.operands[SIDES]);
	else if (d->input.options.filter.shares.intervals.count)
		print_message("diff cannot take shares for --time; give start,stop in seconds");
	else
		return -1;
	return EXIT_USAGE;
}

static bool load(struct diff *d, enum side side, struct dt_error *error)
{
	static const unsigned int needs[] = { [DIFFERENCE_BY_TYPE] = NEED_TYPES,
					      [DIFFERENCE_BY_PATH] = NEED_PATHS,
					      [DIFFERENCE_BY_CAUSE] = NEED_CAUSES };
	struct profile_options *options = &d->options[side];
	const struct profile *profile;

	*options = d->input.options;
	options->input = d->paths[side];
	options->is_one_of_several = true;
	if (side == OLD && d->old_vmlinux)
		options->search.vmlinux = d->old_vmlinux;
	if (side == OLD && d->old_symfs)
		options->search.symfs = d->old_symfs;
	if (!profile_loader__open(&d->loaders[side], options, error) ||
	    !(profile =
		      profile_loader__load(&d->loaders[side], NEED_THREAD | needs[d->key], error)))
		return false;
	if (d->key == DIFFERENCE_BY_CAUSE) {
		if (!observations__take(&d->seen[side], profile, &d->usage_options, error))
			return false;
		profile = &d->seen[side].with_causes;
	}
	return usage__build(&d->usages[side], profile, &d->usage_options, error);
}

static void show(const struct diff *d)
{
	struct difference difference;
	json_object *document;

	difference__build(&difference, &d->usages[OLD], &d->usages[NEW], d->key, d->percent_limit);
	if (d->input.is_json) {
		document = json_document("diff", d->usages[NEW].profile);
		json_put_difference(document, &difference);
		json_print(stdout, document);
	} else {
		print_difference(stdout, &difference);
	}
	difference__free(&difference);
	for (enum side side = OLD; side < SIDES; side++) {
		struct filtered filtered = { 0 };

		print_notes(d->usages[side].profile);
		filtered__add(&filtered, d->usages[side].profile);
		filtered__warn(&filtered, &d->options[side]);
	}
}

static bool run(void *command, struct dt_error *error)
{
	struct diff *d = command;
	bool ok = load(d, OLD, error) && load(d, NEW, error);

	if (ok)
		show(d);
	for (enum side side = OLD; side < SIDES; side++) {
		usage__free(&d->usages[side]);
		observations__free(&d->seen[side]);
		finish_loader(&d->loaders[side]);
	}
	return ok;
}

int cmd_diff(int argc, char **argv)
{
	struct diff d = { .input.offers = OFFER_FILTERS };

	return input__run(&d.input, parse_options(&d, argc, argv), run, &d);
}
