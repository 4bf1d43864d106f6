// SPDX-License-Identifier: GPL-2.0-or-later
/* The rows of `annotate`: types with their members and the instructions on each, or functions. */
#include "hist/code-hist.h"
#include "hist/usage.h"
#include "tui/pages.h"
#include "types/member-chain.h"
#include "types/outline.h"
#include "view/phrases.h"
#include "view/type-hist.h"

static struct tally tally_of(struct sample_sum sum)
{
	return (struct tally){ sum.samples, sum.period };
}

static void add_sites(struct page *page, struct row *parent, const struct type_usage *type,
		      const struct dt_outline_line *line)
{
	dt_vec_for_each(field, &type->fields) {
		if ((*field)->span.offset < line->offset ||
		    (*field)->span.offset >= dt_outline_line__end(line))
			continue;
		dt_vec_for_each(site, &(*field)->sites) {
			struct dt_text text = { 0 };

			dt_text__add(&text, site->sum.writes ? "write  " : "read   ");
			add_code_place(&text, &site->location->blamed);
			row__set_code(page__add(page, parent, &text, tally_of(site->sum),
						type->sum.period),
				      &site->location->blamed, ROW_SITE);
		}
	}
}

static void describe(struct dt_text *text, const struct dt_outline_line *line)
{
	if (line->depth)
		dt_text__printf(text, "%#6" PRIx64 " %#6" PRIx64 "  ", line->offset, line->size);
	dt_text__add_printable(text, line->type_name);
	dt_text__add(text, " ");
	dt_text__add_printable(text, line->name ? line->name : "");
	if (!line->depth)
		dt_text__printf(text, " (size %" PRIu64 ")", line->size);
}

static void add_type(struct page *page, const struct type_usage *type, u64 total_period)
{
	struct row *parents[DT_MAX_NESTING + 1] = { &page->root };
	struct dt_outline outline = { 0 };

	dt_type__outline(type->type, &outline);
	dt_vec_for_each(line, &outline.lines) {
		struct sample_sum sum =
			type_usage__sum(type, line->offset, dt_outline_line__end(line));
		struct dt_text text = { 0 };
		struct row *row;

		describe(&text, line);
		row = page__add(page, parents[line->depth], &text, tally_of(sum),
				line->depth ? type->sum.period : total_period);
		parents[line->depth + 1] = row;
		if (line == dt_vec__last(&outline.lines) || line[1].depth <= line->depth)
			add_sites(page, row, type, line);
		else
			row->is_open = line->depth ? sum.samples > 0 : page->root.below.count == 1;
	}
	dt_outline__free(&outline);
}

/* The page shows periods, as perf does, where a usage weighs memory samples by latency. */
static int compare_periods(const void *left, const void *right)
{
	const struct type_usage *a = *(struct type_usage *const *)left,
				*b = *(struct type_usage *const *)right;

	return a->sum.period != b->sum.period ? DT_COMPARE(b->sum.period, a->sum.period) :
						strcmp(a->name, b->name);
}

static void add_types(struct page *page, const struct profile *profile, const struct evsel *evsel,
		      const struct annotate_pages *options)
{
	struct dt_error no_such_type;
	struct usage usage;

	if (usage__build(&usage, profile,
			 &(struct usage_options){ options->type_name, evsel->name },
			 &no_such_type)) {
		dt_vec__sort(&usage.types, compare_periods);
		dt_vec_for_each(type, &usage.types) {
			if ((*type)->type && percent_of((*type)->sum.period, evsel->total_period) >=
						     options->percent_limit)
				add_type(page, *type, evsel->total_period);
		}
	}
	usage__free(&usage);
}

static u64 hottest_address(const struct type_hist *counts)
{
	u64 hottest = 0, most = 0;

	dt_vec_for_each(count, &counts->by_member[0]) {
		u64 period = type_hist__count(counts, 0, count->offset, count->offset + 1).period;

		hottest = period >= most ? count->offset : hottest;
		most = DT_MAX(most, period);
	}
	return hottest;
}

static void add_functions(struct page *page, const struct profile *profile, struct evsel *evsel,
			  double percent_limit)
{
	code_hists hists = { 0 };

	code_hists__build(&hists, profile, &(struct event_group){ .members = &evsel, .count = 1 });
	dt_vec_for_each(hist, &hists) {
		struct tally tally = type_hist__tally(&hist->counts, 0, 0, UINT64_MAX);
		struct dt_text text = { 0 };

		if (percent_of(tally.period, evsel->total_period) < percent_limit)
			continue;
		dt_text__add_printable(&text, hist->function.name);
		hist->function.address = hottest_address(&hist->counts);
		row__set_code(page__add(page, &page->root, &text, tally, evsel->total_period),
			      &hist->function, ROW_PLAIN);
	}
	code_hists__free(&hists);
}

static struct page *build(const struct browsing *browsing, struct evsel *evsel)
{
	const struct annotate_pages *options = browsing->context;
	struct page *page = list_page__new(
		browsing->profile, evsel,
		options->shows_code ? "Symbol" : "Data Type / Offset, Size, Member / Instruction");

	if (options->shows_code)
		add_functions(page, browsing->profile, evsel, options->percent_limit);
	else
		add_types(page, browsing->profile, evsel, options);
	return page;
}

bool browse_annotations(const struct profile *profile, const struct annotate_pages *options,
			size_t *count, struct dt_error *error)
{
	struct browsing browsing = { .profile = profile,
				     .build = build,
				     .context = options,
				     .value = options->value,
				     .hides_source = options->hides_source };

	dt_vec_for_each(evsel, &profile->session->file.evlist.evsels) {
		struct page *page =
			(*evsel)->nr_samples && profile__shows_event(profile, *evsel) && !*count ?
				build(&browsing, *evsel) :
				NULL;

		*count += page ? page->root.below.count : 0;
		page__delete(page);
	}
	return !*count || browse(&browsing, error);
}
