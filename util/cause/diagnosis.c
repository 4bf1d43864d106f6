// SPDX-License-Identifier: GPL-2.0-or-later
#include "cause/diagnosis.h"

/* A load is part of a chain if it has this share of the weight of its neighbour there. */
#define MIN_LINK_SHARE 0.1
/* What a new order must save of the lines, or of the size. */
#define MIN_SAVING 0.2
/* A sweep wastes its lines if it uses no more than this share of each element. */
#define SWEPT_SHARE 0.25
#define MIN_SWEPT_SIZE 32

static enum trouble trouble_at(const struct path_site *site)
{
	static const u8 by_pattern[] = {
		[DT_PATTERN_FIXED] = TROUBLE_DIRECT,   [DT_PATTERN_LOADED] = TROUBLE_POINTER,
		[DT_PATTERN_INDEXED] = TROUBLE_LOOKUP, [DT_PATTERN_SWEPT] = TROUBLE_SWEEP,
		[DT_PATTERN_CHASED] = TROUBLE_CHAIN,   [DT_PATTERN_SWITCH] = TROUBLE_SWITCH,
	};
	const struct dt_answer *answer = &site->location->answer;

	return answer->is_atomic ? TROUBLE_ATOMIC :
	       site->is_bulk	 ? TROUBLE_BULK :
				   by_pattern[dt_answer__addressing(answer)->pattern];
}

static struct diagnosis find_trouble(const struct path_usage *path)
{
	struct diagnosis diagnosis = { .site = path->sites.at };
	exact_weight weights[TROUBLES] = { 0 };

