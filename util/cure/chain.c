// SPDX-License-Identifier: GPL-2.0-or-later
/* The loads of a diagnosis that wait for each other. */
#include "cure/cure.h"

/* A load is a link if it has one part in this many of the weight of the heaviest. */
#define MIN_LINK_PART 10

static bool is_linked(const struct cure *cure, const struct evidence *e)
{
	for (const struct evidence *const *link = cure->chain; *link; link++) {
		if ((*link)->key.path == e->key.path)
			return true;
	}
	return false;
}

/* Adds the heaviest load that the chain's first waits for, or that waits for its last. */
static bool extend(struct cure *cure, unsigned int count, bool is_backward)
{
	const struct evidence *end = cure->chain[is_backward ? 0 : count - 1];

	dt_vec_for_each(part, &cure->diagnosis.parts) {
		if ((*part)->sum.weight <
		    diagnosis__heaviest(&cure->diagnosis)->sum.weight / MIN_LINK_PART)
			break;
		if (is_linked(cure, *part) || !(is_backward ? evidence__waits_for(end, *part) :
							      evidence__waits_for(*part, end)))
			continue;
		memmove(cure->chain + is_backward, cure->chain,
			count * sizeof(const struct evidence *));
		cure->chain[is_backward ? 0 : count] = *part;
		return true;
	}
	return false;
}

const struct evidence *cure__find_chain(struct cure *cure)
{
	memset(cure->chain, 0, sizeof(cure->chain));
	cure->chain[0] = diagnosis__heaviest(&cure->diagnosis);
	for (unsigned int count = 1;
	     count < MAX_LINKS && (extend(cure, count, true) || extend(cure, count, false));)
		count++;
	return cure->chain[0];
}

void cure__add_key_advice(struct cure *cure)
{
	const struct evidence *const *last = cure->chain;
	const char *name;

	while (last[1])
		last++;
	name = (*last)->key.path->name;
	if ((*last)->key.path->kind != DT_PATH_MEMBER || !dt_ends_with(name, "[]") ||
	    strstr(name, "[]")[2])
		return;
	if (last > cure->chain ? evidence__pattern(*last) == DT_PATTERN_LOADED &&
					 dt_starts_with(name, last[-1]->key.path->name) :
				 (*last)->hit->key.is_bulk && (*last)->location->blamed.symbol &&
					 strstr((*last)->location->blamed.name, "cmp"))
		dt_text__add(&cure->words, " Or keep the key, or its hash, beside its pointer.");
}
