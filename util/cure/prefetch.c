// SPDX-License-Identifier: GPL-2.0-or-later
/* A prefetch. The CPU fetches ahead of a sweep by itself, but not of what its elements point to. */
#include "cure/review.h"

/* A load is part of a chain if it has this share of the weight of its neighbour there. */
#define MIN_LINK_SHARE 0.1

/* Each of these loads waits for the one before. */
struct chain {
	struct link {
		const struct path_usage *path;
		const struct path_site *site;
	} links[MAX_LINKS];
	unsigned int nr_links;
	const struct path_site *heaviest; /* of the path that it was made for */
};

static bool waits_for(const struct path_site *user, const struct path_site *load)
{
	const struct dt_answer *answer = &user->location->answer;
	const s16 *loads = dt_answer__addressing(answer)->address_loads;

	for (int i = 0; i < DT_MAX_ADDRESS_LOADS && loads[i]; i++) {
		if (load->location->key.dso == user->location->key.dso &&
		    load->location->answer.address == answer->address + (u64)loads[i])
			return true;
	}
	return false;
}

static bool is_linked(const struct chain *chain, const struct path_usage *path)
{
	for (unsigned int i = 0; i < chain->nr_links; i++) {
		if (chain->links[i].path == path)
			return true;
	}
	return false;
}

/* Adds the heaviest load that the chain's first waits for, or that waits for its last. */
static bool extend(struct chain *chain, const struct path_usages *paths, bool is_backward)
{
	const struct path_site *end = chain->links[is_backward ? 0 : chain->nr_links - 1].site;
	double least = MIN_LINK_SHARE * sample_sum__weight(chain->heaviest->sum);
	struct link best = { 0 };

	for (const struct path_usage *path = paths->all.at;
	     path < paths->all.at + paths->all.count && sample_sum__weight(path->sum) > least;
	     path++) {
		for (size_t i = 0; path__share(path->path) == SHARE_NAMED &&
				   !is_linked(chain, path) && i < path->sites.count;
		     i++) {
			const struct path_site *site = &path->sites.at[i];

			if (sample_sum__weight(site->sum) > least &&
			    (is_backward ? waits_for(end, site) : waits_for(site, end))) {
				best = (struct link){ path, site };
				least = sample_sum__weight(site->sum);
			}
		}
	}
	if (!best.path || chain->nr_links == MAX_LINKS)
		return false;
	memmove(chain->links + is_backward, chain->links, chain->nr_links * sizeof(best));
	chain->links[is_backward ? 0 : chain->nr_links] = best;
	chain->nr_links++;
	return true;
}

/* As in `struct entry.key` and then `struct entry.key[]`. */
static bool ends_behind_member(const struct chain *chain)
{
	const char *last = chain->links[chain->nr_links - 1].path->path->name,
		   *before = chain->nr_links > 1 ?
				     chain->links[chain->nr_links - 2].path->path->name :
				     "]";

	return !dt_ends_with(before, "]") && dt_starts_with(last, before) &&
	       !strcmp(last + strlen(before), "[]");
}

static void add_prefetch(struct dt_text *text, const struct chain *chain)
{
	enum dt_pattern start = path_site__pattern(chain->links->site);

	for (unsigned int i = 0; chain->nr_links > 1 && i < chain->nr_links; i++) {
		dt_text__add(text, i ? " -> " : "Each load waits for the one before: ");
		dt_text__add_printable(text, chain->links[i].path->path->name);
		dt_text__add(text, i + 1 < chain->nr_links ? "" : ". ");
	}
	if (start == DT_PATTERN_CHASED)
		dt_text__add(
			text,
			"Prefetch where a later address is known early, such as both children of a node, or the next look-up. In a plain list only fewer steps help.");
	else if (start == DT_PATTERN_INDEXED)
		dt_text__add(
			text,
			"Work out the index earlier, or for several keys at once, and prefetch it.");
	else if (start == DT_PATTERN_SWEPT)
		dt_text__add(text,
			     "Prefetch what a later element leads to, some 8 elements ahead.");
	else
		dt_text__add(text, "Prefetch it where its address is first known.");
	if (ends_behind_member(chain))
		dt_text__add(text, " Keeping the key or its hash in the node saves the last load.");
}

static bool propose(struct cure *cure, const struct review *review)
{
	const struct diagnosis *d = &cure->diagnosis;
	struct chain chain = { { { d->path, d->site } }, 1, d->site };
	bool is_far = diagnosis__is_far(d);

	/* The second cache is too near for a prefetch to pay. */
	if (!is_far && diagnosis__has_addresses(d) &&
	    d->usage->profile->session->file.cache_sizes[1])
		return false;
	while (extend(&chain, &review->seen.paths, true) ||
	       extend(&chain, &review->seen.paths, false))
		;
	if (chain.nr_links == 1 && d->pattern != DT_PATTERN_CHASED &&
	    !(is_far && (d->pattern == DT_PATTERN_INDEXED || d->pattern == DT_PATTERN_LOADED)))
		return false;
	for (unsigned int i = 0; i < chain.nr_links; i++) {
		cure->gain += usage__percent(d->usage, chain.links[i].path->sum);
		cure->chain[i] = chain.links[i].path->path;
	}
	cure->subject = chain.links->path;
	add_prefetch(&cure->words, &chain);
	return true;
}

const struct cure_kind cure_prefetch = { "prefetch", CAUSE_CACHE_MISS, propose, NULL };
