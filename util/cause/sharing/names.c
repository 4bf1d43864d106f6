// SPDX-License-Identifier: GPL-2.0-or-later
/* The words for a finding and its data. */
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

const char *finding__title(const struct finding *finding)
{
	static const char *const titles[SHARING_KINDS][2] = {
		[SHARING_FALSE] = { "False sharing", "Suspected false sharing" },
		[SHARING_TRUE] = { "True sharing", "Suspected true sharing" },
		[SHARING_UNCLEAR] = { "Contention", "Suspected contention" },
	};

	return titles[finding->kind][finding__is_suspect(finding)];
}

const char *finding__grounds(const struct finding *finding)
{
	static const char *const grounds[] = {
		[GROUNDS_DIVIDED] =
			"Threads or CPUs that run at the same time use the type in different ways, as they would with one object between them.",
		[GROUNDS_GLOBAL] =
			"The code names these addresses, and the threads or CPUs ran at the same time.",
		[GROUNDS_ADDRESS] =
			"The data addresses are in one cache line, which different CPUs used at the same time while it was written.",
		[GROUNDS_HITM] =
			"The data addresses are in one cache line, and loads found it modified in another CPU's cache (HITM).",
	};

	if (finding->kind == SHARING_UNCLEAR)
		return "Loads found the cache line modified in another CPU's cache (HITM), but the write was not sampled, or too seldom to name it.";
	return grounds[finding->grounds];
}
