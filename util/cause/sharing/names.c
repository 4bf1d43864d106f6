// SPDX-License-Identifier: GPL-2.0-or-later
/* Names the data of a finding. */
#include "cause/sharing/sharing.h"

#define MAX_FIELDS 3

static const char *name_of(const struct finding_field *shared)
{
	return shared->variable && shared->path->kind != DT_PATH_MEMBER ? shared->variable :
									  shared->path->name;
}

const struct finding_field *finding__next_field(const struct finding *finding,
						const struct finding_field *after)
{
	const struct finding_field *next = NULL;

	dt_vec_for_each(shared, &finding->fields) {
		bool is_later = !after || shared->sum.weight < after->sum.weight ||
				(shared->sum.weight == after->sum.weight && shared > after);

		if (is_later && (!next || shared->sum.weight > next->sum.weight))
			next = shared;
	}
	return next;
}

void add_finding_fields(struct dt_text *text, const struct finding *finding)
{
	size_t count = DT_MIN(finding->fields.count, MAX_FIELDS);
	const struct finding_field *shared = NULL;

	for (size_t i = 0; i < count; i++) {
		shared = finding__next_field(finding, shared);
		dt_text__add(text, !i ? "" : i + 1 == finding->fields.count ? " and " : ", ");
		dt_text__add_printable(text, name_of(shared));
		if (shared->variable && name_of(shared) != shared->variable) {
			dt_text__add(text, " of ");
			dt_text__add_printable(text, shared->variable);
		}
	}
	if (count < finding->fields.count)
		dt_text__printf(text, " and %zu more", finding->fields.count - count);
}

void add_finding_objects(struct dt_text *text, const struct finding *finding)
{
	DT_SCOPED_TEXT name = { 0 };

	if (!finding->placement.type) {
		dt_text__add(text, "element of ");
		add_finding_fields(text, finding);
		return;
	}
	dt_text__add_shortened(&name, dt_type__name(finding->placement.type));
	dt_text__add_printable(text, dt_text__get(&name));
}
