// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/cause.h"

static const struct {
	const char *name, *sentence;
} patterns[DT_PATTERNS] = {
	[DT_PATTERN_FIXED] = { "direct",
			       "Direct access: the code is handed the object, and touches it." },
	[DT_PATTERN_LOADED] = { "pointer",
				"Indirection: it is reached through a pointer that was just loaded." },
	[DT_PATTERN_INDEXED] = { "lookup",
				 "Look-up: the code computes an index, so the CPU cannot fetch ahead." },
	[DT_PATTERN_SWEPT] = { "sweep", "Sweep: a loop goes through it in order." },
	[DT_PATTERN_CHASED] = { "chain",
				"Chain: each load waits for the one before, as along a list or down a tree." },
	[DT_PATTERN_SWITCH] = { "switch",
				"A switch: the cost is in jumps that are hard to predict. Layout will not help." },
	[DT_PATTERN_BULK] = { "bulk",
			      "Runs of bytes: it is copied, cleared or compared. Do less of that." },
	[DT_PATTERN_ATOMIC] = { "atomic",
				"Lock or atomic: that is slow by itself, and slower if threads contend." },
};

const char *pattern__name(enum dt_pattern pattern)
{
	return patterns[pattern].name;
}

const char *pattern__sentence(enum dt_pattern pattern)
{
	return patterns[pattern].sentence;
}

enum dt_pattern path_site__pattern(const struct path_site *site)
{
	const struct dt_answer *answer = &site->location->answer;

	return answer->is_atomic ? DT_PATTERN_ATOMIC :
	       site->is_bulk	 ? DT_PATTERN_BULK :
				   dt_answer__addressing(answer)->pattern;
}

static void find_pattern(struct diagnosis *d)
{
	exact_weight weights[DT_PATTERNS] = { 0 };

	dt_vec_for_each(site, &d->path->sites)
		weights[path_site__pattern(site)] += site->sum.weight;
	d->pattern = path_site__pattern(d->site);
	for (enum dt_pattern pattern = 0; pattern < DT_PATTERNS; pattern++) {
		if (weights[pattern] > weights[d->pattern])
			d->pattern = pattern;
	}
	while (path_site__pattern(d->site) != d->pattern)
		d->site++;
}

struct type_usage *path_usage__struct(const struct path_usage *path, const struct usage *usage)
{
	const struct field_usage *field = path->sites.at->naming_call || !path->path->owner ?
						  NULL :
						  usage__field_at(usage, path->sites.at->location);
	struct dt_type *type = field ? field->owner->type : NULL;

	return type && dt_type__is_aggregate(type) && !dt_type__only_wraps(type) ? field->owner :
										   NULL;
}

bool diagnosis__depends_on_caches(const struct diagnosis *d)
{
	return d->pattern < DT_PATTERN_SWITCH &&
	       usage__percent(d->usage, d->path->sum) >= MIN_CAUSE_PERCENT;
}

struct diagnosis diagnose(const struct path_usage *path, const struct observations *seen)
{
	struct diagnosis d = { &seen->usage, .path = path, .site = path->sites.at,
			       .type = path_usage__struct(path, &seen->usage),
			       .objects = object_counts__of(&seen->object_counts, path->path) };

	find_pattern(&d);
#define TRY_CAUSE(constant, function) d.cause = !d.cause && function(&d, seen) ? constant : d.cause;
	CAUSES(TRY_CAUSE)
	return d;
}
