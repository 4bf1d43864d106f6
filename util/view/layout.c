// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/layout.h"

#include "layout/listing.h"
#include "view/diagnosis.h"
#include "view/objects.h"
#include "view/phrases.h"

#define MIN_CURE_PERCENT 2.0

#define COMMENT_WIDTH 92
#define MIN_WIDTH 32
#define MAX_WIDTH 56
/* Without -v: the fields and the places in the code that are named. */
#define MIN_FIELD_PERCENT 1.0
#define MAX_LINES_SHOWN 3

struct printer {
	struct layout_view *view;
	struct listing listing;
	int width; /* of the declarations */
	u64 line;
};

void print_in_comment(FILE *file, const char *text)
{
	DT_SCOPED_TEXT printable = { 0 };

	dt_text__add_printable(&printable, text);
	for (const char *at = dt_text__get(&printable); *at; at++)
		fprintf(file, dt_starts_with(at, "*/") || dt_starts_with(at, "/*") ? "%c " : "%c",
			*at);
}

void print_paragraph(FILE *file, const char *label, const char *sentences)
{
	DT_SCOPED char *text = dt_format("%s%s", label, sentences);

	for (char *line = text, *next; *line; line = next) {
		char *space =
			strlen(line) > COMMENT_WIDTH ? memrchr(line, ' ', COMMENT_WIDTH) : NULL;

		next = space ? space + 1 : line + strlen(line);
		if (space)
			*space = 0;
		fputs(line == text ? " * " : " *   ", file);
		print_in_comment(file, line);
		fputc('\n', file);
	}
}

bool layout_view__print_objects(const struct layout_view *view, const struct type_usage *type,
				const char *before)
{
	const struct objects *objects = object_counts__of(&view->review->object_counts, type);
	DT_SCOPED_TEXT text = { 0 };

	if (!objects)
		return false;
	add_objects(&text, objects, &view->review->seen.usage, true);
	fputs(before, view->file);
	print_paragraph(view->file, "", text.bytes);
	return true;
}

void layout_view__print_cure(struct layout_view *view, const struct type_usage *type,
			     const char *before, const char *after)
{
	const struct review *review = view->review;
	DT_SCOPED_TEXT text = { 0 };
	struct source_line line;

	for (size_t i = 0; i < review->cures.count && !text.length &&
			   diagnosis__percent(&review->cures.at[i].diagnosis) >= MIN_CURE_PERCENT;
	     i++) {
		const struct cure *cure = &review->cures.at[i];

		if (!cure->kind || cure->diagnosis.type != type)
			continue;
		add_title(&text, &cure->diagnosis);
		dt_text__add(&text, " on ");
		dt_text__add_printable(&text, cure->diagnosis.paths.at->path->name);
		if (find_own_source(&view->sources, review->seen.usage.profile,
				    diagnosis__code(&cure->diagnosis).code, &line)) {
			dt_text__add(&text, " at ");
			dt_text__add_printable(&text, dt_basename(line.path));
			dt_text__printf(&text, ":%d", line.number);
		}
		dt_text__printf(&text, ": %s", cure->words.bytes);
		fputs(before, view->file);
		print_paragraph(view->file, "", text.bytes);
		fputs(after, view->file);
	}
}

void layout_view__print_title(const struct layout_view *view, const struct type_usage *type)
{
	print_in_comment(view->file, type->name);
	fputs(" in ", view->file);
	print_in_comment(view->file, type->dso->path);
	fprintf(view->file, ": %.2f%%%s, %" PRIu64 " samples",
		usage__percent(&view->review->seen.usage, type->sum),
		view->review->seen.usage.weighing.metric == METRIC_LATENCY ? " of the latency" : "",
		type->sum.samples);
}

static void print_numbers(const struct printer *p, u64 offset, u64 size, struct sample_sum sum)
{
	FILE *file = p->view->file;

	fprintf(file, "%6" PRIu64 " %6" PRIu64, offset, size);
	if (sum.samples)
		fprintf(file, " %8" PRIu64 " %8" PRIu64 " %6.2f%% */\n", sample_sum__reads(sum),
			sum.writes,
			p->listing.type->sum.weight ?
				100 * sample_sum__weight(sum) /
					sample_sum__weight(p->listing.type->sum) :
				0);
	else
		fprintf(file, " %25s */\n", "");
}

static void print_boundary(struct printer *p, u64 offset)
{
	u64 size = p->view->review->seen.usage.line_size, line = offset / size;
	FILE *file = p->view->file;
	struct sample_sum sum;

	if (line == p->line)
		return;
	p->line = line;
	sum = type_usage__sum(p->listing.type, line * size, (line + 1) * size);
	fprintf(file, "\t/* --- cache line %" PRIu64 ", from byte %" PRIu64, line, line * size);
	if (offset % size)
		fprintf(file, " (%" PRIu64 " bytes ago)", offset % size);
	if (sum.samples)
		fprintf(file, ": %" PRIu64 " reads, %" PRIu64 " writes", sample_sum__reads(sum),
			sum.writes);
	fputs(" --- */\n", file);
}

static void print_gap(FILE *file, u64 bits, const char *what)
{
	if (bits)
		fprintf(file, "\t/* XXX %" PRIu64 "-%s %s */\n", bits % 8 ? bits : bits / 8,
			bits % 8 ? "bit" : "byte", what);
}

