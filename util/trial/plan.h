/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which trials fit the causes, and this machine. */
#pragma once

#include "patch/patch.h"
#include "trial/search.h"

/* Sentences on what is not tried. */
typedef DT_VEC(const char *) trial_notes;

/* Without a review, it adds all that can work here. */
void search__add_settings(struct search_for_gain *search, const struct review *review,
			  trial_notes *notes);
void search__add_edits(struct search_for_gain *search, const struct patch *patch);
/* As "Prefetch in the loop at a.c:3". */
const char *patched__title(const struct patched *change, struct dt_arena *arena);
