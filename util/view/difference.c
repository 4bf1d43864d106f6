// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/difference.h"

#include "view/output.h"
#include "view/phrases.h"
#include "view/verdict.h"

#define NAME_COLUMN 59

static void print_side(FILE *file, const char *label, const struct usage *usage,
		       struct measure total)
{
	DT_SCOPED_TEXT line = { 0 };

	dt_text__add_printable(&line, usage->profile->session->file.path);
	dt_text__add(&line, ", ");
	add_samples(&line, total.samples, &usage->weighing.events);
	fprintf(file, "# %s: %s\n", label, line.bytes);
}

static void print_ratio(FILE *file, const struct difference *d, const struct measure sides[SIDES],
			int width)
{
	if (!sides[OLD].is_sampled || !sides[NEW].is_sampled)
		fprintf(file, "%*s", width, sides[OLD].is_sampled ? "gone" : "new");
	else if (d->has_same_events && sides[OLD].amount > 0)
		fprintf(file, "%*.2fx", DT_MAX(width - 1, 0),
			sides[NEW].amount / sides[OLD].amount);
	else
		fprintf(file, "%*s", width, "-");
}

static void print_change(FILE *file, const struct difference *d, const struct change *change,
			 bool is_field)
{
	const struct measure *old = &change->sides[OLD], *new = &change->sides[NEW];

	fprintf(file, "  %7.2f%% %7.2f%% %+7.2f%% %9" PRIu64 " %9" PRIu64 " ", old->percent,
		new->percent, change__delta(change), old->samples, new->samples);
	print_ratio(file, d, change->sides, 8);
	fputs(is_field ? "      " : "  ", file);
	print_name(file, change->name ? change->name : "(no field)");
	if (change->has_offsets && old->is_sampled && new->is_sampled && old->offset != new->offset)
		fprintf(file,
			is_field ? "  +%#" PRIx64 " -> +%#" PRIx64 :
				   "  size %" PRIu64 " -> %" PRIu64,
			old->offset, new->offset);
	else if (is_field)
		fprintf(file, "  +%#" PRIx64, new->is_sampled ? new->offset : old->offset);
	fputc('\n', file);
}

/* In a comment, so that scripts find the rows as they were. */
static void print_noise(FILE *file, const struct difference *d, const struct change *type)
{
	size_t count = 0;

	for (size_t i = 0; i <= type->fields.count; i++) {
		const struct change *change = i ? type->fields.at[i - 1] : type;

		if (!difference__is_noise(d, change->sides))
			continue;
		if (count++)
			fputs(", ", file);
		else
			fprintf(file, "#%*s", NAME_COLUMN - 1, "Noise:  ");
		print_name(file, change->name ? change->name : "(no field)");
	}
	if (count)
		fputc('\n', file);
}

static void print_verdict(FILE *file, const struct difference *d)
{
	DT_SCOPED_TEXT text = { 0 };

	add_verdict(&text, d);
	for (char *rest = text.bytes; rest;)
		fprintf(file, "# %s\n", strsep(&rest, "\n"));
}

void print_difference(FILE *file, const struct difference *difference)
{
	static const char *const headers[] = { [DIFFERENCE_BY_TYPE] = "Data Type / Field",
					       [DIFFERENCE_BY_PATH] = "Data Path",
					       [DIFFERENCE_BY_CAUSE] = "Cause" };

	if (!difference->sides[NEW]->profile->options->is_quiet) {
		print_verdict(file, difference);
		print_side(file, "Old", difference->sides[OLD], difference->totals[OLD]);
		print_side(file, "New", difference->sides[NEW], difference->totals[NEW]);
		if (difference->has_same_events) {
			fprintf(file, "# Ratio: the new %s over the old. In all: ",
				difference->sides[NEW]->weighing.metric == METRIC_LATENCY ?
					"latency" :
					"event count");
			print_ratio(file, difference, difference->totals, 0);
		} else {
			fputs("# Ratio: none, since that needs one and the same event in both; see --event.",
			      file);
		}
		fprintf(file,
			"\n# \"Noise\" names the rows above it whose change these samples cannot tell from chance."
			"\n#\n#      Old      New    Delta  Old smpl  New smpl    Ratio  %s\n"
			"# ........ ........ ........ ......... ......... ........  .................\n#\n",
			headers[difference->key]);
	}
	dt_vec_for_each(type, &difference->types) {
		print_change(file, difference, *type, false);
		dt_vec_for_each(field, &(*type)->fields)
			print_change(file, difference, *field, true);
		if (!difference->sides[NEW]->profile->options->is_quiet)
			print_noise(file, difference, *type);
	}
}
