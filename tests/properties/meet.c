// SPDX-License-Identifier: GPL-2.0-or-later
/* What is known of a pointer where two paths meet. */
#include "properties.h"

#include "track/infer/meet.h"
#include "types/member-chain.h"

static struct dt_pointers random_pointers(const struct dt_function *fn,
					  const struct random_types *types, u64 most)
{
	struct dt_pointers set = { 0 };

	for (u64 i = 0, count = 1 + random_below(most); i < count; i++) {
		struct dt_type *type = types->structs[random_below(NR_RANDOM_STRUCTS)];
		const struct dt_member *members = dt_type__members(type);
		u64 member = random_below(2) ? 0 : random_below(type->nr_members);

		dt_pointers__add(fn, &set,
				 (struct dt_pointer){ .type = type,
						      .offset = (s64)members[member].offset,
						      .rank = (u8)random_below(DT_RANK_ACTIVE + 1),
						      .rules = (dt_rules)random_below(4),
						      .fact = DT_NONE });
	}
	return set;
}

static struct dt_pointers meet(const struct dt_function *fn, struct dt_pointers a,
			       const struct dt_pointers *b)
{
	dt_pointers__intersect(fn, &a, b, false);
	return a;
}

/* Whether the set says that the place is in such an object, or in one that holds it. */
static bool implies(const struct dt_pointers *set, const struct dt_pointer *claim)
{
	for (const struct dt_pointer *p = set->at; p < set->at + set->count; p++) {
		bool is_in_step = claim->stride && dt_type__same(p->type, claim->type) &&
				  (p->offset - claim->offset) % claim->stride == 0;

		if (p->rank >= claim->rank &&
		    (is_in_step || dt_type__embeds(p->type, p->offset, claim->type, claim->offset)))
			return true;
	}
	return false;
}

static bool implies_all(const struct dt_pointers *set, const struct dt_pointers *claims)
{
	for (u32 i = 0; i < claims->count; i++) {
		if (!implies(set, &claims->at[i]))
			return false;
	}
	return true;
}

static bool is_same(struct dt_pointers a, struct dt_pointers b)
{
	return implies_all(&a, &b) && implies_all(&b, &a);
}

void test_meet(void)
{
	struct dt_function fn = { 0 };
	unsigned int agreements = 0;

	for (int round = 0; round < 30; round++) {
		struct random_types types;

		random_types__make(&types);
		for (int i = 0; i < 200; i++) {
			struct dt_pointers a = random_pointers(&fn, &types, 3),
					   b = random_pointers(&fn, &types, 3),
					   one = random_pointers(&fn, &types, 1),
					   two = random_pointers(&fn, &types, 1),
					   three = random_pointers(&fn, &types, 1),
					   both = meet(&fn, a, &b),
					   last_two = meet(&fn, two, &three);

			agreements += both.count;
			CHECK(implies_all(&a, &both) && implies_all(&b, &both));
			CHECK(is_same(meet(&fn, a, &a), a));
			CHECK(is_same(meet(&fn, both, &both), both));
			CHECK(!meet(&fn, a, &(struct dt_pointers){ 0 }).count);
			CHECK(is_same(meet(&fn, one, &two), meet(&fn, two, &one)));
			CHECK(is_same(meet(&fn, meet(&fn, one, &two), &three),
				      meet(&fn, one, &last_two)));
		}
		random_types__free(&types);
	}
	CHECK(agreements > 100);
}
