// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/trials.h"

#include "view/output.h"

#define NAME_WIDTH 52
/* A cure costs much memory from this factor, and this many bytes, on. */
#define MUCH_MORE 1.2
#define MANY_BYTES (16 << 20)

void print_log(FILE *file, const struct dt_text *log)
{
	for (const char *at = dt_text__get(log); *at;) {
		DT_SCOPED char *line = dt_format("%.*s", (int)strcspn(at, "\n"), at);

		fputs("    | ", file);
		print_name(file, line);
		fputc('\n', file);
		at += strlen(line) + !!at[strlen(line)];
	}
}

static void add_outcome(struct dt_text *text, const struct try_result *r, const struct trial *trial)
{
	double mean = try_result__percent(r, trial->gain.mean),
	       low = try_result__percent(r, trial->gain.low),
	       high = try_result__percent(r, trial->gain.high);
	const struct figures *own = &trial->own, *other = &trial->other;
	const char *worse = r->bench->options->metric ? "worse" : "slower";

	if (trial->outcome == OUTCOME_UNTRIED) {
		dt_text__add(text, "not tried: the time ran out");
		return;
	}
	if (trial->outcome == OUTCOME_FAILED) {
		dt_text__add(text, "rejected: ");
		dt_text__add_printable(text, trial->failure);
		return;
	}
	if (trial->gains.count < 2 && trial->is_running)
		dt_text__add(text, "too few runs: the time ran out");
	else if (trial->outcome == OUTCOME_UNCLEAR && (trial->gains.count < 2 || high <= -0.5))
		dt_text__printf(text, "dropped: %.0f%% %s in %zu run%s", -mean, worse,
				trial->gains.count, trial->gains.count > 1 ? "s" : "");
	else if (trial->outcome == OUTCOME_BETTER)
		dt_text__printf(text, "%.0f%% %s (%.*f to %.0f)", mean,
				r->bench->options->metric ? "better" : "faster", low < 1, low,
				high);
	else if (trial->outcome == OUTCOME_WORSE)
		dt_text__printf(text, "%.0f%% %s (%.*f to %.0f)", -mean, worse, high > -1, -high,
				-low);
	else
		dt_text__printf(text, "%s (%ld to %ld)",
				low >= 0.5 ? "not confirmed" : "no clear difference", lround(low),
				lround(high));
	if (own->memory > MUCH_MORE * other->memory &&
	    own->memory - other->memory > MANY_BYTES * (double)own->runs)
		dt_text__printf(text, ", %.1fx the memory", own->memory / other->memory);
}

static int compare_trials(const void *left, const void *right)
{
	const struct trial *a = *(const struct trial *const *)left,
			   *b = *(const struct trial *const *)right;

	if ((a->outcome > OUTCOME_FAILED) != (b->outcome > OUTCOME_FAILED))
		return DT_COMPARE(b->outcome, a->outcome);
	return a->gain.mean != b->gain.mean ? DT_COMPARE(b->gain.mean, a->gain.mean) :
					      strcmp(a->name, b->name);
}

static void print_rows(FILE *file, const struct try_result *r)
{
	DT_SCOPED trials listed = { 0 };

	dt_vec_for_each(trial, &r->search->all) {
		if (trial__is_listed(*trial))
			dt_vec__add(&listed, *trial);
	}
	dt_vec__sort(&listed, compare_trials);
	dt_vec_for_each(trial, &listed) {
		DT_SCOPED_TEXT line = { 0 };

		dt_text__add_printable(&line, (*trial)->name);
		dt_text__add(&line, "  ");
		dt_text__pad(&line, NAME_WIDTH);
		add_outcome(&line, r, *trial);
		fprintf(file, "%s\n", line.bytes);
		print_log(file, &(*trial)->log);
	}
	fputs(listed.count ? "\n" : "", file);
}

static void print_figures(FILE *file, const struct try_result *r, const char *name,
			  const struct figures *sums)
{
	fprintf(file, "    %-8s %8.2f s %8.2f s %9.0f MiB", name, sums->wall / sums->runs,
		sums->cpu / sums->runs, sums->memory / sums->runs / (1 << 20));
	if (r->bench->options->metric)
		fprintf(file, " %12.6g", sums->metric / sums->runs);
	fputc('\n', file);
}

static void print_choice(FILE *file, const struct try_result *r, const struct trial *choice)
{
	const struct command_bench *bench = r->bench;
	DT_SCOPED_TEXT verdict = { 0 };

	add_outcome(&verdict, r, choice);
	if (!search__has_gain(r->search)) {
		fprintf(file, "Nothing helped. The best choice, in fresh runs: %s.\n",
			verdict.bytes);
		print_log(file, &choice->log);
		return;
	}
	fprintf(file, "Kept, and timed in %zu fresh pairs of runs: %s, %s%s%s.\n",
		choice->gains.count, verdict.bytes,
		bench->plain.output_varies ? "" : "with the same output",
		!bench->plain.output_varies && bench->options->test ? ", and " : "",
		bench->options->test ? "the test passes" : "");
	if (choice->setting)
		fprintf(file, "  * %s\n", choice->setting->name);
	for (size_t i = 0; choice->edits && i < bench->patch->all.count; i++) {
		const struct patched *change = &bench->patch->all.at[i];
		DT_SCOPED_ARENA arena = { 0 };

		if (!(change->owner & choice->edits))
			continue;
		fputs("  * ", file);
		print_name(file, patched__title(change, &arena));
		fprintf(file, change->kind == CHANGE_PREFETCH ? ", %u ahead\n" : "\n",
			choice->distance);
	}
	fprintf(file, "\n    %-8s %10s %10s %13s%s\n", "", "Wall", "CPU", "Peak memory",
		bench->options->metric ? "       Metric" : "");
	print_figures(file, r, "Before", &choice->other);
	print_figures(file, r, "After", &choice->own);
}

void print_trials(FILE *file, const struct try_result *r)
{
	print_rows(file, r);
	if (r->search->choice)
		print_choice(file, r, r->search->choice);
	else
		fputs(r->search->all.count ? "Nothing helped.\n" : "There is no cure to try.\n",
		      file);
	dt_vec_for_each(note, r->notes) {
		fputs(note == r->notes->at ? "\nNote:   " : "Note:   ", file);
		print_name(file, *note);
		fputc('\n', file);
	}
}
