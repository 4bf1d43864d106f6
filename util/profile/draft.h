/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The steps of profile__build(). */
#pragma once

#include "profile/profile.h"

/* A profile's lists, while they may still change. */
struct draft {
	DT_VEC(struct location) locations;
	DT_VEC(struct hit) hits;
	struct dt_arena *arena; /* the profile's */
};

void draft__borrow_addresses(const struct draft *draft, struct accesses *accesses);
/* The accesses are sorted. */
void draft__name_aliases(struct draft *draft, const struct accesses *accesses);
void draft__merge_types(struct draft *draft);
void draft__name_alloc_sites(struct draft *draft, const struct counts *counts,
			     struct resolver *resolver);