	dt_vec_for_each(site, &path->sites)
		weights[trouble_at(site)] += site->sum.weight;
	diagnosis.trouble = trouble_at(diagnosis.site);
	for (enum trouble trouble = 0; trouble < TROUBLES; trouble++) {
		if (weights[trouble] > weights[diagnosis.trouble])
			diagnosis.trouble = trouble;
	}
	while (trouble_at(diagnosis.site) != diagnosis.trouble)
		diagnosis.site++;
	return diagnosis;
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

static bool feeds(const struct path_site *load, const struct path_site *user)
{
	const struct dt_answer *answer = &user->location->answer;

	for (int i = 0; i < DT_MAX_ADDRESS_LOADS && dt_answer__addressing(answer)->address_loads[i];
	     i++) {
		if (load->location->key.dso == user->location->key.dso &&
		    load->location->answer.address ==
			    answer->address + (u64)dt_answer__addressing(answer)->address_loads[i])
			return true;
	}
	return false;
}

static bool is_linked(const struct diagnosis *d, const struct path_usage *path)
{
	for (unsigned int i = 0; i < d->nr_links; i++) {
		if (d->links[i].path == path)
			return true;
	}
	return false;
}

/* Adds the heaviest load that the chain's first waits for, or that waits for its last. */
static bool extend(struct diagnosis *d, const struct path_usages *paths, bool is_backward)
{
	const struct path_site *end = d->links[is_backward ? 0 : d->nr_links - 1].site;
	double least = MIN_LINK_SHARE * sample_sum__weight(d->site->sum);
	struct link best = { 0 };

	for (const struct path_usage *path = paths->all.at;
	     path < paths->all.at + paths->all.count && sample_sum__weight(path->sum) > least;
	     path++) {
		for (size_t i = 0; path__share(path->path) == SHARE_NAMED && !is_linked(d, path) &&
				   i < path->sites.count;
		     i++) {
			const struct path_site *site = &path->sites.at[i];

			if (sample_sum__weight(site->sum) > least &&
			    (is_backward ? feeds(site, end) : feeds(end, site))) {
				best = (struct link){ path, site };
				least = sample_sum__weight(site->sum);
			}
		}
	}
	if (!best.path || d->nr_links == MAX_LINKS)
		return false;
	memmove(d->links + is_backward, d->links, d->nr_links * sizeof(best));
	d->links[is_backward ? 0 : d->nr_links] = best;
	d->nr_links++;
	return true;
}

/* The CPU fetches ahead of a sweep by itself, but not of what its elements point to. */
static void try_prefetch(struct diagnosis *d, const struct path_usage *path,
			 const struct symptoms *s, bool is_far)
{
	d->links[d->nr_links++] = (struct link){ path, d->site };
	while (extend(d, s->paths, true) || extend(d, s->paths, false))
		;
	d->start = trouble_at(d->links->site);
	if (d->nr_links == 1 && d->trouble != TROUBLE_CHAIN &&
	    !(is_far && (d->trouble == TROUBLE_LOOKUP || d->trouble == TROUBLE_POINTER)))
		return;
	d->remedy = REMEDY_PREFETCH;
	for (unsigned int i = 0; i < d->nr_links; i++)
		d->gain += usage__percent(s->advisor->usage, d->links[i].path->sum);
}

/* Of one object, by the loop that spends most on it. */
static u64 count_used_bytes(const struct type_usage *type)
{
	u64 used = 0, end = 0;
	u32 heaviest = 0;

	for (u32 user = 0; user < type->users.count; user++)
		heaviest = type->users.at[user] > type->users.at[heaviest] ? user : heaviest;
	for (const struct touch *next;; end = next->offset + next->size) {
		next = NULL;
		dt_vec_for_each(touch, &type->touches)
			next = touch->user == heaviest && touch->offset + touch->size > end &&
					       (!next || touch->offset < next->offset) ?
				       touch :
				       next;
		if (!next)
			return used;
		used += next->offset + next->size - DT_MAX(next->offset, end);
	}
}

static void prescribe(struct diagnosis *d, enum remedy remedy, double before, double after,
		      const struct usage *usage)
{
	double gain = usage__percent(usage, d->type->sum) * (1 - after / before);

	if (!d->remedy && after <= before * (1 - MIN_SAVING)) {
		d->remedy = remedy;
		d->before = before;
		d->after = after;
		d->gain = gain;
	}
}

static void try_layout(struct diagnosis *d, const struct symptoms *s, bool is_far)
{
	double size = (double)dt_type__size(d->type->type),
	       used = (double)count_used_bytes(d->type);
	const struct usage *usage = s->advisor->usage;
	struct suggestion suggestion;

	if (used <= 0)
		return;
	suggestion__build(&suggestion, s->advisor, d->type, NULL);
	if (suggestion.verdict == SUGGESTION_REORDER && suggestion.before.lines_per_use > 0)
		prescribe(d, REMEDY_REORDER, suggestion.before.lines_per_use,
			  suggestion.after.lines_per_use, usage);
	if (d->trouble == TROUBLE_SWEEP && size >= MIN_SWEPT_SIZE && used <= size * SWEPT_SHARE)
		prescribe(d, REMEDY_OWN_ARRAY, size, used, usage);
	if (suggestion.verdict == SUGGESTION_REORDER && is_far)
		prescribe(d, REMEDY_SHRINK, size, (double)suggestion.after.size, usage);
	suggestion__free(&suggestion);
}

static const struct finding *find_finding(const struct sharing *sharing, const struct path *path)
{
	dt_vec_for_each(finding, &sharing->findings) {
		dt_vec_for_each(shared, &finding->fields) {
			if (shared->path == path)
				return finding;
		}
	}
	return NULL;
}

struct diagnosis diagnose(const struct path_usage *path, const struct symptoms *s)
{
	const struct usage *usage = s->advisor->usage;
	const struct perf_file *file = &usage->profile->session->file;
	const struct objects *objects = object_counts__of(s->object_counts, path->path);
	bool is_counted = objects && objects->samples >= FEW_ADDRESSES;
	bool is_far = objects && objects__are_far(objects, file);
	const struct finding *finding = find_finding(s->advisor->sharing, path->path);
	struct diagnosis d = find_trouble(path);

	d.type = path_usage__struct(path, usage);
	d.is_gain_known = usage->weighing.metric == METRIC_TIME;
	if (finding) {
		d.remedy = REMEDY_SHARING;
		d.gain = usage__percent(usage, path->sum);
	}
	if (d.remedy || d.trouble >= TROUBLE_SWITCH ||
	    usage__percent(usage, path->sum) < MIN_REMEDY_PERCENT)
		return d;
	if (is_counted && objects__fit_first_cache(objects, file))
		d.remedy = REMEDY_NONE;
	if (!d.remedy && d.type)
		try_layout(&d, s, is_far);
	/* The second cache is too near for a prefetch to pay. */
	if (!d.remedy && (is_far || !is_counted || !file->cache_sizes[1]))
		try_prefetch(&d, path, s, is_far);
	return d;
}
