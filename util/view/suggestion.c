// SPDX-License-Identifier: GPL-2.0-or-later
/* All that this prints is source: the definition, and the rest in comments. */
#include "view/layout.h"

#include <math.h>

static int decimals(double figure)
{
	return fabs(figure - round(figure)) < 1e-9 ? 0 : 2;
}

static void print_row(FILE *file, const struct suggestion *suggestion, const char *label,
		      double before, double after)
{
	fprintf(file, " *     %-43s %8.*f", label, decimals(before), before);
	if (suggestion->verdict == SUGGESTION_REORDER)
		fprintf(file, " %8.*f", decimals(after), after);
	fputc('\n', file);
}

static void print_cost(FILE *file, const struct suggestion *suggestion)
{
	const struct layout_cost *before = &suggestion->before, *after = &suggestion->after;

	fprintf(file, " *\n *     %-43s %s\n", "",
		suggestion->verdict == SUGGESTION_REORDER ? "  before    after" : "     now");
	print_row(file, suggestion, "size in bytes", (double)before->size, (double)after->size);
	print_row(file, suggestion, "hot cache lines", before->hot_lines, after->hot_lines);
	print_row(file, suggestion, "cache lines that a loop or function touches",
		  before->lines_per_use, after->lines_per_use);
	if (before->clashes)
		print_row(file, suggestion, "pairs of members in false sharing", before->clashes,
			  after->clashes);
	if (suggestion->warnings.count || suggestion->notes.count)
		fputs(" *\n", file);
}

void layout_view__print_suggestion(struct layout_view *view, const struct type_usage *type,
				   const struct suggestion *suggestion)
{
	FILE *file = view->file;

	fputs("/*\n * ", file);
	layout_view__print_title(view, type);
	fputc('\n', file);
	if (type->origin)
		print_paragraph(file, "", type->origin);
	print_paragraph(file, "", suggestion->summary);
	if (suggestion->verdict == SUGGESTION_REORDER || suggestion->before.hot_lines > 0)
		print_cost(file, suggestion);
	layout_view__print_objects(view, type, "");
	layout_view__print_cure(view, type, "", "");
	dt_vec_for_each(warning, &suggestion->warnings)
		print_paragraph(file, "Warning: ", *warning);
	dt_vec_for_each(note, &suggestion->notes)
		print_paragraph(file, "", *note);
	fprintf(file, " */\n%s\n", dt_text__get(&suggestion->code));
}
