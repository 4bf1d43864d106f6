// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Some instructions leave no trace of their address, and may be just those that wait for a line:
 *
 *	mov 0x18(%rax),%rdx
 *	mov 0x8(%rax),%rax
 *
 * But each sample of the first shows where the second went in that same pass. So such an
 * instruction gets accesses from the samples of its siblings, at most as many as it has samples.
 */
#include "hist/profile.h"

struct family_key {
	const struct dt_symbol *function;
	const struct thread *thread;
	u32 block, anchor;
	s64 cpu;
};

struct family {
	struct family_key key;
	DT_VEC(u32) orphans; /* the hits that have no access */
	u64 wanted, offered, owed, given;
};

static bool find_key(const struct hit *hit, struct family_key *key)
{
	const struct location *location = hit->location;

	if (!location || !location->query.answer.anchor || !location->blamed.symbol)
		return false;
	*key = (struct family_key){ location->blamed.symbol, hit->key.thread,
				    location->query.answer.block, location->query.answer.anchor,
				    hit->key.cpu };
	return true;
}

static struct family *family_of(struct dt_table *families, const struct profile *profile,
				const struct access *access)
{
	struct family_key key;

	return find_key(profile__hit_of(profile, access), &key) ? dt_table__find(families, &key) :
								  NULL;
}

static void find_orphans(struct dt_table *families, const struct profile *profile)
{
	bool *has_access = dt_zalloc(profile->hits.count, sizeof(*has_access));
	struct family_key key;
	struct family *family;

	dt_vec_for_each(access, &profile->accesses.all)
		has_access[access->hit] = true;
	for (u32 i = 0; i < profile->hits.count; i++) {
		const struct hit *hit = dt_table__at(&profile->hits, i);

		if (has_access[i] || !find_key(hit, &key))
			continue;
		family = dt_table__findnew(families, &key);
		dt_vec__add(&family->orphans, i);
		family->wanted += hit->tally.samples * profile->accesses.all.count /
				  profile->accesses.nr_added;
	}
	free(has_access);
}

static struct access lend(const struct profile *profile, struct access access,
			  struct family *family)
{
	const struct dt_answer *own = &profile__hit_of(profile, &access)->location->query.answer;

	access.hit = family->orphans.at[family->given++ % family->orphans.count];
	access.address +=
		(u64)((s64)profile__hit_of(profile, &access)->location->query.answer.anchor_offset -
		      own->anchor_offset);
	return access;
}

void profile__add_siblings(struct profile *profile)
{
	struct dt_table families = DT_TABLE(struct family, struct family_key);
	struct accesses *accesses = &profile->accesses;
	size_t count = accesses->all.count;
	struct family *family;

	if (!count || !(profile->options->needs & NEED_RECIPES))
		return;
	find_orphans(&families, profile);
	for (size_t i = 0; i < count; i++) {
		if ((family = family_of(&families, profile, &accesses->all.at[i])))
			family->offered++;
	}
	for (size_t i = 0; i < count && accesses->all.count < MOST_ACCESSES; i++) {
		family = family_of(&families, profile, &accesses->all.at[i]);
		if (!family ||
		    (family->owed += DT_MIN(family->wanted, family->offered)) < family->offered)
			continue;
		family->owed -= family->offered;
		dt_vec__add(&accesses->all, lend(profile, accesses->all.at[i], family));
	}
	accesses->nr_added = accesses->nr_added * accesses->all.count / count;
	profile_for_each(struct family, each, &families)
		dt_vec__free(&each->orphans);
	dt_table__free(&families);
}
