/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader should know to trust a profile. */
#pragma once

#include "hist/hists.h"

/* The header line that says how inexact samples were attributed; NULL if there were none. */
const char *skid_note(const struct profile *profile, const struct event_group *group);
/* Sentences on what the recording lacks, and which objects hold the untyped samples, with the cure.
 */
struct notes {
	DT_VEC(char *) all;
};

void notes__collect(struct notes *notes, const struct profile *profile);
/* One more, if there are few. */
void notes__add_size(struct notes *notes, u64 samples);
void notes__free(struct notes *notes);
/* These two print on stderr. */
void notes__print_and_free(struct notes *notes);
void print_notes(const struct profile *profile);
