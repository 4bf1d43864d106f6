// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/code.h"

#include "view/output.h"
#include "view/phrases.h"

#define BYTES_WIDTH 24
#define WEIGHT_WIDTH 8

static int margin_of(const struct code_view *view, const struct event_group *group)
{
	return (shown_value__width(view->value) + (view->latencies ? WEIGHT_WIDTH : 0)) *
	       (int)group->count;
}

static const char *shown_path(const struct code_view *view, const char *path)
{
	return view->profile->options->shows_full_paths ? path : dt_basename(path);
}

static void print_heading(const struct code_view *view, const struct code_hist *hist,
			  const struct event_group *group)
{
	DT_SCOPED char *title = dt_format("%s%s", shown_value__header(view->value),
					  view->latencies ? " Weight" : "");
	DT_SCOPED_TEXT line = { 0 };
	u64 samples = 0;

	for (unsigned int i = 0; i < group->count; i++)
		samples += type_hist__count(&hist->counts, i, 0, UINT64_MAX).samples;
	dt_text__printf(&line, " %-*s|\tSource code & Disassembly of ", margin_of(view, group),
			title);
	dt_text__add_printable(&line, shown_path(view, dso__long_name(hist->function.dso)));
	dt_text__add(&line, " for ");
	dt_text__add_printable(&line, group->name);
	dt_text__printf(&line, " (%" PRIu64 " samples, percent: %s %s)\n", samples,
			view->options.is_global ? "global" : "local",
			view->options.counts_hits ? "hits" : "period");
	fputs(line.bytes, view->file);
	for (size_t i = 0; i < line.length + 7; i++)
		fputc('-', view->file);
	fputc('\n', view->file);
}

/* Returns whether it has samples. */
static bool print_values(const struct code_view *view, const struct code_hist *hist,
			 const struct event_group *group, u64 address)
{
	bool has_samples = false;

	for (unsigned int member = 0; member < group->count; member++) {
		const struct evsel *evsel = group->members[member];
		struct tally tally = type_hist__tally(&hist->counts, member, address, address + 1),
			     whole = view->options.is_global ?
					     (struct tally){ evsel->nr_samples,
							     evsel->total_period } :
					     type_hist__tally(&hist->counts, member, 0, UINT64_MAX);

		if (view->options.counts_hits && view->value == SHOW_PERCENT) {
			tally.period = tally.samples;
			whole.period = whole.samples;
		}
		print_shown_value(view->file, view->value, tally, whole.period);
		if (view->latencies)
			fprintf(view->file, "%*" PRIu64, WEIGHT_WIDTH,
				latencies__mean(view->latencies, hist->function.symbol, address,
						evsel->index));
		has_samples |= tally.samples;
	}
	return has_samples;
}

static void add_bytes(struct dt_text *text, const struct dso *dso, u64 address, u64 end)
{
	struct dt_cursor bytes = dt_object__bytes(dso->object, address);

	for (; address < end && dt_cursor__left(&bytes); address++)
		dt_text__printf(text, "%02x ", dt_cursor__u8(&bytes));
	dt_text__pad(text, BYTES_WIDTH);
}

/* `source` is NULL unless its line is to be named. */
static void print_instruction(const struct code_view *view, const struct map_symbol *function,
			      const struct annotation *annotation, size_t index,
			      const struct source_line *source)
{
	const struct dt_disasm_line *line = &annotation->listing.lines.at[index];
	DT_SCOPED_TEXT text = { 0 }, access = { 0 };

	if (view->options.shows_bytes)
		add_bytes(&text, function->dso, line->address,
			  index + 1 < annotation->listing.lines.count ? line[1].address :
									function->symbol->end);
	add_instruction(&text, view->profile, function->dso, line->text);
	if (add_access(&access, &annotation->queries[index]))
		dt_text__printf(&text, "\t\t# data-type: %s", access.bytes);
	if (source) {
		dt_text__add(&text, " // ");
		dt_text__add_printable(&text, shown_path(view, source->path));
		dt_text__printf(&text, ":%d", source->number);
	}
	fprintf(view->file, " :   %" PRIx64 ":   %s\n", line->address, dt_text__get(&text));
}

bool code_view__print(struct code_view *view, const struct code_hist *hist,
		      const struct event_group *group, struct dt_error *error)
{
	struct dso *dso = hist->function.dso;
	struct dt_debuginfo *info =
		dt_engine__debuginfo(view->profile->resolver->engine, dso->object);
	int margin = margin_of(view, group);
	struct source_line source, previous = { .path = "" };
	struct annotation annotation;
	bool ok = annotation__build(&annotation, view->profile, &hist->function, error);

	if (ok) {
		print_heading(view, hist, group);
		fprintf(view->file, "%*s :\n%*s :      %016" PRIx64 " <", margin, "", margin, "",
			hist->function.symbol->start);
		print_name(view->file, hist->function.name);
		fputs(">:\n", view->file);
	}
	for (size_t i = 0; ok && i < annotation.listing.lines.count; i++) {
		const struct dt_disasm_line *line = &annotation.listing.lines.at[i];
		bool has_line =
			(view->shows_source || view->options.shows_lines) &&
			source_cache__find(&view->sources, view->profile->options, dso->object,
					   dt_debuginfo__position_of_code(info, line->address),
					   &source);

		if (view->shows_source && has_line && source_line__shown(&source) &&
		    (source.path != previous.path || source.number != previous.number)) {
			fprintf(view->file, "%*s : %-4d ", margin, "", source.number);
			print_name(view->file, source_line__shown(&source));
			fputc('\n', view->file);
			previous = source;
		}
		has_line &= print_values(view, hist, group, line->address);
		print_instruction(view, &hist->function, &annotation, i,
				  has_line && view->options.shows_lines ? &source : NULL);
	}
	annotation__free(&annotation);
	return ok;
}
