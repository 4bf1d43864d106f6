// SPDX-License-Identifier: GPL-2.0-or-later
#include "layout/listing.h"

#include "layout/declare.h"

static const char *keep(struct listing *listing, struct dt_text *text)
{
	const char *kept = dt_arena__strndup(&listing->arena, dt_text__get(text), text->length);

	dt_text__free(text);
	return kept;
}

static const char *declaration_of(struct listing *listing, struct speller *speller,
				  const struct abi_member *m)
{
	struct dt_text text = { 0 };

	if (!m->member->is_base && (type_is_c(speller->outer) || type_is_cxx(speller->outer))) {
		speller__declare(speller, &text, m, 0);
		return keep(listing, &text);
	}
	dt_text__add_printable(&text, dt_type__name(m->type));
	dt_text__add(&text, " ");
	dt_text__add_printable(&text, m->member->name ? m->member->name : "(base class)");
	dt_text__add(&text, ";");
	return keep(listing, &text);
}

static void list_members(struct listing *listing, struct speller *speller)
{
	const struct abi_layout *abi = &listing->abi;
	u64 end = 0;

	dt_vec_for_each(m, &abi->members) {
		if (listing->members.count && m->start > end) {
			dt_vec__last(&listing->members)->hole_bits = m->start - end;
			listing->hole_bits += m->start - end;
			listing->nr_holes++;
		}
		end = DT_MAX(end, abi_member__end(m));
		dt_vec__add(
			&listing->members,
			(struct listed_member){ .member = m,
						.declaration = declaration_of(listing, speller, m),
						.offset = m->member->offset,
						.size = dt_member__size(abi->body, m->member) });
	}
	if (abi->members.count)
		listing->padding = abi->size - DT_MIN(abi->size, dt_align(end, 8) / 8);
}

static bool is_named_by(const struct listed_member *listed, const char *field)
{
	const char *name = listed->member->member->name;

	return name && field && dt_starts_with(field, name) && strchr(".[:", field[strlen(name)]);
}

/* Where members share bytes, the field's name tells which it is. */
struct listed_member *listing__member_of(const struct listing *listing,
					 const struct field_usage *field)
{
	struct listed_member *found = NULL;

	dt_vec_for_each(listed, &listing->members) {
		bool is_open = listed == dt_vec__last(&listing->members) &&
			       abi_member__is_open(listed->member);

		if (field->span.offset < listed->offset ||
		    (field->span.offset - listed->offset >= listed->size && !is_open))
			continue;
		if (is_named_by(listed, field->name))
			return listed;
		if (!found || !listed->member->member->name)
			found = listed;
	}
	return found;
}

void listing__build(struct listing *listing, const struct type_usage *type, u64 line_size)
{
	struct speller speller = { .outer = type->type, .is_brief = true };
	struct dt_text text = { 0 };
	u64 line = UINT64_MAX;

	*listing = (struct listing){ .type = type };
	abi_layout__read(&listing->abi, &speller.alignments, type->type);
	if (dt_type__is_aggregate(type->type)) {
		speller__open(&speller, &text, &listing->abi);
		listing->opening = keep(listing, &text);
		speller__close(&speller, &text, &listing->abi);
		listing->closing = keep(listing, &text);
	} else {
		listing->abi.alignment = type_alignment(&speller.alignments, type->type);
	}
	list_members(listing, &speller);
	listing->nr_lines = dt_align(listing->abi.size, line_size) / line_size;
	dt_vec_for_each(field, &type->fields) {
		struct listed_member *listed = listing__member_of(listing, *field);

		if (listed)
			sample_sum__add(&listed->sum, (*field)->sum);
		listing->nr_sampled_lines += (*field)->span.offset / line_size != line;
		line = (*field)->span.offset / line_size;
	}
	speller__free(&speller);
}

void listing__free(struct listing *listing)
{
	abi_layout__free(&listing->abi);
	dt_vec__free(&listing->members);
	dt_arena__free(&listing->arena);
}