/* The sampled fields inside a member, or in none. */
static void print_inner_fields(struct printer *p, const struct listed_member *listed)
{
	const char *own = listed ? listed->member->member->name : NULL;

	dt_vec_for_each(each, &p->listing.type->fields) {
		const struct field_usage *field = *each;
		DT_SCOPED_TEXT name = { 0 };

		if (listing__member_of(&p->listing, field) != listed ||
		    (own && field->name && dt_starts_with(field->name, own) &&
		     !strchr(field->name, '.') &&
		     (listed->member->member->bits || listed->sum.samples == field->sum.samples)))
			continue;
		dt_text__add_printable(&name, field->name ? field->name : "(no field)");
		fputs("\t/*   ", p->view->file);
		print_in_comment(p->view->file, dt_text__get(&name));
		fprintf(p->view->file, "%*s", DT_MAX(p->width - 1 - (int)name.length, 1), "");
		print_numbers(p, field->span.offset, field->span.size, field->sum);
	}
}

static void print_members(struct printer *p)
{
	const struct listing *listing = &p->listing;
	FILE *file = p->view->file;

	dt_vec_for_each(listed, &listing->members)
		p->width = DT_MAX(p->width, (int)DT_MIN(strlen(listed->declaration), MAX_WIDTH));
	fprintf(file, "%s\n\t%*s /* offset   size    reads   writes   share */\n", listing->opening,
		p->width, "");
	dt_vec_for_each(listed, &listing->members) {
		print_boundary(p, listed->offset);
		fprintf(file, "\t%-*s /* ", p->width, listed->declaration);
		print_numbers(p, listed->offset, listed->size, listed->sum);
		print_inner_fields(p, listed);
		print_gap(file, listed->hole_bits, "hole");
	}
	print_gap(file, listing->padding * 8, "padding");
	print_inner_fields(p, NULL);
	fprintf(file,
		"%s\n/* size: %" PRIu64 ", alignment: %" PRIu64
		", members: %zu, cache lines: %" PRIu64 " (%" PRIu64 " sampled), holes: %" PRIu64
		" (%" PRIu64 " bytes), padding: %" PRIu64 " */\n",
		listing->closing, listing->abi.size, listing->abi.alignment, listing->members.count,
		listing->nr_lines, listing->nr_sampled_lines, listing->nr_holes,
		listing->hole_bits / 8, listing->padding);
}

static void print_line(struct layout_view *view, const struct site *site)
{
	const struct map_symbol *code = &site->location->blamed;
	FILE *file = view->file;
	struct source_line source;

	if (!find_site_source(&view->sources, view->review->seen.usage.profile, site, &source))
		source = (struct source_line){ 0 };
	fprintf(file, " * %8" PRIu64 " %8" PRIu64 "    ", sample_sum__reads(site->sum),
		site->sum.writes);
	print_in_comment(file, code->name ? code->name : "[unknown]");
	if (source.path) {
		fputs("  ", file);
		print_in_comment(file, dt_basename(source.path));
		fprintf(file, ":%d", source.number);
	}
	if (source_line__shown(&source)) {
		fputs("  ", file);
		print_in_comment(file, source_line__shown(&source));
	}
	fputc('\n', file);
}

static int compare_weights(const void *left, const void *right)
{
	const struct field_usage *a = *(struct field_usage *const *)left,
				 *b = *(struct field_usage *const *)right;

	return a->sum.weight != b->sum.weight ? DT_COMPARE(b->sum.weight, a->sum.weight) :
						DT_COMPARE(a->span.offset, b->span.offset);
}

static void print_users(struct layout_view *view, const struct type_usage *type)
{
	bool is_verbose = view->review->seen.usage.profile->options->is_verbose;
	DT_SCOPED DT_VEC(struct field_usage *) fields = { 0 };

	dt_vec_for_each(field, &type->fields) {
		if (is_verbose || 100 * sample_sum__weight((*field)->sum) >=
					  MIN_FIELD_PERCENT * sample_sum__weight(type->sum))
			dt_vec__add(&fields, *field);
	}
	dt_vec__sort(&fields, compare_weights);
	fputs("/*\n *    reads   writes  field, and the code that touches it most\n", view->file);
	dt_vec_for_each(field, &fields) {
		DT_SCOPED site_list lines =
			field_usage__by_line(*field, view->review->seen.usage.profile);

		fprintf(view->file, " * %8" PRIu64 " %8" PRIu64 "  ",
			sample_sum__reads((*field)->sum), (*field)->sum.writes);
		print_in_comment(view->file, (*field)->name ? (*field)->name : "(no field)");
		fprintf(view->file, " +%" PRIu64 "\n", (*field)->span.offset);
		for (size_t i = 0; i < lines.count && (is_verbose || i < MAX_LINES_SHOWN); i++)
			print_line(view, &lines.at[i]);
	}
	fputs(" */\n", view->file);
}

void layout_view__print_listing(struct layout_view *view, const struct type_usage *type)
{
	struct printer p = { .view = view, .width = MIN_WIDTH, .line = UINT64_MAX };

	listing__build(&p.listing, type, view->review->seen.usage.line_size);
	fputs("/* ", view->file);
	layout_view__print_title(view, type);
	if (type->origin) {
		fputc('\n', view->file);
		print_paragraph(view->file, "", type->origin);
	}
	fputs(" */\n", view->file);
	if (p.listing.opening)
		print_members(&p);
	if (layout_view__print_objects(view, type, "/*\n"))
		fputs(" */\n", view->file);
	layout_view__print_cure(view, type, "/*\n", " */\n");
	print_users(view, type);
	fputc('\n', view->file);
	listing__free(&p.listing);
}
