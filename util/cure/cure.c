// SPDX-License-Identifier: GPL-2.0-or-later
#include "cure/review.h"

/* What a new layout must save of the cache lines, or of the size. */
#define MIN_SAVING 0.2

struct cure cure__find(struct diagnosis diagnosis, const struct review *review)
{
#define ADDRESS_OF(kind) &(kind),
	static const struct cure_kind *const kinds[] = { CURES(ADDRESS_OF) };
	struct cure cure = { .diagnosis = diagnosis };

	for (size_t i = 0; i < DT_COUNT(kinds) && !cure.kind; i++) {
		if (kinds[i]->causes >> diagnosis.cause & 1 && kinds[i]->propose(&cure, review))
			cure.kind = kinds[i];
	}
	return cure;
}

struct cure cure__of_finding(const struct finding *finding, const struct usage *usage)
{
	return cure__find((struct diagnosis){ usage,
					      finding->kind == SHARING_FALSE ? CAUSE_FALSE_SHARING :
									       CAUSE_TRUE_SHARING,
					      finding->sum, .finding = finding },
			  NULL);
}

void cure__free(struct cure *cure)
{
	dt_text__free(&cure->words);
	diagnosis__free(&cure->diagnosis);
}

bool cure__saves(struct cure *cure, double before, double after)
{
	if (before <= 0 || after > before * (1 - MIN_SAVING))
		return false;
	cure->subject = cure->diagnosis.type;
	return true;
}

const struct suggestion *cure__new_order(const struct cure *cure, const struct review *review)
{
	struct type_usage *type = cure->diagnosis.type;
	const struct suggestion *order = type && type_usage__used_bytes(type) ?
						 advisor__suggestion(&review->advisor, &type, 1) :
						 NULL;

	return order && order->verdict == SUGGESTION_REORDER ? order : NULL;
}

bool cure__is_for(const struct cure *cure, enum placement_kind placement)
{
	return cure->diagnosis.finding && cure->diagnosis.finding->placement.kind == placement;
}

bool cure__add_place(struct cure *cure, const char *prefix, const struct evidence *e, s32 distance)
{
	struct map_symbol code = e->location->blamed;
	struct dt_position position;

	code.address += (u64)(s64)distance;
	code.to_latch = distance ? 0 : code.to_latch;
	position = resolver__own_position(diagnosis__profile(&cure->diagnosis)->resolver, &code);
	if (!position.file || dt_is_library_source(position.file))
		return false;
	dt_text__add(&cure->words, prefix);
	dt_text__add_printable(&cure->words, dt_basename(position.file));
	dt_text__printf(&cure->words, ":%d", position.line);
	return true;
}

static const struct dt_language *language_of(struct dt_type *type)
{
	return dt_type__language(dt_type__body(type));
}

void cure__point_to_suggestion(struct cure *cure, struct dt_type *type)
{
	if (type && !dt_language__is_c_or_cxx(language_of(type)) && suggestion__is_possible(type))
		dt_text__add(&cure->words, " 'layout --suggest' shows how.");
}

void cure__add_order_condition(struct cure *cure)
{
	if (language_of(cure->diagnosis.type->type) == &dt_language_rust)
		dt_text__add(&cure->words, " That takes #[repr(C)].");
}

bool cure__cannot_align(const struct cure *cure)
{
	struct dt_type *type =
		finding__next_field(cure->diagnosis.finding, NULL)->field->owner->type;

	return type && language_of(type) == &dt_language_go;
}

bool type_usage__can_be_patched(const struct type_usage *type)
{
	return !dso__is_kernel(type->dso) && dt_language__is_c_or_cxx(language_of(type->type));
}
