// SPDX-License-Identifier: GPL-2.0-or-later
#include "hist/field-span.h"

#include "profile/profile.h"
#include "types/member-chain.h"

struct chain_search {
	const struct dt_answer *answer;
	struct dt_member_chain *chain;
	struct dt_text name;
};

/* A union has several chains. This takes the one that the engine named. */
static bool note_chain(const struct dt_member_chain *chain, void *context)
{
	struct chain_search *search = context;
	const char *wanted = search->answer->field;
	bool is_it;

	dt_text__cut(&search->name, 0);
	dt_member_chain__name(chain, &search->name);
	is_it = !strcmp(dt_text__get(&search->name), wanted ? wanted : "");
	if (is_it || !search->chain->depth)
		*search->chain = *chain;
	return !is_it;
}

void find_member_chain(struct dt_member_chain *chain, const struct dt_answer *answer)
{
	struct chain_search search = { .answer = answer, .chain = chain };

	chain->depth = 0;
	dt_type__walk(answer->type, (s64)answer->offset, note_chain, &search);
	dt_text__free(&search.name);
}

static bool start_chain_at(struct dt_member_chain *chain, const char *inner)
{
	unsigned int first = 0;

	while (first < chain->depth && !type_has_name(chain->steps[first].type, inner))
		first++;
	chain->depth -= first;
	memmove(chain->steps, chain->steps + first, chain->depth * sizeof(*chain->steps));
	chain->steps[0].member = NULL;
	return chain->depth;
}

/* An index that is known only at run time shows as element 0. */
static void find_array(struct field_span *span, const struct dt_member_chain *chain)
{
	for (unsigned int i = 1; i < chain->depth; i++) {
		const struct dt_step *array = &chain->steps[i - 1], *element = &chain->steps[i];

		if (!element->member && element->start == array->start) {
			span->array_start = (u64)(array->start - chain->steps[0].start);
			span->array_size = dt_type__size(array->type) ? dt_type__size(array->type) :
									DT_MAX_TYPE_SIZE;
			return;
		}
	}
}

bool field_span__find(struct field_span *span, const struct dt_answer *answer, const char *inner,
		      struct dt_text *name)
{
	struct dt_member_chain found, *chain = &found;
	const struct dt_step *leaf;

	*span = (struct field_span){ .type = answer->type,
				     .offset = answer->offset,
				     .size = DT_MAX(answer->size, 1) };
	find_member_chain(chain, answer);
	if (!chain->depth)
		return !inner || type_has_name(answer->type, inner);
	if (inner && !start_chain_at(chain, inner))
		return false;
	leaf = dt_member_chain__leaf(chain);
	span->type = chain->steps[0].type;
	span->offset -= (u64)chain->steps[0].start;
	if (!chain->in_hole) {
		span->skew = answer->offset - (u64)leaf->start;
		span->offset -= span->skew;
		span->size = DT_MAX(leaf->member ? dt_member__size(leaf[-1].type, leaf->member) :
						   dt_type__size(leaf->type),
				    1);
	}
	find_array(span, chain);
	if (name)
		dt_member_chain__name(chain, name);
	return true;
}
