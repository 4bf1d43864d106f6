// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/cause.h"

const struct cause_kind *cause__kind(enum cause cause)
{
#define ADDRESS_OF(constant, kind) &(kind),
	static const struct cause_kind *const kinds[] = { CAUSES(ADDRESS_OF) };

	return kinds[cause];
}

static enum cause find_cause(const struct evidence *e, const struct observations *seen)
{
	enum cause cause = 0;

	if (e->key.event)
		return evsel__cause(
			seen->usage.profile->session->file.evlist.evsels.at[e->key.event - 1]);
	while (!cause__kind(cause)->holds(e, seen))
		cause++;
	return cause;
}

static bool read_stores(struct observations *seen, struct dt_error *error)
{
	DT_SCOPED type_usages types = { 0 };

	dt_table_for_each(const struct evidence, e, &seen->evidences.all) {
		struct type_usage *type = evidence__forwarded_type(e, &seen->usage);

		if (type)
			dt_vec__add(&types, type);
	}
	return !types.count || usage__read_code(&seen->usage, &types, error);
}

bool observations__find_causes(struct observations *seen, struct dt_error *error)
{
	const struct profile *profile = seen->usage.profile;
	const char **names =
		dt_arena__alloc(&seen->usage.arena, profile->hits.count + 1, sizeof(*names));

	sharing__build(&seen->sharing, &seen->usage);
	sharing__drop_small(&seen->sharing, &seen->usage, SHARING_PERCENT_LIMIT);
	sharing__mark_neighbours(&seen->sharing, &seen->usage);
	evidences__gather(&seen->evidences, &seen->usage, &seen->sharing);
	if (!read_stores(seen, error))
		return false;
	dt_table_for_each(struct evidence, e, &seen->evidences.all) {
		e->cause = find_cause(e, seen);
		sample_sum__add(&seen->shares[e->cause], e->sum);
	}
	dt_vec_for_each(hit, &profile->hits)
		names[hit - profile->hits.at] =
			cause__kind(observations__of_hit(seen, hit)->cause)->name;
	seen->with_causes = *profile;
	seen->with_causes.causes = names;
	return true;
}

bool observations__take(struct observations *seen, const struct profile *profile,
			const struct usage_options *options, struct dt_error *error)
{
	*seen = (struct observations){ 0 };
	return usage__build(&seen->usage, profile, options, error) &&
	       observations__find_causes(seen, error);
}

void observations__free(struct observations *seen)
{
	evidences__free(&seen->evidences);
	sharing__free(&seen->sharing);
	usage__free(&seen->usage);
}

struct sample_sum observations__waiting(const struct observations *seen)
{
	struct sample_sum sum = { 0 };

	for (enum cause cause = 0; cause < NR_CAUSES; cause++) {
		if (cause__kind(cause)->is_waiting)
			sample_sum__add(&sum, seen->shares[cause]);
	}
	return sum;
}

void evidence__add_grounds(const struct evidence *e, struct dt_text *text,
			   const struct observations *seen)
{
	if (e->key.event && e->cause != CAUSE_UNKNOWN)
		dt_text__add(text, "That is what its event counts.");
	else
		cause__kind(e->cause)->add_grounds(text, e, seen);
}

const struct evidence *observations__at(const struct observations *seen,
					const struct map_symbol *code)
{
	const struct evidence *found = NULL;

	dt_table_for_each(const struct evidence, e, &seen->evidences.all) {
		if (e->key.dso == code->dso && e->key.address == code->address &&
		    e->sum.weight > (found ? found->sum.weight : 0))
			found = e;
	}
	return found;
}
