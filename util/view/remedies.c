// SPDX-License-Identifier: GPL-2.0-or-later
/* The words for a remedy: its grounds, what to change, and the most that it could save. */
#include "view/troubles.h"

const char *remedy__name(enum remedy remedy)
{
	static const char *const names[REMEDIES] = { NULL,	  "none",     "sharing", "reorder",
						     "own_array", "prefetch", "shrink" };

	return names[remedy];
}

/* As in `struct entry.key` and then `struct entry.key[]`. */
static bool ends_behind_member(const struct diagnosis *d)
{
	const char *last = d->links[d->nr_links - 1].path->path->name,
		   *before = d->nr_links > 1 ? d->links[d->nr_links - 2].path->path->name : "]";

	return !dt_ends_with(before, "]") && dt_starts_with(last, before) &&
	       !strcmp(last + strlen(before), "[]");
}

static void add_prefetch(struct dt_text *text, const struct diagnosis *d)
{
	for (unsigned int i = 0; d->nr_links > 1 && i < d->nr_links; i++) {
		dt_text__add(text, i ? " -> " : "Each load waits for the one before: ");
		dt_text__add_printable(text, d->links[i].path->path->name);
		dt_text__add(text, i + 1 < d->nr_links ? "" : ". ");
	}
	if (d->start == TROUBLE_CHAIN)
		dt_text__add(
			text,
			"Prefetch where a later address is known early, such as both children of a node, or the next look-up. In a plain list only fewer steps help.");
	else if (d->start == TROUBLE_LOOKUP)
		dt_text__add(
			text,
			"Work out the index earlier, or for several keys at once, and prefetch it.");
	else if (d->start == TROUBLE_SWEEP)
		dt_text__add(text,
			     "Prefetch what a later element leads to, some 8 elements ahead.");
	else
		dt_text__add(text, "Prefetch it where its address is first known.");
	if (ends_behind_member(d))
		dt_text__add(text, " Keeping the key or its hash in the node saves the last load.");
}

void add_remedy(struct dt_text *text, const struct diagnosis *d)
{
	switch (d->remedy) {
	case REMEDY_NONE:
		dt_text__add(
			text,
			"It fits in the first cache, so no layout will help. Only less work on it will.");
		return;
	case REMEDY_SHARING:
		dt_text__add(
			text,
			d->is_suspect ?
				"Threads may contend for its lines; 'perf data-type record' gives the addresses that would tell." :
				"Threads contend for its lines; see the cure of 'sharing'.");
		break;
	case REMEDY_REORDER:
		dt_text__printf(
			text,
			"The members that are used together lie in %.1f lines of an object. Reorder them into %.1f.",
			d->before, d->after);
		break;
	case REMEDY_OWN_ARRAY:
		dt_text__printf(
			text,
			"The loop uses %.0f of each element's %.0f bytes. Split those off, into an array of their own.",
			d->after, d->before);
		break;
	case REMEDY_SHRINK:
		dt_text__printf(
			text,
			"Its objects have holes. Reorder the members, to shrink each from %.0f bytes to %.0f.",
			d->before, d->after);
		break;
	case REMEDY_PREFETCH:
		add_prefetch(text, d);
		break;
	default:
		return;
	}
	if (d->is_gain_known)
		dt_text__printf(text, " That saves at most %.0f%%.", d->gain);
}
