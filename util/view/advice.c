// SPDX-License-Identifier: GPL-2.0-or-later
/* All that this prints is C: the definition, and the rest in comments. */
#include "view/layout.h"

static void print_row(FILE *file, const struct advice *advice, const char *label, double before,
		      double after)
{
	fprintf(file, " *     %-26s %8.*f", label, before == (double)(u64)before ? 0 : 2, before);
	if (advice->verdict == ADVICE_REORDER)
		fprintf(file, " %8.*f", after == (double)(u64)after ? 0 : 2, after);
	fputc('\n', file);
}

static void print_figures(FILE *file, const struct advice *advice)
{
	const struct figures *before = &advice->before, *after = &advice->after;

	fprintf(file, " *\n *     %-26s %s\n", "",
		advice->verdict == ADVICE_REORDER ? "  before    after" : "     now");
	print_row(file, advice, "size in bytes", (double)before->size, (double)after->size);
	print_row(file, advice, "hot cache lines", before->hot_lines, after->hot_lines);
	print_row(file, advice, "lines that a use touches", before->lines_per_use,
		  after->lines_per_use);
	if (before->clashes)
		print_row(file, advice, "pairs that need parting", before->clashes, after->clashes);
	fputs(" *     A use is one loop, or the rest of one function. Lines are per object.\n",
	      file);
	if (before->clashes)
		fputs(" *     A pair needs parting if one member is written, and slows down the other's readers.\n",
		      file);
	if (advice->warnings.count || advice->notes.count)
		fputs(" *\n", file);
}

void layout_view__print_advice(struct layout_view *view, const struct type_usage *type,
			       const struct advice *advice)
{
	FILE *file = view->file;

	fputs("/*\n * ", file);
	layout_view__print_title(view, type);
	fputc('\n', file);
	print_paragraph(file, "", advice->summary);
	if (advice->verdict == ADVICE_REORDER || advice->before.hot_lines > 0)
		print_figures(file, advice);
	layout_view__print_objects(view, type, "");
	layout_view__print_remedy(view, type, "", "");
	dt_vec_for_each(warning, &advice->warnings)
		print_paragraph(file, "Warning: ", *warning);
	dt_vec_for_each(note, &advice->notes)
		print_paragraph(file, "", *note);
	fprintf(file, " */\n%s\n", dt_text__get(&advice->code));
}
