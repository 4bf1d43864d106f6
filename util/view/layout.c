// SPDX-License-Identifier: GPL-2.0-or-later
#include "view/layout.h"

#include "layout/listing.h"
#include "view/findings.h"
#include "view/output.h"
#include "view/phrases.h"
#include "view/troubles.h"

#define COMMENT_WIDTH 92
#define LEAST_WIDTH 32
#define MOST_WIDTH 56
/* Without -v: the fields and the places in the code that are named. */
#define LEAST_FIELD_PERCENT 1.0
#define MOST_PLACES 3

struct printer {
	struct layout_view *view;
	struct listing listing;
	int width; /* of the declarations */
	u64 line;
};

void print_in_comment(FILE *file, const char *text)
{
	struct dt_text printable = { 0 };

	dt_text__add_printable(&printable, text);
	for (const char *at = dt_text__get(&printable); *at; at++)
		fprintf(file, dt_starts_with(at, "*/") || dt_starts_with(at, "/*") ? "%c " : "%c",
			*at);
	dt_text__free(&printable);
}

void print_paragraph(FILE *file, const char *label, const char *sentences)
{
	char *text = dt_format("%s%s", label, sentences);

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
	free(text);
}

bool layout_view__print_objects(const struct layout_view *view, const struct type_usage *type,
				const char *before)
{
	const struct objects *objects = object_census__of(&view->review->census, type);
	struct dt_text text = { 0 };

	if (!objects)
		return false;
	add_objects(&text, objects, &view->review->usage, true);
	fputs(before, view->file);
	print_paragraph(view->file, "", text.bytes);
	dt_text__free(&text);
	return true;
}

void layout_view__print_remedy(struct layout_view *view, const struct type_usage *type,
			       const char *before, const char *after)
{
	const struct review *review = view->review;
	struct dt_text text = { 0 };
	struct source_line line;

	for (size_t i = 0;
	     i < review->paths.all.count && !text.length &&
	     usage__percent(&review->usage, review->paths.all.at[i].heat) >= LEAST_REMEDY_PERCENT;
	     i++) {
		const struct path_usage *path = &review->paths.all.at[i];
		struct diagnosis diagnosis = path_usage__struct(path, &review->usage) == type ?
						     review__diagnose(review, path) :
						     (struct diagnosis){ 0 };

		if (!diagnosis.remedy)
			continue;
		dt_text__add_printable(&text, path->path->name);
		if (find_own_source(&view->sources, review->usage.profile,
				    path_site__code(diagnosis.site), &line)) {
			dt_text__add(&text, " at ");
			dt_text__add_printable(&text, dt_basename(line.path));
			dt_text__printf(&text, ":%d", line.number);
		}
		dt_text__add(&text, ": ");
		add_remedy(&text, &diagnosis);
		fputs(before, view->file);
		print_paragraph(view->file, "", text.bytes);
		fputs(after, view->file);
	}
	dt_text__free(&text);
}

void layout_view__print_title(const struct layout_view *view, const struct type_usage *type)
{
	print_in_comment(view->file, type->name);
	fputs(" in ", view->file);
	print_in_comment(view->file, type->dso->path);
	fprintf(view->file, ": %.2f%%%s, %" PRIu64 " samples",
		usage__percent(&view->review->usage, type->heat),
		view->review->usage.weighing.metric == METRIC_LATENCY ? " of the latency" : "",
		type->heat.samples);
}

static void print_numbers(const struct printer *p, u64 offset, u64 size, struct heat heat)
{
	FILE *file = p->view->file;

	fprintf(file, "%6" PRIu64 " %6" PRIu64, offset, size);
	if (heat.samples)
		fprintf(file, " %8" PRIu64 " %8" PRIu64 " %6.2f%% */\n", heat__reads(heat),
			heat.writes,
			p->listing.type->heat.weight ?
				100 * heat__weight(heat) / heat__weight(p->listing.type->heat) :
				0);
	else
		fprintf(file, " %25s */\n", "");
}

static void print_boundary(struct printer *p, u64 offset)
{
	u64 size = p->view->review->usage.line_size, line = offset / size;
	FILE *file = p->view->file;
	struct heat heat;

	if (line == p->line)
		return;
	p->line = line;
	heat = type_usage__heat(p->listing.type, line * size, (line + 1) * size);
	fprintf(file, "\t/* --- cache line %" PRIu64 ", from byte %" PRIu64, line, line * size);
	if (offset % size)
		fprintf(file, " (%" PRIu64 " bytes ago)", offset % size);
	if (heat.samples)
		fprintf(file, ": %" PRIu64 " reads, %" PRIu64 " writes", heat__reads(heat),
			heat.writes);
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
		struct dt_text name = { 0 };

		if (listing__member_of(&p->listing, field) != listed ||
		    (own && field->name && dt_starts_with(field->name, own) &&
		     !strchr(field->name, '.') &&
		     (listed->member->member->bits || listed->heat.samples == field->heat.samples)))
			continue;
		dt_text__add_printable(&name, field->name ? field->name : "(no field)");
		fputs("\t/*   ", p->view->file);
		print_in_comment(p->view->file, dt_text__get(&name));
		fprintf(p->view->file, "%*s", DT_MAX(p->width - 1 - (int)name.length, 1), "");
		print_numbers(p, field->place.offset, field->place.size, field->heat);
		dt_text__free(&name);
	}
}

