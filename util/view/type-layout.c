// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/type-layout.h"

#include "view/output.h"

#define INDENT 4
#define PLACE_WIDTH 24 /* the offset and size columns */

void print_shown_value(FILE *file, enum shown_value value, struct tally tally, u64 total_period)
{
	if (value == SHOW_PERCENT)
		fprintf(file, " %7.2f", percent_of(tally.period, total_period));
	else
		fprintf(file, " %*" PRIu64, shown_value__width(value) - 1,
			value == SHOW_PERIOD ? tally.period : tally.samples);
}

static struct tally total_of(const struct type_layout *layout, unsigned int event)
{
	return layout->count(layout->context, event, 0, UINT64_MAX);
}

static void print_heading(FILE *file, const struct type_layout *layout)
{
	u64 samples = 0;

	for (unsigned int i = 0; i < layout->nr_events; i++)
		samples += total_of(layout, i).samples;
	fputs("Annotate type: '", file);
	print_name(file, layout->type_name);
	fputs("' in ", file);
	print_name(file, layout->object_name);
	fprintf(file, " (%" PRIu64 " samples):\n", samples);
	for (unsigned int i = 0; layout->event_names && i < layout->nr_events; i++) {
		fprintf(file, " event[%u] = ", i);
		print_name(file, layout->event_names[i]);
		fputc('\n', file);
	}
	fputs("============================================================================\n",
	      file);
	fprintf(file, "%*s %10s %10s  %s\n",
		shown_value__width(layout->value) * (int)layout->nr_events,
		shown_value__header(layout->value), "offset", "size", "field");
}

void print_type_layout(FILE *file, const struct type_layout *layout)
{
	int margin = shown_value__width(layout->value) * (int)layout->nr_events + PLACE_WIDTH;

	print_heading(file, layout);
	dt_vec_for_each(line, &layout->outline->lines) {
		unsigned int next_depth =
			line == dt_vec__last(&layout->outline->lines) ? 0 : line[1].depth;
		u64 end = dt_outline_line__end(line);

		for (unsigned int i = 0; i < layout->nr_events; i++)
			print_shown_value(file, layout->value,
					  layout->count(layout->context, i, line->offset, end),
					  total_of(layout, i).period);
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
}

/* perf's own test looks for that. */
void add_type_in_code(struct dt_text *text, struct dt_type *type)
{
	const char *name = dt_type__name(type), *own = NULL;

	if (dt_type__language(type) == &dt_language_rust && dt_starts_with(name, "struct "))
		own = memrchr(name, ':', strcspn(name, "<([&*{"));
	dt_text__add(text, own ? "struct " : "");
	dt_text__add_printable(text, own ? own + 1 : name);
}
