// SPDX-License-Identifier: GPL-2.0-or-later
/* A function's instructions and source, with the samples and the type of each. */
#include "hist/code-hist.h"
#include "tui/browser.h"
#include "view/phrases.h"
#include "view/type-hist.h"

#define ACCESS_COLUMN 52

static void add_source(struct dt_text *text, const struct source_line *line)
{
	dt_text__add_printable(text, dt_basename(line->path));
	dt_text__printf(text, ":%d  ", line->number);
	dt_text__add_printable(text, source_line__shown(line) ? source_line__shown(line) : "");
}

void row__add_source(struct row *row, struct page *page, const struct profile *profile,
		     struct source_cache *sources)
{
	struct dt_text text = { 0 };
	struct source_line line;

	if (row->style == ROW_SITE && find_own_source(sources, profile, &row->code, &line)) {
		add_source(&text, &line);
		row->text = dt_arena__format(&page->arena, "%s  %s", row->text, text.bytes);
		dt_text__free(&text);
	}
	row->style = row->style == ROW_SITE ? ROW_PLAIN : row->style;
}

struct builder {
	struct page *page;
	const struct profile *profile;
	struct source_cache *sources; /* NULL to leave the source out */
	struct source_line previous;
	const struct type_hist *counts; /* NULL if the function has no samples now */
	struct map_symbol code;
	struct dt_table latencies; /* with --weights */
	u32 event;
};

static struct row *add_line(struct builder *b, const struct dt_disasm_line *line,
			    const struct data_loc_info *query)
{
	struct dt_text text = { 0 }, access = { 0 };
	struct source_line source;
	struct row *row;

	b->code.address = line->address;
	if (b->sources &&
	    find_source(b->sources, b->profile, b->code.dso, line->address, &source) &&
	    (source.path != b->previous.path || source.number != b->previous.number)) {
		DT_SCOPED_TEXT inlined = { 0 };

		add_source(&text, &source);
		add_inlined_chain(&inlined, b->profile, &b->code);
		if (inlined.length)
			dt_text__printf(&text, "  [%s]", inlined.bytes);
		row = page__add(b->page, &b->page->root, &text, (struct tally){ 0 }, 0);
		row->style = ROW_SOURCE;
		row->code = b->code;
		b->previous = source;
	}
	if (b->profile->options->shows_latencies)
		dt_text__printf(
			&text, "%6" PRIu64 "  ",
			latencies__mean(&b->latencies, b->code.symbol, line->address, b->event));
	dt_text__printf(&text, "%6" PRIx64 ":  ", line->address - b->code.symbol->start);
	add_instruction(&text, b->profile, b->code.dso, line->text);
	if (add_access(&access, query)) {
		dt_text__pad(&text, ACCESS_COLUMN);
		dt_text__printf(&text, " # %s", access.bytes);
	}
	dt_text__free(&access);
	row = page__add(b->page, &b->page->root, &text,
			b->counts ?
				type_hist__tally(b->counts, 0, line->address, line->address + 1) :
				(struct tally){ 0 },
			b->counts ? type_hist__count(b->counts, 0, 0, UINT64_MAX).period : 0);
	row->code = b->code;
	return row;
}

struct page *code_page__new(const struct profile *profile, struct source_cache *sources,
			    struct evsel *evsel, struct zoom zoom, const struct map_symbol *code,
			    bool shows_source, struct dt_error *error)
{
	struct builder b = { .profile = profile,
			     .sources = shows_source ? sources : NULL,
			     .previous.path = "",
			     .code = *code,
			     .event = evsel->index };
	bool shows_latencies = profile->options->shows_latencies;
	struct annotation annotation;
	struct row *current = NULL;
	code_hists hists = { 0 };

	if (annotation__build(&annotation, profile, code, error)) {
		code_hists__build(
			&hists, profile,
			&(struct event_group){ .members = &evsel, .count = 1, .zoom = zoom });
		dt_vec_for_each(hist, &hists)
			b.counts = hist->function.symbol == code->symbol ? &hist->counts : b.counts;
		if (shows_latencies)
			b.latencies = profile__latencies(profile);
		b.page = page__new(
			evsel->index,
			shows_latencies ? "Weight  Offset   Instruction" : "Offset   Instruction",
			"%s  in %s, of event '%s'", code->name, code->dso->short_name, evsel->name);
		for (size_t i = 0; i < annotation.listing.lines.count; i++) {
			struct row *row = add_line(&b, &annotation.listing.lines.at[i],
						   &annotation.queries[i]);

			current = row->code.address <= code->address ? row : current;
		}
		page__unfold(b.page, current);
	}
	dt_table__free(&b.latencies);
	code_hists__free(&hists);
	annotation__free(&annotation);
	return b.page;
}