static void print_members(struct printer *p)
{
	const struct listing *listing = &p->listing;
	FILE *file = p->view->file;

	dt_vec_for_each(listed, &listing->members)
		p->width = DT_MAX(p->width, (int)DT_MIN(strlen(listed->declaration), MOST_WIDTH));
	fprintf(file, "%s\n\t%*s /* offset   size    reads   writes   share */\n", listing->opening,
		p->width, "");
	dt_vec_for_each(listed, &listing->members) {
		print_boundary(p, listed->offset);
		fprintf(file, "\t%-*s /* ", p->width, listed->declaration);
		print_numbers(p, listed->offset, listed->size, listed->heat);
		print_inner_fields(p, listed);
		print_gap(file, listed->hole_bits, "hole");
	}
	print_gap(file, listing->padding * 8, "padding");
	print_inner_fields(p, NULL);
	fprintf(file,
		"%s\n/* size: %" PRIu64 ", alignment: %" PRIu64
		", members: %zu, cache lines: %" PRIu64 " (%" PRIu64 " sampled), holes: %" PRIu64
		" (%" PRIu64 " bytes), padding: %" PRIu64 " */\n",
		listing->closing, listing->shape.size, listing->shape.alignment,
		listing->members.count, listing->nr_lines, listing->nr_sampled_lines,
		listing->nr_holes, listing->hole_bits / 8, listing->padding);
}

/* The instructions of one source line of one function. */
struct code_place {
	const struct map_symbol *code;
	struct source_line source;
	struct heat heat;
};

typedef DT_VEC(struct code_place) code_places;

static int compare_places(const void *left, const void *right)
{
	const struct code_place *a = left, *b = right;

	return a->heat.weight != b->heat.weight ? DT_COMPARE(b->heat.weight, a->heat.weight) :
						  DT_COMPARE(a->code->address, b->code->address);
}

static void add_place(struct layout_view *view, code_places *places, const struct site *site)
{
	struct code_place added = { .code = &site->location->blamed, .heat = site->heat };

	if (!find_source(&view->sources, view->review->usage.profile, added.code->dso,
			 added.code->address, &added.source))
		added.source = (struct source_line){ 0 };
	dt_vec_for_each(place, places) {
		if (place->code->symbol == added.code->symbol &&
		    place->source.path == added.source.path &&
		    place->source.number == added.source.number) {
			heat__add(&place->heat, site->heat);
			return;
		}
	}
	dt_vec__add(places, added);
}

static void print_place(FILE *file, const struct code_place *place)
{
	fprintf(file, " * %8" PRIu64 " %8" PRIu64 "    ", heat__reads(place->heat),
		place->heat.writes);
	print_in_comment(file, place->code->name ? place->code->name : "[unknown]");
	if (place->source.path) {
		fputs("  ", file);
		print_in_comment(file, dt_basename(place->source.path));
		fprintf(file, ":%d", place->source.number);
	}
	if (source_line__shown(&place->source)) {
		fputs("  ", file);
		print_in_comment(file, source_line__shown(&place->source));
	}
	fputc('\n', file);
}

static int compare_weights(const void *left, const void *right)
{
	const struct field_usage *a = *(struct field_usage *const *)left,
				 *b = *(struct field_usage *const *)right;

	return a->heat.weight != b->heat.weight ? DT_COMPARE(b->heat.weight, a->heat.weight) :
						  DT_COMPARE(a->place.offset, b->place.offset);
}

static void print_users(struct layout_view *view, const struct type_usage *type)
{
	bool is_verbose = view->review->usage.profile->options->is_verbose;
	DT_VEC(struct field_usage *) fields = { 0 };

	dt_vec_for_each(field, &type->fields) {
		if (is_verbose || 100 * heat__weight((*field)->heat) >=
					  LEAST_FIELD_PERCENT * heat__weight(type->heat))
			dt_vec__add(&fields, *field);
	}
	dt_vec__sort(&fields, compare_weights);
	fputs("/*\n *    reads   writes  field, and the code that touches it most\n", view->file);
	dt_vec_for_each(field, &fields) {
		code_places places = { 0 };

		fprintf(view->file, " * %8" PRIu64 " %8" PRIu64 "  ", heat__reads((*field)->heat),
			(*field)->heat.writes);
		print_in_comment(view->file, (*field)->name ? (*field)->name : "(no field)");
		fprintf(view->file, " +%" PRIu64 "\n", (*field)->place.offset);
		dt_vec_for_each(site, &(*field)->sites)
			add_place(view, &places, site);
		dt_vec__sort(&places, compare_places);
		for (size_t i = 0; i < places.count && (is_verbose || i < MOST_PLACES); i++)
			print_place(view->file, &places.at[i]);
		dt_vec__free(&places);
	}
	fputs(" */\n", view->file);
	dt_vec__free(&fields);
}

void layout_view__print_listing(struct layout_view *view, const struct type_usage *type)
{
	struct printer p = { .view = view, .width = LEAST_WIDTH, .line = UINT64_MAX };

	listing__build(&p.listing, type, view->review->usage.line_size);
	fputs("/* ", view->file);
	layout_view__print_title(view, type);
	fputs(" */\n", view->file);
	if (p.listing.opening)
		print_members(&p);
	if (layout_view__print_objects(view, type, "/*\n"))
		fputs(" */\n", view->file);
	layout_view__print_remedy(view, type, "/*\n", " */\n");
	print_users(view, type);
	fputc('\n', view->file);
	listing__free(&p.listing);
}
