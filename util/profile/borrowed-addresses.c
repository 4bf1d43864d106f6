// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Some instructions leave no trace of their address, and may be just those that wait for a line:
 *
 *	mov 0x18(%rax),%rdx
 *	mov 0x8(%rax),%rax
 *
 * But each sample of the first shows where the second went in that same pass. So such an
 * instruction gets accesses from the samples of those with the same base, at most as many as it has
 * samples.
 */
#include "profile/draft.h"

struct base_key {
	const struct dt_symbol *function;
	const struct thread *thread;
	u32 block, base_id;
	s64 cpu;
};

struct base_group {
	struct base_key key;
	DT_VEC(u32) without_address; /* the hits that have no access */
	u64 wanted, offered, owed, given;
};

static bool find_key(const struct hit *hit, struct base_key *key)
{
	const struct location *location = hit->location;
	const struct dt_addressing *addressing = location ? location->answer.addressing : NULL;

	if (!addressing || !addressing->base_id || !location->blamed.symbol)
		return false;
	*key = (struct base_key){ location->blamed.symbol, hit->key.thread, addressing->block,
				  addressing->base_id, hit->key.cpu };
	return true;
}

static struct base_group *group_of(struct dt_table *groups, const struct draft *draft,
				   const struct access *access)
{
	struct base_key key;

	return find_key(&draft->hits.at[access->hit], &key) ? dt_table__find(groups, &key) : NULL;
}

static void find_hits_without_address(struct dt_table *groups, const struct draft *draft,
				      const struct accesses *accesses)
{
	DT_SCOPED bool *has_access = dt_zalloc(draft->hits.count, sizeof(*has_access));
	struct base_key key;
	struct base_group *group;

	dt_vec_for_each(access, &accesses->all)
		has_access[access->hit] = true;
	for (u32 i = 0; i < draft->hits.count; i++) {
		const struct hit *hit = &draft->hits.at[i];

		if (has_access[i] || !find_key(hit, &key))
			continue;
		group = dt_table__findnew(groups, &key);
		dt_vec__add(&group->without_address, i);
		group->wanted += hit->tally.samples * accesses->all.count / accesses->nr_added;
	}
}

static struct access borrow(const struct draft *draft, struct access access,
			    struct base_group *group)
{
	const struct dt_addressing *own = draft->hits.at[access.hit].location->answer.addressing;

	access.hit = group->without_address.at[group->given++ % group->without_address.count];
	access.address +=
		(u64)((s64)draft->hits.at[access.hit].location->answer.addressing->base_offset -
		      own->base_offset);
	access.is_borrowed = true;
	return access;
}

void draft__borrow_addresses(const struct draft *draft, struct accesses *accesses)
{
	DT_SCOPED_TABLE groups = DT_TABLE(struct base_group, struct base_key);
	size_t count = accesses->all.count;
	struct base_group *group;

	if (!count)
		return;
	find_hits_without_address(&groups, draft, accesses);
	for (size_t i = 0; i < count; i++) {
		if ((group = group_of(&groups, draft, &accesses->all.at[i])))
			group->offered++;
	}
	for (size_t i = 0; i < count && accesses->all.count < MAX_ACCESSES; i++) {
		group = group_of(&groups, draft, &accesses->all.at[i]);
		if (!group ||
		    (group->owed += DT_MIN(group->wanted, group->offered)) < group->offered)
			continue;
		group->owed -= group->offered;
		dt_vec__add(&accesses->all, borrow(draft, accesses->all.at[i], group));
	}
	accesses->nr_added = accesses->nr_added * accesses->all.count / count;
	dt_table_for_each(struct base_group, each, &groups)
		dt_vec__free(&each->without_address);
}
