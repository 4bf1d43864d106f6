// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns the sums of a type back into offsets, in the layout that one recording has. */
#include "merge/layout.h"

#define MAX_MISSING_NAMES 5

struct putter {
	const struct merged_type *merged;
	struct usage *usage;
	struct type_usage *type;
	double scale; /* which makes a share of all recordings that share of this one */
	struct dt_text missing;
	size_t nr_missing;
	u64 missing_samples;
};

static void note_missing(struct putter *p, const struct merged_field *field)
{
	p->missing_samples += field->sum.samples;
	if (p->nr_missing++ > MAX_MISSING_NAMES)
		return;
	dt_text__add(&p->missing, p->missing.length ? ", " : "");
	dt_text__add_printable(&p->missing, p->nr_missing > MAX_MISSING_NAMES ? "and more" :
					    field->name			      ? field->name :
										"(no field)");
}

/* The recording's own fields stay where they are, since its findings refer to them. */
static struct field_usage *find_field(struct putter *p, const struct merged_field *merged)
{
	struct dt_answer place = { .type = p->type->type, .field = merged->name };
	DT_SCOPED_TEXT name = { 0 };
	struct field_usage *field;
	struct field_span span;

	if (!member_ref__find(&merged->place, place.type, &place.offset))
		return NULL;
	field_span__find(&span, &place, NULL, &name);
	dt_vec_for_each(own, &p->type->fields) {
		if ((*own)->span.offset == span.offset &&
		    !strcmp((*own)->name ? (*own)->name : "", dt_text__get(&name)))
			return *own;
	}
	/* Bytes that are in no member may be in one here. */
	if (!merged->name != !name.length)
		return NULL;
	span.size = merged->name ? span.size : merged->size;
	field = dt_arena__alloc(&p->usage->arena, 1, sizeof(*field));
	*field = (struct field_usage){
		p->type, span,
		.name = name.length ? dt_arena__strndup(&p->usage->arena, name.bytes, SIZE_MAX) :
				      NULL
	};
	dt_vec__add(&p->type->fields, field);
	return field;
}

static void put_fields(struct putter *p)
{
	dt_vec_for_each(own, &p->type->fields) {
		(*own)->sum = (struct sample_sum){ 0 };
		(*own)->sites.count = 0;
	}
	dt_vec_for_each(each, &p->merged->fields) {
		struct field_usage *field = find_field(p, *each);

		if (!field) {
			note_missing(p, *each);
			continue;
		}
		sample_sum__add(&field->sum, sample_sum__scaled((*each)->sum, p->scale));
		field->sole_writer = (*each)->writer_recording == p->merged->writer_recording ?
					     (*each)->sole_writer :
					     0;
		dt_vec_for_each(site, &(*each)->sites)
			dt_vec__add(&field->sites,
				    (struct site){ &(*site)->location,
						   sample_sum__scaled((*site)->sum, p->scale),
						   .source = &(*site)->source });
	}
	type_usage__sort(p->type);
}

static void put_touches(struct putter *p)
{
	struct type_usage *type = p->type;

	type->is_read = true;
	type->users.count = type->user_keys.count = type->touches.count = 0;
	dt_table_for_each(const struct merged_user, user, &p->merged->users)
		dt_vec__add(&type->users, user->weight * p->scale);
	dt_vec_for_each(each, &p->merged->touches) {
		struct touch touch = { (*each)->user, (*each)->writes, .size = (*each)->size };

		if (type->users.at[touch.user] <= 0 ||
		    !member_ref__find(&(*each)->place, type->type, &touch.offset))
			continue;
		touch.likelihood = (*each)->weight * p->scale / type->users.at[touch.user];
		dt_vec__add(&type->touches, touch);
	}
}

static const char *describe_origin(struct putter *p, size_t nr_recordings)
{
	DT_SCOPED_TEXT text = { 0 };

	dt_text__printf(
		&text,
		"Its samples are from %zu of %zu recordings. Its offsets, objects and causes are from ",
		p->merged->nr_recordings, nr_recordings);
	dt_text__add_printable(&text, p->usage->profile->session->file.path);
	dt_text__add(&text, ".");
	if (p->merged->shared_in && !p->merged->is_shared_at_home) {
		dt_text__add(&text, " Threads share it in ");
		dt_text__add_printable(&text, p->merged->shared_in);
		dt_text__add(&text, ".");
	}
	if (p->nr_missing)
		dt_text__printf(&text, " That build lacks the members of %" PRIu64 " samples: %s.",
				p->missing_samples, p->missing.bytes);
	return dt_arena__strndup(&p->usage->arena, text.bytes, text.length);
}

struct type_usage *merged_type__put_back(const struct merged_type *type,
					 const struct totals *totals, struct usage *home)
{
	struct putter p = { type, home, dt_map__get(&home->by_key, type->layout),
			    .scale = home->weight / totals->usage.weight };

	if (!p.type)
		return NULL;
	p.type->sum = sample_sum__scaled(type->sum, p.scale);
	p.type->starts = type->starts;
	p.type->facts = type->facts;
	p.type->facts.waiting = sample_sum__scaled(type->facts.waiting, p.scale);
	put_fields(&p);
	put_touches(&p);
	p.type->origin = describe_origin(&p, totals->nr_recordings);
	dt_text__free(&p.missing);
	return p.type;
}
