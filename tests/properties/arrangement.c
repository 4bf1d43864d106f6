// SPDX-License-Identifier: GPL-2.0-or-later
/* A suggested order is one that a compiler can give, and is better by the advice's own figures. */
#include "properties.h"

#include "layout/suggestion.h"

#define NR_USERS 3

static void check_order(const struct suggestion *suggestion)
{
	u64 end = 0, seen = 0;

	CHECK(suggestion->members.count == suggestion->abi.members.count);
	dt_vec_for_each(m, &suggestion->members) {
		u64 bit = (u64)1 << (m->member - suggestion->abi.members.at);

		CHECK(!(seen & bit) && m->start >= end &&
		      m->start % (m->member->alignment * 8) == 0);
		seen |= bit;
		end = m->start + m->member->width;
	}
	CHECK(end <= suggestion->after.size * 8 &&
	      suggestion->after.size % suggestion->abi.alignment == 0);
	CHECK(suggestion->after.clashes <= suggestion->before.clashes);
	CHECK(suggestion->after.clashes < suggestion->before.clashes ||
	      suggestion->after.lines_per_use < suggestion->before.lines_per_use ||
	      suggestion->after.hot_lines < suggestion->before.hot_lines ||
	      suggestion->after.size < suggestion->before.size);
}

static bool try_suggestion(struct dt_type *type)
{
	struct type_usage usage = { .type = type, .sum.weight = WEIGHT_OF_A_SAMPLE };
	struct advisor advisor = { &(struct usage){ .line_size = DEFAULT_CACHE_LINE },
				   .parts_writes = random_below(2) ? 1 : -1 };
	struct suggestion suggestion, again;
	bool reorders;

	for (u32 user = 0; user < NR_USERS; user++) {
		dt_vec__add(&usage.users, (double)(1 + random_below(100)));
		for (u64 i = 0, count = 1 + random_below(4); i < count; i++)
			dt_vec__add(&usage.touches,
				    (struct touch){ user, !random_below(3),
						    random_below(dt_type__size(type)), 1, 1 });
	}
	suggestion__build(&suggestion, &advisor, &usage, NULL);
	suggestion__build(&again, &advisor, &usage, NULL);
	CHECK(!strcmp(dt_text__get(&suggestion.code), dt_text__get(&again.code)));
	reorders = suggestion.verdict == SUGGESTION_REORDER;
	if (reorders)
		check_order(&suggestion);
	suggestion__free(&suggestion);
	suggestion__free(&again);
	dt_vec__free(&usage.users);
	dt_vec__free(&usage.touches);
	return reorders;
}

void test_arrangement(void)
{
	unsigned int reordered = 0;

	for (int round = 0; round < 20; round++) {
		struct random_types types;

		random_types__make(&types);
		for (int i = 0; i < NR_RANDOM_STRUCTS; i++)
			reordered += try_suggestion(types.structs[i]);
		random_types__free(&types);
	}
	CHECK(reordered > 20);
}
