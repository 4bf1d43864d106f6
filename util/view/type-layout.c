// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/type-layout.h"

#include "types/outline.h"
#include "view/output.h"

#define INDENT 4
#define PLACE_WIDTH 24 /* the offset and size columns */

void print_shown_value(FILE *file, enum shown_value value, struct stat_entry stat, u64 total_period)
{
	if (value == SHOW_PERCENT)
		fprintf(file, " %7.2f", percent_of(stat.period, total_period));
	else
		fprintf(file, " %*" PRIu64, shown_value__width(value) - 1,
			value == SHOW_PERIOD ? stat.period : stat.samples);
}

static void print_heading(FILE *file, const struct type_hist *hist, const struct event_group *group,
			  enum shown_value value)
{
	u64 samples = 0;

	for (unsigned int i = 0; i < group->count; i++)
		samples += type_hist__count(hist, i, 0, UINT64_MAX).samples;
	fputs("Annotate type: '", file);
	print_name(file, hist->data_type->name);
	fputs("' in ", file);
	print_name(file, hist->dso->path);
	fprintf(file, " (%" PRIu64 " samples):\n", samples);
	for (unsigned int i = 0; group->name != group->members[0]->name && i < group->count; i++) {
		fprintf(file, " event[%u] = ", i);
		print_name(file, group->members[i]->name);
		fputc('\n', file);
	}
	fputs("============================================================================\n",
	      file);
	fprintf(file, "%*s %10s %10s  %s\n", shown_value__width(value) * (int)group->count,
		shown_value__header(value), "offset", "size", "field");
}

void print_type_layout(FILE *file, const struct type_hist *hist, const struct event_group *group,
		       enum shown_value value)
{
	int margin = shown_value__width(value) * (int)group->count + PLACE_WIDTH;
	struct dt_outline outline = { 0 };

	print_heading(file, hist, group, value);
	dt_type__outline(hist->data_type->type, &outline);
	dt_vec_for_each(line, &outline.lines) {
		unsigned int next_depth = line == dt_vec__last(&outline.lines) ? 0 : line[1].depth;

		for (unsigned int i = 0; i < group->count; i++)
			print_shown_value(file, value,
					  type_hist__count(hist, i, line->offset,
							   line->is_open ?
								   UINT64_MAX :
								   line->offset + line->size),
					  type_hist__count(hist, i, 0, UINT64_MAX).period);
		fprintf(file, " %#10" PRIx64 " %#10" PRIx64 "  %*s", line->offset, line->size,
			(int)line->depth * INDENT, "");
		print_name(file, line->type_name);
		fputc('\t', file);
		print_name(file, line->name ? line->name : "");
		fputs(next_depth > line->depth ? " {\n" : ";\n", file);
		for (unsigned int depth = line->depth; depth > next_depth; depth--)
			fprintf(file, "%*s};\n", margin + (int)(depth - 1) * INDENT, "");
	}
	fputc('\n', file);
	dt_outline__free(&outline);
}
