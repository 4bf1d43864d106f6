// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/code.h"

#include "view/output.h"
#include "view/phrases.h"

static void print_heading(const struct code_view *view, const struct code_hist *hist,
			  const struct event_group *group)
{
	struct dt_text line = { 0 };
	u64 samples = 0;

	for (unsigned int i = 0; i < group->count; i++)
		samples += type_hist__count(&hist->counts, i, 0, UINT64_MAX).samples;
	dt_text__printf(&line, " %-*s|\tSource code & Disassembly of ",
			shown_value__width(view->value) * (int)group->count,
			shown_value__header(view->value));
	dt_text__add_printable(&line, dt_basename(dso__long_name(hist->function.dso)));
	dt_text__add(&line, " for ");
	dt_text__add_printable(&line, group->name);
	dt_text__printf(&line, " (%" PRIu64 " samples, percent: local period)\n", samples);
	fputs(line.bytes, view->file);
	for (size_t i = 0; i < line.length + 7; i++)
		fputc('-', view->file);
	fputc('\n', view->file);
	dt_text__free(&line);
}

static void print_instruction(const struct code_view *view, struct dso *dso,
			      const struct dt_disasm_line *line, const struct data_loc_info *query)
{
	struct dt_text text = { 0 }, access = { 0 };

	add_instruction(&text, view->profile, dso, line->text);
	if (add_access(&access, view->profile, query))
		dt_text__printf(&text, "\t\t# data-type: %s", access.bytes);
	fprintf(view->file, " :   %" PRIx64 ":   %s\n", line->address, dt_text__get(&text));
	dt_text__free(&text);
	dt_text__free(&access);
}

bool code_view__print(struct code_view *view, const struct code_hist *hist,
		      const struct event_group *group, struct dt_error *error)
{
	struct dso *dso = hist->function.dso;
	struct dt_debuginfo *info = dt_engine__debuginfo(view->profile->engine, dso->object);
	int margin = shown_value__width(view->value) * (int)group->count;
	struct source_line source, previous = { 0 };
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

		if (view->shows_source &&
		    source_cache__find(&view->sources,
				       dt_debuginfo__position_of_code(info, line->address),
				       &source) &&
		    source.text &&
		    (source.path != previous.path || source.number != previous.number)) {
			fprintf(view->file, "%*s : %-4d ", margin, "", source.number);
			print_name(view->file, source.text);
			fputc('\n', view->file);
			previous = source;
		}
		for (unsigned int member = 0; member < group->count; member++)
			print_shown_value(
				view->file, view->value,
				type_hist__tally(&hist->counts, member, line->address,
						 line->address + 1),
				type_hist__count(&hist->counts, member, 0, UINT64_MAX).period);
		print_instruction(view, dso, line, &annotation.queries[i]);
	}
	annotation__free(&annotation);
	return ok;
}
